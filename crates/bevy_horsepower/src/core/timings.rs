//! What each plugin measures during a frame. The budget plugin publishes it at the frame's end.

use std::time::{Duration, Instant};

use bevy::prelude::*;

/// What the systems have measured so far in this frame.
#[derive(Resource, Default)]
pub(crate) struct FrameTimings {
    /// When the frame before ended, if there was one.
    pub began: Option<Instant>,
    pub spawning: Stopwatch,
    pub herd: Stopwatch,
    pub animate: Stopwatch,
    pub render_wait: Stopwatch,
    pub upload: Duration,
    pub drawn: Drawn,
    /// The count at which the GPU's largest buffer would be nearly full, once it is half full.
    pub buffer_cap: Option<u32>,
    pub refresh: Option<Duration>,
    pub hidden: bool,
}

/// Time summed over a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stopwatch(pub Duration);

impl Stopwatch {
    /// Runs, as a profiler scope too, until the guard is dropped.
    pub fn time(&mut self, name: &'static str) -> impl Drop + use<'_> {
        struct Running<'a, Scope>(&'a mut Duration, Instant, Scope);
        impl<Scope> Drop for Running<'_, Scope> {
            fn drop(&mut self) {
                *self.0 += self.1.elapsed();
            }
        }
        Running(&mut self.0, Instant::now(), horsepower_profile::scope(name))
    }
}

/// What one frame drew, after culling.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// Animals in view, the game's own included.
    pub animals: u32,
    /// Those of them that the pool rasterised.
    pub far_animals: u32,
    /// The pixels of the picture that the pool's layer was blended into.
    pub far_pixels: u64,
    /// Animals that were in view but not drawn, because the GPU's largest buffer was full.
    pub dropped: u32,
    /// The triangles of the animals in view, whoever drew them.
    pub triangles: u64,
    /// The triangles that the GPU drew for the crowd, in the main pass and the sun's shadow maps.
    pub gpu_triangles: u64,
    /// Draw calls in one main pass, blob shadows and dust included.
    pub draw_calls: u32,
    /// Sent to the GPU.
    pub upload_bytes: u64,
}
