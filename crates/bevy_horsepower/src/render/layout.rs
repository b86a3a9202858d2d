//! The layouts of the data that the shaders read.

use std::mem::offset_of;

use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{
    storage_buffer_read_only_sized, uniform_buffer,
};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, ShaderStages, VertexAttribute, VertexFormat,
    VertexStepMode,
};
use bytemuck::{Pod, Zeroable};
use horsepower_anim::Vertex;
use horsepower_herd::Motion;

use super::daylight::Daylight;
use super::visible::Table;
use crate::core::Species;

/// The bind group that takes the place of Bevy's mesh bindings.
pub(super) const FRAME_GROUP: usize = 2;

/// One drawn animal. Mirrors `Instance` in `animal.wgsl`, which undoes the scales used here.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    position: Vec3,
    block_start: u32,
    heading_and_slope: [i16; 4],
    size_and_speed: [u16; 2],
    lane_and_coat: [u8; 4],
    tint_and_lean: [u8; 4],
    /// The sines of its pitch and bank.
    attitude: [i16; 2],
    height_m: f32,
}

/// Where an animal's vertices or matrices are in the frame's buffer.
pub(super) struct BlockLane {
    pub block_start: usize,
    pub lane: usize,
    pub lanes: usize,
}

impl Instance {
    pub const WORDS: usize = size_of::<Self>() / size_of::<u32>();

    const FIRST_VERTEX_LOCATION: u32 = 5;
    /// The attribute that holds the last three fields. It lies among those of a vertex.
    const LAST_LOCATION: u32 = 14;

    pub fn new(species: &Species, table: &Table, row: usize, source: BlockLane) -> Self {
        let (motion, state, coat) = (&*table.movements[row], &table.states[row], table.coats[row]);
        let tint = table
            .tints
            .map_or(Vec3::ONE, |all| all[row].0.to_linear().to_vec3());
        let altitude = table.altitudes.map(|all| all[row]);
        let height_m = altitude.map_or(0.0, |altitude| altitude.height_m);
        let sines = altitude.map_or([0.0; 2], |altitude| {
            [altitude.pitch_rad.sin(), altitude.bank_rad.sin()]
        });
        let Motion { heading, .. } = motion;
        let signed = [
            heading.x,
            heading.y,
            state.ground.slope.x,
            state.ground.slope.y,
        ];
        let unsigned = [motion.size * state.growth() / 16.0, motion.speed_mps / 64.0];
        Self {
            position: state.ground.point(motion.position),
            block_start: source.block_start as u32,
            // The casts saturate.
            heading_and_slope: signed.map(|value| (value * f32::from(i16::MAX)) as i16),
            size_and_speed: unsigned.map(|value| (value * f32::from(u16::MAX)) as u16),
            lane_and_coat: [
                source.lane as u8,
                source.lanes as u8,
                coat.color as u8,
                coat.variation,
            ],
            tint_and_lean: (tint.extend(species.lean(height_m)) * 64.0 + 0.5)
                .to_array()
                .map(|value| value as u8),
            attitude: sines.map(|value| (value * f32::from(i16::MAX)) as i16),
            height_m,
        }
    }

    /// A far animal that is drawn only as its dust, `scale` times as large. `dust.wgsl` knows one by
    /// its block of no lanes, and reads the opacity from its lane.
    pub fn plume(species: &Species, table: &Table, row: usize, scale: f32, opacity: f32) -> Self {
        let source = BlockLane {
            block_start: 0,
            lane: (opacity * f32::from(u8::MAX)) as usize,
            lanes: 0,
        };
        let mut plume = Self::new(species, table, row, source);
        plume.size_and_speed[0] = (f32::from(plume.size_and_speed[0]) * scale) as u16;
        plume
    }

    pub fn layout() -> VertexBufferLayout {
        use VertexFormat::*;
        let formats = [Float32x3, Uint32, Snorm16x4, Unorm16x2, Uint8x4, Uint32x3];
        let mut layout = VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, formats);
        layout.attributes[formats.len() - 1].shader_location = Self::LAST_LOCATION;
        layout
    }
}

/// One entry of a level's vertex buffer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GpuVertex {
    /// Its `layer` also says how to sample the texture.
    pub vertex: Vertex,
    /// The index of its skinned vertex, and [`Self::IS_BACK`].
    pub source: u32,
}

impl GpuVertex {
    pub const IS_BACK: u32 = 1 << 31;
}

/// The optional attributes that a pipeline reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct VertexParts {
    pub coats: bool,
    pub textured: bool,
    pub double_sided: bool,
}

/// The attributes of `Vertex` in `skin.wgsl` that a variant reads. A software adapter would fetch
/// unread ones too.
pub(super) fn vertex_layout(parts: VertexParts, gpu_skinning: bool) -> VertexBufferLayout {
    use VertexFormat::*;
    let VertexParts {
        coats,
        textured,
        double_sided,
    } = parts;
    let attributes = [
        (true, offset_of!(Vertex, color), Float32x4),
        (coats, offset_of!(Vertex, rest), Float32x3),
        (coats, offset_of!(Vertex, coat), Float32x4),
        (textured, offset_of!(Vertex, uv), Float32x2),
        (textured, offset_of!(Vertex, layer), Uint32),
        (gpu_skinning, offset_of!(Vertex, position), Float32x3),
        (gpu_skinning, offset_of!(Vertex, normal), Float32x3),
        (gpu_skinning, offset_of!(Vertex, joints), Uint16x4),
        (gpu_skinning, offset_of!(Vertex, weights), Float32x4),
        (double_sided, offset_of!(GpuVertex, source), Uint32),
    ];
    let locations = (Instance::FIRST_VERTEX_LOCATION..).filter(|&at| at != Instance::LAST_LOCATION);
    VertexBufferLayout {
        array_stride: size_of::<GpuVertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: (attributes.into_iter().zip(locations))
            .filter(|((read, ..), _)| *read)
            .map(|((_, offset, format), shader_location)| VertexAttribute {
                format,
                offset: offset as u64,
                shader_location,
            })
            .collect(),
    }
}

/// The frame's buffer, and the daylight.
pub(super) fn frame_group_layout() -> BindGroupLayoutDescriptor {
    let entries = (
        storage_buffer_read_only_sized(false, None),
        uniform_buffer::<Daylight>(false),
    );
    BindGroupLayoutDescriptor::new(
        "crowd frame",
        &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries),
    )
}
