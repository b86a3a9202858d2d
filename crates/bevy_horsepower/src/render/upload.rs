//! Carries a filled buffer and its draws to the render world, and on to the GPU.

use std::mem;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferDescriptor, BufferUsages, PipelineCache,
    UniformBuffer,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use horsepower_profile::profile_scope;

use super::Daylight;
use super::layout::frame_group_layout;
use super::ring::{Ring, Staging, roomy};
use super::wardrobe::Wardrobe;

/// One bin's instances.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub species: usize,
    pub level: usize,
    pub casts_shadows: bool,
    pub has_blobs: bool,
    /// Of dust, behind each animal that gallops.
    pub puffs: u32,
    /// In bytes, from the start of the frame's buffer.
    pub instances_at: u64,
    pub instances: u32,
}

/// One frame of the crowd. Each world has one, and extraction swaps them.
#[derive(Resource, Default)]
pub(super) struct Parcel {
    pub staging: Option<Staging>,
    pub draws: Vec<Draw>,
    /// How long the render world took to hand this parcel's last load to the GPU.
    pub last_upload: Duration,
}

/// The frame's buffer on the GPU.
pub(super) struct Bound {
    pub buffer: Buffer,
    pub group: BindGroup,
}

#[derive(Resource, Default)]
pub(super) struct Uploaded {
    pub bound: Option<Bound>,
    daylight: UniformBuffer<Daylight>,
}

pub(super) fn plugin(app: &mut App) {
    let ring = Ring::default();
    app.insert_resource(ring.clone()).init_resource::<Parcel>();
    app.sub_app_mut(RenderApp)
        .insert_resource(ring)
        .init_resource::<Parcel>()
        .init_resource::<Uploaded>()
        .init_resource::<Wardrobe>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, upload.in_set(RenderSystems::PrepareResources));
}

fn extract(
    mut main_world: ResMut<MainWorld>,
    mut parcel: ResMut<Parcel>,
    mut uploaded: ResMut<Uploaded>,
    mut wardrobe: ResMut<Wardrobe>,
) {
    parcel.draws.clear();
    mem::swap(&mut *parcel, &mut *main_world.resource_mut());
    uploaded.daylight.set(*main_world.resource());
    wardrobe.clone_from(main_world.resource());
}

fn upload(
    mut parcel: ResMut<Parcel>,
    mut uploaded: ResMut<Uploaded>,
    ring: Res<Ring>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    pipelines: Res<PipelineCache>,
) {
    let Some(staging) = parcel.staging.take() else {
        return;
    };
    profile_scope!("upload");
    let began = Instant::now();
    let Uploaded { bound, daylight } = &mut *uploaded;
    daylight.write_buffer(&device, &queue);
    bound.take_if(|bound| bound.buffer.size() < staging.bytes());
    let bound = bound.get_or_insert_with(|| {
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("crowd"),
            size: roomy(&device, staging.bytes()),
            usage: BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = pipelines.get_bind_group_layout(&frame_group_layout());
        let entries = BindGroupEntries::sequential((buffer.as_entire_binding(), &*daylight));
        Bound {
            group: device.create_bind_group("crowd frame", &layout, &entries),
            buffer,
        }
    });
    ring.submit(staging, &bound.buffer, &device, &queue);
    parcel.last_upload = began.elapsed();
}
