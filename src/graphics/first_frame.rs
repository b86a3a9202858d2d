//! Clears a new window.
//!
//! Bevy presents a window's first frame even if nothing has drawn to it. Vulkan forbids that.

use bevy::prelude::*;
use bevy::render::render_resource::{Operations, RenderPassColorAttachment, RenderPassDescriptor};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedWindows;
use bevy::render::{Render, RenderApp, RenderSystems};

pub fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(Render, clear.in_set(RenderSystems::PrepareResources));
}

fn clear(windows: Res<ExtractedWindows>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let new = windows.values().filter(|it| it.needs_initial_present);
    for view in new.filter_map(|window| window.swap_chain_texture_view.as_ref()) {
        let mut encoder = device.create_command_encoder(&default());
        encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Operations::default(),
            })],
            ..default()
        });
        queue.submit([encoder.finish()]);
    }
}
