//! A scene score whose adapter or render thread fails says why, and keeps what it had measured.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::{Render, RenderApp};
use bevy_horsepower::CrowdStats;
use horsepower_records::Outcome;

use super::plan::Plan;
use super::progress_bar::TerminalProgress;
use super::workloads::scene_app;
use crate::config::RunConfig;
use crate::run::run_app;

const GOOD_FRAMES: u32 = 40;

/// The message of a run whose render thread calls `harm` after some good frames.
fn message_after(harm: fn(&wgpu::Device)) -> String {
    let config = RunConfig::from_args("--simulate-gpu discrete --quality low", default());
    let plan = Plan::Fixed {
        horses: 10,
        frames: 1_000,
    };
    let mut app = scene_app(&config, plan, &TerminalProgress::default()).unwrap();
    let frames = Arc::new(AtomicU32::new(0));
    let counted = Arc::clone(&frames);
    app.add_systems(Update, move |stats: Res<CrowdStats>| {
        counted.fetch_add((stats.drawn.animals > 0).into(), Relaxed);
    });
    let harm_late = move |device: Res<RenderDevice>| {
        if frames.load(Relaxed) > GOOD_FRAMES {
            harm(device.wgpu_device());
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, harm_late);

    let output = run_app(app, |output| output).unwrap();
    assert_eq!(output.result.outcome, Outcome::TooShort);
    assert!((10..1_000).contains(&output.frames.len()));
    output.failure.unwrap().to_string()
}

#[test]
fn a_lost_device() {
    let message = message_after(|device| {
        device.destroy();
        let _ = device.poll(wgpu::PollType::wait_indefinitely());
    });
    assert!(message.contains("adapter was lost"), "{message}");
}

#[test]
fn a_buffer_that_cannot_be_made() {
    let message = message_after(|device| {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("too large"),
            size: 1 << 40,
            usage: wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        buffer.get_mapped_range_mut(..4);
    });
    assert!(message.contains("too large"), "{message}");
}

#[test]
fn a_panic_on_the_render_thread() {
    assert_eq!(message_after(|_| panic!("a test")), "the renderer crashed");
}
