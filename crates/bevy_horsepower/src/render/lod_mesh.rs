//! One level of detail as the GPU reads it.

use bevy::platform::collections::HashMap;
use bevy::render::render_resource::{Buffer, BufferInitDescriptor, BufferUsages};
use bevy::render::renderer::RenderDevice;
use horsepower_anim::{Lod, Texture};

use super::layout::GpuVertex;
use super::textures::layer_word;

#[derive(Clone)]
pub(super) struct LodMesh {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
}

impl LodMesh {
    /// A back face is a triangle of its own, whose vertices share the front's skinning. So every
    /// pipeline can cull, and only the double-sided parts cost more.
    pub fn new(lod: &Lod, textures: &[Texture], device: &RenderDevice) -> Self {
        let mut vertices: Vec<_> = ((0..).zip(lod.vertices()))
            .map(|(source, &vertex)| {
                let mut gpu = GpuVertex { vertex, source };
                gpu.vertex.layer = layer_word(vertex.layer, textures);
                gpu
            })
            .collect();
        let (mut indices, mut backs) = (lod.indices().to_vec(), HashMap::new());
        for front in lod.back_faces().flatten() {
            indices.push(*backs.entry(front).or_insert_with(|| {
                vertices.push(GpuVertex {
                    source: front | GpuVertex::IS_BACK,
                    ..vertices[front as usize]
                });
                vertices.len() as u32 - 1
            }));
        }
        Self {
            vertices: buffer(
                device,
                bytemuck::cast_slice(&vertices),
                BufferUsages::VERTEX,
            ),
            indices: index_buffer(device, &indices),
            index_count: indices.len() as u32,
        }
    }
}

pub(super) fn index_buffer(device: &RenderDevice, indices: &[u32]) -> Buffer {
    buffer(device, bytemuck::cast_slice(indices), BufferUsages::INDEX)
}

fn buffer(device: &RenderDevice, contents: &[u8], usage: BufferUsages) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor {
        label: Some("crowd mesh"),
        contents,
        usage,
    })
}
