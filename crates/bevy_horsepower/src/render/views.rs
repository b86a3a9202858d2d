//! What the cameras can see, and how large it is on screen.

use bevy::camera::MainPassResolutionOverride;
use bevy::camera::primitives::Frustum;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use super::layers::{GroupMask, LayerGroups};
use crate::behaviour::{Viewpoint, Viewpoints};

const LEFT_PLANE: usize = 0;
const RIGHT_PLANE: usize = 1;
const NEAR_PLANE: usize = 4;

/// On a camera: animals up to this many metres outside its view are not culled.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CullMargin(pub f32);

pub(crate) struct View {
    pub(super) camera: Entity,
    pub(super) groups: GroupMask,
    pub(super) eye: Vec3,
    pub(super) world_from_view: Mat4,
    pub(super) clip_from_view: Mat4,
    /// The size of its main pass, in pixels.
    pub(super) size: UVec2,
    /// The frustum's sides and near plane, facing in.
    planes: [Vec4; 5],
    cull_margin_m: f32,
    /// The pixels that a metre covers, a metre away if the view has perspective.
    pixels_per_m: f32,
    perspective: bool,
}

impl View {
    /// The plane whose value is the distance in front of the camera.
    pub(super) fn depth_plane(&self) -> Vec4 {
        let forward = -self.world_from_view.z_axis.truncate();
        forward.extend(-forward.dot(self.eye))
    }

    /// The most of the picture's height that a thing at (x, z) can take.
    pub fn share_of_height(&self, at: Vec2, height_m: f32) -> f32 {
        let distance_m = if self.perspective {
            self.eye.xz().distance(at)
        } else {
            1.0
        };
        height_m * self.pixels_per_m / (distance_m * self.size.y as f32)
    }

    /// The move over the ground that takes a point to the nearer side of the picture, if it is in it.
    pub fn way_out(&self, point: Vec3) -> Option<Vec2> {
        let inside_m = self.planes.map(|plane| plane.dot(point.extend(1.0)));
        let side = usize::from(inside_m[RIGHT_PLANE] < inside_m[LEFT_PLANE]);
        let right = self.world_from_view.x_axis.xz().try_normalize()?;
        let way_out = right * -inside_m[side] / self.planes[side].xz().dot(right);
        (inside_m.iter().all(|&inside_m| inside_m > 0.0) && way_out.is_finite()).then_some(way_out)
    }
}

/// Every active 3D camera. They share one set of draws.
#[derive(Resource, Default, Deref)]
pub(crate) struct Views(Vec<View>);

impl Views {
    /// The view, if there is exactly one.
    pub fn only(&self) -> Option<&View> {
        self.0.first().filter(|_| self.0.len() == 1)
    }

    /// The pixels in a metre at a sphere, in the view that shows it largest, if any shows it and its
    /// group of layers. Its radius may depend on its distance.
    pub(super) fn project(
        &self,
        centre: Vec3,
        group: u8,
        radius_m: impl Fn(f32) -> f32,
    ) -> Option<f32> {
        let in_each_view = self.0.iter().filter_map(|view| {
            let distance_m = view.eye.distance(centre);
            let margin_m = radius_m(distance_m) + view.cull_margin_m;
            let inside = view
                .planes
                .iter()
                .all(|plane| plane.dot(centre.extend(1.0)) > -margin_m);
            let pixels_per_m = view.pixels_per_m / if view.perspective { distance_m } else { 1.0 };
            (inside && view.groups.contains(group)).then_some(pixels_per_m)
        });
        in_each_view.reduce(f32::max)
    }

    /// The height of the tallest view, in pixels.
    pub(super) fn height_px(&self) -> f32 {
        self.0.iter().map(|view| view.size.y).max().unwrap_or(0) as f32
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
    groups: Res<LayerGroups>,
    cameras: Query<
        (
            &Camera,
            Entity,
            Option<&RenderLayers>,
            &Frustum,
            &GlobalTransform,
            Option<&MainPassResolutionOverride>,
            Option<&CullMargin>,
        ),
        With<Camera3d>,
    >,
) {
    views.0.clear();
    views.0.extend(
        cameras
            .iter()
            .filter(|(camera, ..)| camera.is_active)
            .filter_map(
                |(camera, entity, layers, frustum, transform, scaled, margin)| {
                    let projection = camera.clip_from_view();
                    let size = scaled
                        .map(|size| size.0)
                        .or(camera.physical_viewport_size())?;
                    Some(View {
                        camera: entity,
                        groups: groups.seen_by(layers.unwrap_or_default()),
                        eye: transform.translation(),
                        world_from_view: transform.to_matrix(),
                        clip_from_view: projection,
                        size,
                        planes: std::array::from_fn(|side| frustum.half_spaces[side].normal_d()),
                        cull_margin_m: margin.map_or(0.0, |margin| margin.0),
                        pixels_per_m: 0.5 * size.y as f32 * projection.y_axis.y,
                        perspective: projection.w_axis.w == 0.0,
                    })
                },
            ),
    );
    viewpoints.0.clear();
    viewpoints.0.extend(views.0.iter().map(|view| Viewpoint {
        position: view.eye.xz(),
        forward: view.planes[NEAR_PLANE].xz(),
    }));
}
