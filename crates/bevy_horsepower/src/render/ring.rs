//! The mapped buffers that the pool's workers write a frame into.
//!
//! A buffer goes round: the main world fills it, extraction hands it to the render world, which
//! has the GPU copy it and asks for it to be mapped again. When the GPU falls behind, the main
//! world waits for that mapping, which also paces an app that has no window to wait for.

#![expect(unsafe_code, reason = "the kernels write straight into mapped memory")]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages, MapMode, PollType};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use wgpu::SubmissionIndex;

/// One buffer is being filled while the GPU copies the other. A third would only add lag.
const BUFFERS: usize = 2;

/// Room for a few hundred animals, so that a small crowd never grows its buffers.
const SMALLEST_BYTES: u64 = 1 << 20;

/// The size of buffer to create for `bytes`, with room to grow.
pub(super) fn roomy(device: &RenderDevice, bytes: u64) -> u64 {
    (bytes + bytes / 2)
        .max(SMALLEST_BYTES)
        .min(largest_bytes(device))
        & !3
}

/// The most that the adapter lets one frame's buffer hold.
pub(super) fn largest_bytes(device: &RenderDevice) -> u64 {
    let limits = device.limits();
    // Offsets into it are 32-bit.
    limits
        .max_storage_buffer_binding_size
        .min(limits.max_buffer_size)
        .min(u32::MAX.into())
}

/// How a buffer's mapping stands.
const PENDING: u8 = 0;
const MAPPED: u8 = 1;
const FAILED: u8 = 2;

/// A buffer that the GPU may still be copying.
struct Returning {
    staging: Staging,
    copy: SubmissionIndex,
}

#[derive(Default)]
struct Circuit {
    returning: VecDeque<Returning>,
    created: usize,
}

/// Both worlds hold a clone.
#[derive(Resource, Clone, Default)]
pub(super) struct Ring(Arc<Mutex<Circuit>>);

impl Ring {
    /// The next buffer, of at least `bytes`. It blocks while the GPU still reads it.
    pub(super) fn take(&self, device: &RenderDevice, bytes: u64) -> Staging {
        let returning = {
            let mut circuit = self.lock();
            if circuit.created < BUFFERS {
                circuit.created += 1;
                None
            } else {
                circuit.returning.pop_front()
            }
        };
        let reused = returning.and_then(|returning| returning.wait(device));
        if let Some(staging) = reused.filter(|staging| staging.buffer.size() >= bytes) {
            return Staging { bytes, ..staging };
        }
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("crowd staging"),
            size: roomy(device, bytes),
            usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        Staging {
            buffer,
            bytes,
            mapping: default(),
        }
    }

    /// Has the GPU copy `staging` to `target` ahead of this frame's passes, and sends it round.
    pub(super) fn submit(
        &self,
        staging: Staging,
        target: &Buffer,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        let Staging {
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
        self.lock().returning.push_back(Returning { staging, copy });
    }

    fn lock(&self) -> MutexGuard<'_, Circuit> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Returning {
    /// The mapped buffer, unless the device was lost.
    fn wait(self, device: &RenderDevice) -> Option<Staging> {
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
pub(super) struct Staging {
    buffer: Buffer,
    bytes: u64,
    mapping: Arc<AtomicU8>,
}

impl Staging {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Lends the memory to `fill`, which should only write: reading it may be very slow.
    pub(super) fn fill(&mut self, fill: impl FnOnce(&mut [u32])) {
        let mut view = self.buffer.get_mapped_range_mut(..self.bytes);
        let mut mapped = view.slice(..);
        // SAFETY: the range is valid and ours alone while `view` lives, and wgpu has zeroed it if it
        // is new. wgpu withholds `&mut` because atomics misbehave on write-combined memory; the
        // only caller makes plain stores, and the pool's join orders them before the unmap.
        let bytes = unsafe { mapped.as_raw_ptr().as_mut() };
        fill(bytemuck::cast_slice_mut(bytes));
    }
}
