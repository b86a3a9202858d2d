//! Ends the run, with its result so far, when the adapter or the render thread fails.

use std::sync::Arc;
use std::thread::{self, ThreadId};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::RenderDevice;

use crate::run::{Failure, RunEnd};

const OUT_OF_MEMORY: &str = "the graphics adapter ran out of memory. \
                             Try a lower --quality, a smaller --size or fewer horses";

pub struct DeviceErrorsPlugin;

impl Plugin for DeviceErrorsPlugin {
    fn build(&self, app: &mut App) {
        let failure = app.world().resource::<RunEnd>().failure();
        failure.silence_later_panics();
        app.sub_app_mut(RenderApp).insert_resource(CrashGuard {
            failure,
            main_thread: thread::current().id(),
        });
    }

    /// These replace Bevy's handlers, which are asked only between frames. The frame in which a
    /// device fails often panics before then.
    fn finish(&self, app: &mut App) {
        let device = app.world().resource::<RenderDevice>().wgpu_device();
        let failure = app.world().resource::<RunEnd>().failure();
        let lost = failure.clone();
        device.set_device_lost_callback(move |_, detail| lost.set(describe_loss(&detail)));
        device.on_uncaptured_error(Arc::new(move |error| failure.set(describe(&error))));
    }
}

fn describe_loss(detail: &str) -> String {
    // wgpu gives up on a device that runs out of memory for anything but a buffer or a texture.
    if detail == wgpu::hal::DeviceError::OutOfMemory.to_string() {
        return OUT_OF_MEMORY.into();
    }
    "the graphics adapter was lost, as when its driver restarts or it is unplugged".into()
}

fn describe(error: &wgpu::Error) -> String {
    match error {
        wgpu::Error::OutOfMemory { .. } => OUT_OF_MEMORY.into(),
        _ => format!("drawing failed: {}", error.to_string().trim_end()),
    }
}

/// A panic on the render thread drops that thread's world. Bevy then exits as if all were well.
#[derive(Resource)]
struct CrashGuard {
    failure: Failure,
    main_thread: ThreadId,
}

impl Drop for CrashGuard {
    fn drop(&mut self) {
        if thread::panicking() && thread::current().id() != self.main_thread {
            self.failure.set("the renderer crashed");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_running_out_of_memory_say_so() {
        let source = Box::new(std::fmt::Error);
        assert_eq!(
            describe(&wgpu::Error::OutOfMemory { source }),
            OUT_OF_MEMORY
        );
        assert_eq!(describe_loss("Out of memory"), OUT_OF_MEMORY);
        assert!(describe_loss("Device is lost").contains("was lost"));
    }
}
