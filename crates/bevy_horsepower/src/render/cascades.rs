//! Which shadow maps an animal's shadow can fall in.

use std::ops::Range;

use bevy::light::CascadeShadowConfig;
use bevy::prelude::*;

use super::views::Views;
use crate::core::CrowdSettings;

/// The ground may fall away, so a shadow is taken to be this much longer than on the flat.
const SLOPE_ALLOWANCE: f32 = 2.0;

/// A set of one camera's cascades or, while there are several cameras, the set of those whose cascades
/// all hold the animal. The last bit stands for all from the fourth on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CascadeMask(pub u8);

impl CascadeMask {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b1111);

    fn bit(cascade: usize) -> u8 {
        1 << cascade.min(3)
    }

    fn of(members: impl Iterator<Item = bool>) -> Self {
        let indices = members.enumerate().filter(|&(_, is_member)| is_member);
        Self(indices.fold(0, |mask, (index, _)| mask | Self::bit(index)))
    }

    pub fn contains(self, cascade: usize) -> bool {
        self.0 & Self::bit(cascade) != 0
    }
}

#[derive(Resource, Default)]
pub(super) struct Cascades {
    /// The depths that each covers. It is empty unless there is one sun with shadows.
    depths_m: Vec<Range<f32>>,
    cameras: Vec<CameraDepth>,
    /// Farther animals have blob shadows.
    pub reach_m: f32,
    /// The shadow maps of all the suns, for one camera.
    map_count: usize,
}

struct CameraDepth {
    eye: Vec3,
    /// The plane whose value is the distance in front of the camera.
    plane: Vec4,
    /// How much deeper a shadow ends than it begins, in heights.
    throw: f32,
}

impl CameraDepth {
    fn new(eye: Vec3, plane: Vec4, shine: Vec3) -> Self {
        let throw = SLOPE_ALLOWANCE * shine.dot(plane.truncate()) / (-shine.y).max(0.01);
        Self { eye, plane, throw }
    }
}

impl Cascades {
    /// Each camera decides for itself, so that one does not change another's shadows.
    pub fn touched_by(&self, centre: Vec3, radius_m: f32, height_m: f32) -> CascadeMask {
        let in_view_of = |camera| self.in_view_of(camera, centre, radius_m, height_m);
        match &self.cameras[..] {
            [only] => in_view_of(only),
            several => CascadeMask::of(
                several
                    .iter()
                    .map(|camera| in_view_of(camera) != CascadeMask::NONE),
            ),
        }
    }

    fn in_view_of(
        &self,
        camera: &CameraDepth,
        centre: Vec3,
        radius_m: f32,
        height_m: f32,
    ) -> CascadeMask {
        if camera.eye.distance(centre) >= self.reach_m {
            return CascadeMask::NONE;
        }
        if self.depths_m.is_empty() {
            return CascadeMask::ALL;
        }
        let (depth_m, thrown_m) = (
            camera.plane.dot(centre.extend(1.0)),
            camera.throw * height_m,
        );
        let near_m = depth_m - radius_m + thrown_m.min(0.0);
        let far_m = depth_m + radius_m + thrown_m.max(0.0);
        CascadeMask::of(
            self.depths_m
                .iter()
                .map(|depths_m| near_m < depths_m.end && far_m > depths_m.start),
        )
    }

    /// How many shadow maps draw an animal with this mask.
    pub fn maps_in(&self, mask: CascadeMask) -> usize {
        (0..self.map_count)
            .filter(|&map| mask.contains(map))
            .count()
    }

    fn set_depths(&mut self, config: &CascadeShadowConfig) {
        // Near its start, a cascade is blended with the one before.
        let starts_m = config
            .bounds
            .iter()
            .map(|end_m| end_m * (1.0 - config.overlap_proportion));
        let ranges = [0.0].into_iter().chain(starts_m).zip(&config.bounds);
        self.depths_m
            .extend(ranges.map(|(start_m, &end_m)| start_m..end_m));
    }
}

pub(super) fn gather_cascades(
    mut cascades: ResMut<Cascades>,
    suns: Query<(&DirectionalLight, &CascadeShadowConfig, &GlobalTransform)>,
    views: Res<Views>,
    settings: Res<CrowdSettings>,
) {
    let casting = || suns.iter().filter(|(sun, ..)| sun.shadow_maps_enabled);
    cascades.map_count = casting().map(|(_, config, _)| config.bounds.len()).sum();
    cascades.depths_m.clear();
    let mut suns = casting();
    let mut shine = Vec3::NEG_Y;
    if let (Some((_, config, place)), None) = (suns.next(), suns.next()) {
        cascades.set_depths(config);
        shine = *place.forward();
    }
    cascades.reach_m = settings.shadow_distance_m;
    cascades.cameras.clear();
    (cascades.cameras).extend(
        views
            .iter()
            .map(|view| CameraDepth::new(view.eye, view.depth_plane(), shine)),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_animal_is_in_the_cascades_that_it_or_its_shadow_reaches() {
        let config = CascadeShadowConfig {
            bounds: vec![20.0, 50.0, 100.0],
            overlap_proportion: 0.2,
            minimum_distance: 0.1,
        };
        // The sun is behind the camera, so shadows fall away from it.
        let camera = CameraDepth::new(Vec3::ZERO, Vec4::NEG_Z, vec3(0.0, -1.0, -1.0).normalize());
        let mut cascades = Cascades {
            cameras: vec![camera],
            reach_m: 200.0,
            ..default()
        };
        cascades.set_depths(&config);
        let mask = |depth_m: f32| cascades.touched_by(Vec3::NEG_Z * depth_m, 2.0, 2.0).0;
        let masks = [-7.0, -5.0, 9.0, 11.0, 23.0, 35.0, 60.0, 103.0].map(mask);
        assert_eq!(masks, [0, 0b1, 0b1, 0b11, 0b10, 0b110, 0b100, 0]);
    }
}
