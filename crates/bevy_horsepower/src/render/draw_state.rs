//! What the renderer keeps for each animal from frame to frame.

use bevy::prelude::*;

use super::ground_cache::GroundCache;
use super::lod::LodState;

#[derive(Component, Clone, Copy, Default)]
pub(crate) struct DrawState {
    pub(super) ground: GroundCache,
    pub(super) lod: LodState,
    /// Whether the pool drew it last.
    pub(super) is_far: bool,
    /// Which of the different `RenderLayers` it has.
    pub(super) group: u8,
    /// Its height on screen, up to 255.
    pub(super) height_px: u8,
    /// From 0, not yet or no longer there, to 1.
    fade: f32,
    /// Its bin in this frame, unless it was culled.
    pub(super) bin: Option<u32>,
    /// Its index in that bin.
    pub(super) rank: u32,
}

impl DrawState {
    pub fn fade_by(&mut self, change: f32) {
        self.fade = (self.fade + change).clamp(0.0, 1.0);
    }

    /// The share of its size that it is drawn at.
    pub fn growth(&self) -> f32 {
        self.fade * (2.0 - self.fade)
    }
}
