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

use super::cascades::CascadeMask;
use super::daylight::Daylight;
use super::layers::GroupMask;
use super::layout::frame_group_layout;
use super::species_assets::SpeciesGpuAssets;
use super::staging::{StagingBuffer, StagingRing, capacity_for, is_oversized};
use super::upload_speed::UploadSpeed;

/// The draw calls of one bin.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub species: usize,
    pub group: u8,
    pub lod: usize,
    pub cascades: CascadeMask,
    /// Puffs of dust behind each animal that gallops.
    pub puffs: u32,
    /// In bytes, from the start of the frame's buffer.
    pub instances_at: u64,
    pub instances: u32,
}

impl Draw {
    pub fn has_blobs(&self) -> bool {
        self.cascades == CascadeMask::NONE
    }
}

/// One frame of the crowd. Each world has one, and extraction swaps them.
#[derive(Resource, Default)]
pub(super) struct ExtractedCrowdFrame {
    pub staging: Option<StagingBuffer>,
    pub draws: Vec<Draw>,
    /// The far field's dust. These draw no bodies or shadows.
    pub plumes: Vec<Draw>,
    /// Each camera, in the order of a [`CascadeMask`], and the groups of layers that it sees.
    pub cameras: Vec<(Entity, GroupMask)>,
    /// The far field's tiles. Their instances are at the start of the buffer.
    pub far_tiles: u32,
    /// The latest upload's time on the render thread or on the bus, whichever was longer.
    pub last_upload: Duration,
}

/// The frame's buffer on the GPU.
pub(super) struct FrameBinding {
    pub buffer: Buffer,
    pub group: BindGroup,
}

#[derive(Resource, Default)]
pub(super) struct GpuFrame {
    pub binding: Option<FrameBinding>,
    daylight: UniformBuffer<Daylight>,
    bus: UploadSpeed,
}

pub(super) fn plugin(app: &mut App) {
    let ring = StagingRing::default();
    app.insert_resource(ring.clone())
        .init_resource::<ExtractedCrowdFrame>();
    app.sub_app_mut(RenderApp)
        .insert_resource(ring)
        .init_resource::<ExtractedCrowdFrame>()
        .init_resource::<GpuFrame>()
        .init_resource::<SpeciesGpuAssets>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, upload.in_set(RenderSystems::PrepareResources));
}

fn extract(
    mut main_world: ResMut<MainWorld>,
    mut frame: ResMut<ExtractedCrowdFrame>,
    mut gpu: ResMut<GpuFrame>,
    mut assets: ResMut<SpeciesGpuAssets>,
) {
    frame.draws.clear();
    frame.plumes.clear();
    frame.far_tiles = 0;
    mem::swap(&mut *frame, &mut *main_world.resource_mut());
    gpu.daylight.set(*main_world.resource());
    assets.clone_from(main_world.resource());
}

fn upload(
    mut frame: ResMut<ExtractedCrowdFrame>,
    mut gpu: ResMut<GpuFrame>,
    ring: Res<StagingRing>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    pipelines: Res<PipelineCache>,
) {
    let Some(staging) = frame.staging.take() else {
        return;
    };
    profile_scope!("upload");
    let GpuFrame {
        binding,
        daylight,
        bus,
    } = &mut *gpu;
    bus.measure_once(staging.bytes(), &device, &queue);
    let bus_time = bus.time_for(staging.bytes());
    let began = Instant::now();
    daylight.write_buffer(&device, &queue);
    binding.take_if(|binding| {
        let size = binding.buffer.size();
        size < staging.bytes() || is_oversized(size, staging.bytes())
    });
    let binding = binding.get_or_insert_with(|| {
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("crowd"),
            size: capacity_for(&device, staging.bytes()),
            usage: BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = pipelines.get_bind_group_layout(&frame_group_layout());
        let entries = BindGroupEntries::sequential((buffer.as_entire_binding(), &*daylight));
        FrameBinding {
            group: device.create_bind_group("crowd frame", &layout, &entries),
            buffer,
        }
    });
    ring.submit(staging, &binding.buffer, &device, &queue);
    frame.last_upload = began.elapsed().max(bus_time);
}
