//! How long a frame's data takes to cross the bus to the GPU.
//!
//! The CPU sees that time only as part of its wait for the GPU. Not every adapter has timestamp
//! queries, so the bus is timed once, with nothing else running on the GPU.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::render_resource::{BufferDescriptor, BufferUsages, PollType};
use bevy::render::renderer::{RenderDevice, RenderQueue};

/// A smaller upload is never the bottleneck. A copy this large also hides the cost of waiting for it.
const SAMPLE_BYTES: u64 = 16 << 20;

/// The first copy pays for the new buffers, and any may be interrupted.
const COPIES: usize = 3;

#[derive(Default)]
pub(super) struct UploadSpeed {
    /// For [`SAMPLE_BYTES`].
    sample_time: Option<Duration>,
}

impl UploadSpeed {
    /// Times the bus at the first frame that is large enough to care. That frame is slow.
    pub fn measure_once(&mut self, frame_bytes: u64, device: &RenderDevice, queue: &RenderQueue) {
        if self.sample_time.is_some() || frame_bytes < SAMPLE_BYTES {
            return;
        }
        let [source, target] = [
            BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            BufferUsages::STORAGE | BufferUsages::COPY_DST,
        ]
        .map(|usage| {
            device.create_buffer(&BufferDescriptor {
                label: Some("crowd bus sample"),
                size: SAMPLE_BYTES,
                usage,
                mapped_at_creation: false,
            })
        });
        // Bevy reports a lost device itself.
        let wait = || _ = device.poll(PollType::wait_indefinitely());
        wait();
        let copy = |_| {
            let mut encoder = device.create_command_encoder(&default());
            encoder.copy_buffer_to_buffer(&source, 0, &target, 0, SAMPLE_BYTES);
            let (commands, began) = (encoder.finish(), Instant::now());
            queue.submit([commands]);
            wait();
            began.elapsed()
        };
        self.sample_time = (0..COPIES).map(copy).min();
    }

    /// Zero until the bus has been timed.
    pub fn time_for(&self, bytes: u64) -> Duration {
        let sample_time = self.sample_time.unwrap_or_default();
        sample_time.mul_f64(bytes as f64 / SAMPLE_BYTES as f64)
    }
}

#[cfg(test)]
mod tests {
    use horsepower_budget::{Frame, Limit};

    use super::*;

    #[test]
    fn a_full_bus_is_named_as_the_upload_and_an_idle_one_is_not() {
        // About 8 GB/s.
        let bus = UploadSpeed {
            sample_time: Some(Duration::from_millis(2)),
        };
        let limit = |mib: u64| {
            Limit::of(&Frame {
                total: Duration::from_millis(33),
                crowd: Duration::from_millis(8),
                render_wait: Duration::from_millis(24),
                upload: bus.time_for(mib << 20),
                ..default()
            })
        };
        assert_eq!([limit(20), limit(240)], [Limit::Gpu, Limit::Upload]);
    }
}
