//! What the crowd did in a frame.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_budget::{Frame, Limit, Shortfall};

/// The latest frame in figures, published in [`CrowdSystems::Measure`](crate::CrowdSystems::Measure).
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CrowdStats {
    /// The count and the timings that the controller steers by.
    pub frame: Frame,
    /// Wall time in the neighbour grid and steering.
    pub herd_time: Duration,
    /// Wall time in clips, culling, posing and skinning.
    pub animate_time: Duration,
    /// The part of the frame that more threads cannot shorten.
    pub serial_time: Duration,
    /// What reached the renderer.
    pub drawn: Drawn,
    /// What stops the crowd from growing.
    pub limit: Limit,
    /// Why the budget is missed, if even the fewest animals miss it.
    pub shortfall: Option<Shortfall>,
    /// The memory that grows with the count: components, the grid and the roster.
    pub bytes: usize,
}

/// What one frame drew, after culling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// Animals in view, the game's own included.
    pub animals: u32,
    /// Their triangles, in one main pass.
    pub triangles: u64,
    /// Draw calls in one main pass, blob shadows and dust included.
    pub draw_calls: u32,
    /// Sent to the GPU.
    pub upload_bytes: u64,
}
