//! The timings of a frame, as the caller measures them.

use std::time::Duration;

/// The timings of one finished frame. Leave at their defaults those that do not apply.
///
/// `crowd`, `spawning` and `render_wait` are separate parts of `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Frame {
    /// The horses that the frame simulated.
    pub count: u32,
    /// Wall time since the frame before.
    pub total: Duration,
    /// The main thread's wall time in the crowd's systems.
    pub crowd: Duration,
    /// Time spent adding and removing horses.
    pub spawning: Duration,
    /// Time spent sending the crowd's data to the GPU, on any thread or on the bus. It is used only
    /// to name the limit.
    pub upload: Duration,
    /// Time that the main thread was blocked on the renderer, the GPU or vsync.
    pub render_wait: Duration,
    /// The display's period if it is known, whether or not vsync is on.
    pub refresh: Option<Duration>,
    /// Whether the window was minimised or covered, so that nothing was drawn.
    pub hidden: bool,
    /// The most horses that the adapter's buffers, or memory, can hold. It may change every frame.
    pub cap: Option<u32>,
}
