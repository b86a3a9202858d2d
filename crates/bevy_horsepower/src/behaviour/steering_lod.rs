//! The AI's level of detail: animals that no camera is near steer less often.

use bevy::prelude::*;

/// An animal that no camera is near steers once in this many frames.
const UNWATCHED_INTERVAL: u32 = 4;

/// A camera that looks down sees some way behind itself.
const BEHIND_SHARE: f32 = 0.25;

/// A camera, as seen from above.
pub(crate) struct Viewpoint {
    pub position: Vec2,
    pub forward: Vec2,
}

/// The cameras of the last frame. The renderer fills it in.
#[derive(Resource, Default)]
pub(crate) struct Viewpoints(pub Vec<Viewpoint>);

impl Viewpoints {
    /// An animal steers in every frame if it is within `range_m` of a camera, and not behind it.
    pub(super) fn steering_interval(&self, at: Vec2, range_m: f32) -> u32 {
        let is_watched = self.0.iter().any(|view| {
            let offset = at - view.position;
            offset.length_squared() < range_m * range_m
                && offset.dot(view.forward) > -BEHIND_SHARE * range_m
        });
        if is_watched { 1 } else { UNWATCHED_INTERVAL }
    }
}
