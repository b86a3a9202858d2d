//! The models in use, once they have loaded.

use std::sync::OnceLock;

use bevy::math::Affine3A;
use bevy::prelude::*;
use horsepower_herd::{Breed, Gait, Motion};

use super::animal::Altitude;
use super::feet::{self, Landing};
use super::gait_clips::GaitClips;
use super::model::CrowdModel;
use super::terrain::Terrain;

/// Each model in use, once. It exists while there is any, and is replaced rather than changed.
#[derive(Resource, Deref)]
pub(crate) struct SpeciesTable(pub Vec<Species>);

impl SpeciesTable {
    /// The index of a model's species, which is out of range if it has none.
    pub fn index_of(&self, model: &CrowdModel) -> u16 {
        let index = self.iter().position(|species| species.model.is(model));
        index.map_or(u16::MAX, |index| index as u16)
    }
}

pub(crate) struct Species {
    pub model: CrowdModel,
    pub gait_clips: GaitClips,
    is_biped: bool,
    landings: OnceLock<Vec<Landing>>,
}

impl Species {
    /// A model's height includes its head; a breed is measured at the shoulder.
    const SHOULDER_SHARE: f32 = 0.72;
    /// Its bounds include a gallop at full stretch.
    const STANDING_SHARE: f32 = 0.78;

    pub fn new(model: CrowdModel) -> Self {
        Self {
            gait_clips: GaitClips::of(&model),
            is_biped: feet::is_biped(&model),
            landings: OnceLock::new(),
            model,
        }
    }

    pub fn landings(&self) -> &[Landing] {
        self.landings.get_or_init(|| feet::landings(&self.model))
    }

    /// The share of the ground's slope that the body takes. It levels out as it leaves the ground.
    pub fn lean(&self, height_m: f32) -> f32 {
        f32::from(!self.is_biped) * (1.0 - height_m.abs() / self.model.height_m()).max(0.0)
    }

    /// From an animal's model space to the world. Mirrors `basis_of` in `animal.wgsl`.
    pub fn body_frame(&self, motion: &Motion, altitude: Altitude, terrain: &Terrain) -> Affine3A {
        self.frame_on(motion, altitude, terrain.plane_at(motion.position))
    }

    /// The same, given the height and the slope of the ground.
    pub fn frame_on(
        &self,
        motion: &Motion,
        altitude: Altitude,
        (ground_m, slope): (f32, Vec2),
    ) -> Affine3A {
        let slope = slope * self.lean(altitude.height_m);
        let along_ground = |offset: Vec2| vec3(offset.x, offset.dot(slope), offset.y);
        let (forward, left) = (
            along_ground(motion.heading).normalize(),
            -motion.heading.perp(),
        );
        let up = forward.cross(left.extend(0.0).xzy());
        let attitude =
            Mat3::from_rotation_x(-altitude.pitch_rad) * Mat3::from_rotation_z(altitude.bank_rad);
        Affine3A::from_mat3_translation(
            Mat3::from_cols(along_ground(left), up, forward) * attitude * motion.size,
            motion.position.extend(ground_m + altitude.height_m).xzy(),
        )
    }

    pub fn length_m(&self) -> f32 {
        self.model.bounds().size().z * Self::STANDING_SHARE
    }

    /// Each gait runs at its clip's own speed, so that the legs keep their natural pace. A gait that
    /// borrows another's clip runs at the speed that suits the animal's size.
    pub fn breed(&self) -> Breed {
        let natural = Breed::from_height(self.model.height_m() * Self::SHOULDER_SHARE);
        let gaits = [Gait::Walk, Gait::Trot, Gait::Canter, Gait::Gallop];
        let speeds = gaits.map(|gait| {
            self.gait_clips
                .own_speed_mps(gait)
                .unwrap_or(natural.speed_mps(gait))
        });
        natural.with_length(self.length_m()).with_speeds(speeds)
    }
}
