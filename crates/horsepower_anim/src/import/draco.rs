//! Decodes the primitives of `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::buffer::View;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use serde::Deserialize;

use super::accessor::{Accessors, attribute};
use super::document::{Buffers, lookup, malformed};
use crate::error::check_limit;
use crate::{ImportError, limits};

const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: Index<View>,
    /// Each attribute's id in the Draco data.
    attributes: BTreeMap<String, u32>,
}

struct Decoder<'a, 'b> {
    root: &'a mut Root,
    buffers: &'a mut Buffers<'b>,
    /// What has been decoded so far, which counts against the limits.
    triangles: usize,
    bytes: usize,
}

/// Points the accessors of each compressed primitive at its decoded data.
pub(super) fn decompress(root: &mut Root, buffers: &mut Buffers) -> Result<(), ImportError> {
    let mut meshes = std::mem::take(&mut root.meshes);
    let mut decoder = Decoder {
        root,
        buffers,
        triangles: 0,
        bytes: 0,
    };
    for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        decoder.decompress(primitive)?;
    }
    root.meshes = meshes;
    Ok(())
}

impl Decoder<'_, '_> {
    fn decompress(&mut self, primitive: &mut Primitive) -> Result<(), ImportError> {
        let extension = primitive.extensions.as_ref();
        let extension = extension.and_then(|all| all.others.get(EXTENSION));
        let (Some(extension), Some(positions)) =
            (extension, attribute(primitive, Semantic::Positions))
        else {
            return Ok(());
        };
        let positions = lookup("accessor", &self.root.accessors, positions)?;
        // The file holds the same mesh uncompressed too.
        if positions.buffer_view.is_some() {
            return Ok(());
        }
        let scalars = Accessor {
            type_: Valid(gltf::json::accessor::Type::Scalar),
            ..positions.clone()
        };
        let compressed = Compressed::deserialize(extension)
            .map_err(|error| malformed(format!("{EXTENSION}: {error}")))?;
        let mesh = self.decode(compressed.buffer_view)?;

        // Primitives may share accessors and differ in their data, so each gets new ones.
        for (semantic, index) in &mut primitive.attributes {
            let Valid(semantic) = semantic else { continue };
            let name = semantic.to_string();
            let Some(&id) = compressed.attributes.get(&name) else {
                continue;
            };
            let accessor = lookup("accessor", &self.root.accessors, *index)?.clone();
            let Valid(shape) = accessor.type_ else {
                continue;
            };
            let values = mesh.attribute_by_unique_id(id);
            let values = values.filter(|v| usize::from(v.num_components()) == shape.multiplicity());
            let damaged = || malformed(format!("the Draco data has no usable {name}"));
            let (values, count) = (values.ok_or_else(damaged)?, mesh.num_points());
            let kind = component_type(values.data_type()).ok_or_else(damaged)?;
            let item_bytes = kind.size() * shape.multiplicity();
            self.reserve(count * item_bytes)?;
            let bytes = per_point(values, count, item_bytes).ok_or_else(damaged)?;
            *index = self.add_accessor(accessor, kind, count, bytes);
        }
        let corners = mesh.faces().as_flattened();
        let bytes = corners
            .iter()
            .flat_map(|point| point.0.to_le_bytes())
            .collect();
        primitive.indices =
            Some(self.add_accessor(scalars, ComponentType::U32, corners.len(), bytes));
        primitive.mode = Valid(Mode::Triangles);
        Ok(())
    }

    fn decode(&mut self, view: Index<View>) -> Result<Mesh, ImportError> {
        let accessors = Accessors {
            root: self.root,
            buffers: self.buffers,
        };
        let room = DecodeLimits::default()
            .with_max_points(limits::VERTICES as u64)
            .with_max_faces((limits::TRIANGLES - self.triangles) as u64)
            .with_max_decoded_bytes((limits::DECODED_BYTES - self.bytes) as u64);
        let mut encoded = DecoderBuffer::new(accessors.view(view)?.0).with_limits(room);
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut encoded, &mut mesh)).map_err(|error| {
            match error.kind() {
                ErrorKind::LimitExceeded => ImportError::Unsupported(format!(
                    "size: the Draco data of buffer view {view} is past the limit: {error}"
                )),
                _ => malformed(format!(
                    "the Draco data of buffer view {view} is damaged: {error}"
                )),
            }
        })?;
        self.triangles += mesh.num_faces();
        check_limit("triangles", self.triangles, limits::TRIANGLES)?;
        check_limit("vertices", mesh.num_points(), limits::VERTICES)?;
        Ok(mesh)
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), ImportError> {
        self.bytes += bytes;
        check_limit(
            "bytes of decoded Draco data",
            self.bytes,
            limits::DECODED_BYTES,
        )
    }

    fn add_accessor(
        &mut self,
        like: Accessor,
        kind: ComponentType,
        count: usize,
        bytes: Vec<u8>,
    ) -> Index<Accessor> {
        let view = self.root.push(self.buffers.add(bytes));
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(kind)),
            sparse: None,
            ..like
        })
    }
}

/// Draco stores a value once, however many points have it.
fn per_point(values: &PointAttribute, count: usize, item_bytes: usize) -> Option<Vec<u8>> {
    let (data, stride) = (
        values.buffer().data(),
        usize::try_from(values.byte_stride()).ok()?,
    );
    let mut bytes = Vec::with_capacity(count * item_bytes);
    for point in 0..count as u32 {
        let start = (values.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend(data.get(start..)?.get(..item_bytes)?);
    }
    Some(bytes)
}

fn component_type(kind: DataType) -> Option<ComponentType> {
    Some(match kind {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Int32 | DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    })
}
