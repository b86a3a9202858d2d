//! What the cameras can see, and how large it is on screen.

use bevy::camera::primitives::Frustum;
use bevy::prelude::*;

struct View {
    eye: Vec3,
    /// The frustum's sides and near plane, facing in.
    planes: [Vec4; 5],
    /// The pixels that a metre covers, a metre away if the view has perspective.
    pixels_per_m: f32,
    perspective: bool,
}

/// Every active 3D camera. They share one set of draws.
#[derive(Resource, Default)]
pub(crate) struct Views(Vec<View>);

/// How a place appears in the view that shows it largest.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub distance_m: f32,
    pub pixels_per_m: f32,
}

impl Views {
    /// How a sphere appears, if any camera sees it. Its radius may depend on its distance.
    pub(super) fn sight(&self, centre: Vec3, radius_m: impl Fn(f32) -> f32) -> Option<Sight> {
        let sights = self.0.iter().filter_map(|view| {
            let distance_m = view.eye.distance(centre);
            let margin_m = radius_m(distance_m);
            let inside = view
                .planes
                .iter()
                .all(|plane| plane.dot(centre.extend(1.0)) > -margin_m);
            let pixels_per_m = view.pixels_per_m / if view.perspective { distance_m } else { 1.0 };
            inside.then_some(Sight {
                distance_m,
                pixels_per_m,
            })
        });
        sights.reduce(|a, b| {
            if b.pixels_per_m > a.pixels_per_m {
                b
            } else {
                a
            }
        })
    }

    /// Whether a place on the ground is within `range_m` of a camera, and not behind it.
    pub fn watch(&self, at: Vec2, range_m: f32) -> bool {
        const NEAR_PLANE: usize = 4;
        // A camera that looks down sees some way behind itself.
        const BEHIND_SHARE: f32 = 0.25;
        self.0.iter().any(|view| {
            let offset = at - view.eye.xz();
            offset.length_squared() < range_m * range_m
                && offset.dot(view.planes[NEAR_PLANE].xz()) > -BEHIND_SHARE * range_m
        })
    }

    /// The distance over the ground to the nearest camera.
    pub fn ground_distance_m(&self, at: Vec2) -> f32 {
        self.0
            .iter()
            .map(|view| view.eye.xz().distance(at))
            .fold(f32::INFINITY, f32::min)
    }
}

pub(super) fn gather_views(
    mut views: ResMut<Views>,
    cameras: Query<(&Camera, &Frustum, &GlobalTransform), With<Camera3d>>,
) {
    views.0.clear();
    views.0.extend(
        cameras
            .iter()
            .filter(|(camera, ..)| camera.is_active)
            .filter_map(|(camera, frustum, place)| {
                let projection = camera.clip_from_view();
                Some(View {
                    eye: place.translation(),
                    planes: std::array::from_fn(|side| frustum.half_spaces[side].normal_d()),
                    pixels_per_m: 0.5
                        * camera.physical_viewport_size()?.y as f32
                        * projection.y_axis.y,
                    perspective: projection.w_axis.w == 0.0,
                })
            }),
    );
}
