//! What the cameras can see, and how large it is on screen.

use bevy::camera::primitives::Frustum;
use bevy::prelude::*;

use crate::behaviour::{Viewpoint, Viewpoints};

const NEAR_PLANE: usize = 4;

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
pub(super) struct Views(Vec<View>);

/// How a point appears in the view that shows it largest.
#[derive(Clone, Copy)]
pub(super) struct Projected {
    pub distance_m: f32,
    pub pixels_per_m: f32,
}

impl Views {
    /// How a sphere appears, if any camera sees it. Its radius may depend on its distance.
    pub fn project(&self, centre: Vec3, radius_m: impl Fn(f32) -> f32) -> Option<Projected> {
        let in_each_view = self.0.iter().filter_map(|view| {
            let distance_m = view.eye.distance(centre);
            let margin_m = radius_m(distance_m);
            let inside = view
                .planes
                .iter()
                .all(|plane| plane.dot(centre.extend(1.0)) > -margin_m);
            let pixels_per_m = view.pixels_per_m / if view.perspective { distance_m } else { 1.0 };
            inside.then_some(Projected {
                distance_m,
                pixels_per_m,
            })
        });
        in_each_view.reduce(|a, b| {
            if b.pixels_per_m > a.pixels_per_m {
                b
            } else {
                a
            }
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
    mut viewpoints: ResMut<Viewpoints>,
    cameras: Query<(&Camera, &Frustum, &GlobalTransform), With<Camera3d>>,
) {
    views.0.clear();
    views.0.extend(
        cameras
            .iter()
            .filter(|(camera, ..)| camera.is_active)
            .filter_map(|(camera, frustum, transform)| {
                let projection = camera.clip_from_view();
                Some(View {
                    eye: transform.translation(),
                    planes: std::array::from_fn(|side| frustum.half_spaces[side].normal_d()),
                    pixels_per_m: 0.5
                        * camera.physical_viewport_size()?.y as f32
                        * projection.y_axis.y,
                    perspective: projection.w_axis.w == 0.0,
                })
            }),
    );
    viewpoints.0.clear();
    viewpoints.0.extend(views.0.iter().map(|view| Viewpoint {
        position: view.eye.xz(),
        forward: view.planes[NEAR_PLANE].xz(),
    }));
}
