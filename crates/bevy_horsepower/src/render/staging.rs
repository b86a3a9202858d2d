//! The mapped buffers that the pool's workers write a frame into.
//!
//! The buffers are reused in turn. The main world fills one, extraction hands it to the render world, which
//! has the GPU copy it and asks for it to be mapped again. When the GPU falls behind, the main
//! world waits for that mapping, which also paces an app that has no window to wait for.
//!
//! wgpu zeroes a new buffer, which can take longer than a frame. So one that is nearly full, or
//! nearly empty, is replaced by one that was made in the background.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages, MapMode, PollType};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use horsepower_pool::Pool;
use wgpu::SubmissionIndex;

use super::mapped::MappedWords;

/// One buffer is being filled while the GPU copies the other. A third would only add lag.
const BUFFERS: usize = 2;

/// Room for a few hundred animals, so that a small crowd never grows its buffers.
const SMALLEST_BYTES: u64 = 1 << 20;

/// The size of buffer to create for `bytes`, with room to grow.
pub(super) fn capacity_for(device: &RenderDevice, bytes: u64) -> u64 {
    (bytes + bytes / 2)
        .max(SMALLEST_BYTES)
        .min(max_buffer_bytes(device))
        & !3
}

/// Whether a buffer wastes memory. The margin is wide, so that a change of view replaces none.
pub(super) fn is_oversized(size: u64, bytes: u64) -> bool {
    size > 6 * bytes.max(SMALLEST_BYTES)
}

/// The most that the adapter lets one frame's buffer hold.
pub(super) fn max_buffer_bytes(device: &RenderDevice) -> u64 {
    let limits = device.limits();
    // Offsets into it are 32-bit.
    limits
        .max_storage_buffer_binding_size
        .min(limits.max_buffer_size)
        .min(u32::MAX.into())
}

/// The states of a buffer's mapping.
const PENDING: u8 = 0;
const MAPPED: u8 = 1;
const FAILED: u8 = 2;

/// A buffer that the GPU may still be copying.
struct InFlight {
    staging: StagingBuffer,
    copy: SubmissionIndex,
}

#[derive(Default)]
struct RingState {
    in_flight: VecDeque<InFlight>,
    created: usize,
    spare: Spare,
}

/// The next replacement for a buffer.
#[derive(Default)]
enum Spare {
    #[default]
    None,
    Ordered,
    Ready(Buffer),
}

/// The staging buffers. Both worlds hold a clone.
#[derive(Resource, Clone, Default)]
pub(super) struct StagingRing(Arc<Mutex<RingState>>);

impl StagingRing {
    /// The next buffer, of at least `bytes`. It blocks while the GPU still reads it.
    pub(super) fn take(&self, device: &RenderDevice, pool: &Pool, bytes: u64) -> StagingBuffer {
        let in_flight = {
            let mut state = self.lock();
            if state.created < BUFFERS {
                state.created += 1;
                None
            } else {
                state.in_flight.pop_front()
            }
        };
        let reused = in_flight.and_then(|in_flight| in_flight.wait(device));
        let size = reused.as_ref().map_or(0, |staging| staging.buffer.size());
        let wanted = capacity_for(device, bytes);
        let is_tight = bytes > size / 6 * 5 && wanted > size;
        let spare = (is_tight || is_oversized(size, bytes))
            .then(|| self.take_spare(device, pool, bytes, size >= bytes))
            .flatten();
        let buffer = match (spare, reused) {
            (None, Some(staging)) if size >= bytes => return StagingBuffer { bytes, ..staging },
            (spare, _) => spare.unwrap_or_else(|| create(device, wanted)),
        };
        StagingBuffer {
            buffer,
            bytes,
            mapping: default(),
        }
    }

    /// A buffer that suits `bytes`, if one is ready. Otherwise it orders one, if the caller can wait.
    fn take_spare(
        &self,
        device: &RenderDevice,
        pool: &Pool,
        bytes: u64,
        can_wait: bool,
    ) -> Option<Buffer> {
        let mut state = self.lock();
        match std::mem::take(&mut state.spare) {
            Spare::Ready(buffer)
                if buffer.size() >= bytes && !is_oversized(buffer.size(), bytes) =>
            {
                return Some(buffer);
            }
            Spare::Ordered => state.spare = Spare::Ordered,
            _ if can_wait => {
                state.spare = Spare::Ordered;
                drop(state);
                let (ring, device) = (self.clone(), device.clone());
                pool.spawn_background(move || {
                    let buffer = create(&device, capacity_for(&device, bytes));
                    ring.lock().spare = Spare::Ready(buffer);
                });
            }
            _ => {}
        }
        None
    }

    /// Has the GPU copy `staging` to `target` ahead of this frame's passes, and queues it for reuse.
    pub(super) fn submit(
        &self,
        staging: StagingBuffer,
        target: &Buffer,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        let StagingBuffer {
            buffer,
            bytes,
            mapping,
        } = &staging;
        buffer.unmap();
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_buffer_to_buffer(buffer, 0, target, 0, *bytes);
        let copy = queue.submit([encoder.finish()]);
        mapping.store(PENDING, Ordering::Relaxed);
        let mapping = Arc::clone(mapping);
        buffer.map_async(MapMode::Write, .., move |result| {
            mapping.store(
                if result.is_ok() { MAPPED } else { FAILED },
                Ordering::Release,
            );
        });
        self.lock().in_flight.push_back(InFlight { staging, copy });
    }

    fn lock(&self) -> MutexGuard<'_, RingState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn create(device: &RenderDevice, size: u64) -> Buffer {
    device.create_buffer(&BufferDescriptor {
        label: Some("crowd staging"),
        size,
        usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    })
}

impl InFlight {
    /// The mapped buffer, unless the device was lost.
    fn wait(self, device: &RenderDevice) -> Option<StagingBuffer> {
        let mapping = || self.staging.mapping.load(Ordering::Acquire);
        // A poll on the render thread may be the one that runs the callback, a moment later.
        while mapping() == PENDING {
            let submission_index = Some(self.copy.clone());
            device
                .poll(PollType::Wait {
                    submission_index,
                    timeout: None,
                })
                .ok()?;
            std::thread::yield_now();
        }
        (mapping() == MAPPED).then_some(self.staging)
    }
}

/// A mapped buffer, of which a frame uses the first `bytes`.
pub(super) struct StagingBuffer {
    buffer: Buffer,
    bytes: u64,
    mapping: Arc<AtomicU8>,
}

impl StagingBuffer {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Lends the memory to `write`. The pool's join orders its stores before the buffer is unmapped.
    pub(super) fn write(&mut self, write: impl FnOnce(MappedWords)) {
        let mut view = self.buffer.get_mapped_range_mut(..self.bytes);
        write(MappedWords::new(view.slice(..)));
    }
}
