//! Decodes the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};
use gltf::json::Root;
use gltf::json::buffer::View;
use serde::Deserialize;

use super::document::{Buffers, malformed};
use crate::error::check_limit;
use crate::{ImportError, limits};

const MAX_STRIDE: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Points each compressed view at its decoded bytes.
pub(super) fn decompress(root: &mut Root, buffers: &mut Buffers) -> Result<(), ImportError> {
    let views = root.buffer_views.iter().map(compression_of);
    let views: Vec<_> = views.collect::<Result<_, _>>()?;
    let sizes = views.iter().flatten().map(Compressed::decoded_bytes);
    let total = sizes.fold(0, usize::saturating_add);
    check_limit(
        "bytes of decoded meshopt data",
        total,
        limits::DECODED_BYTES,
    )?;

    for (index, (view, compressed)) in root.buffer_views.iter_mut().zip(views).enumerate() {
        let Some(compressed) = compressed else {
            continue;
        };
        let encoded = (buffers
            .get(compressed.buffer)?
            .get(compressed.byte_offset..))
        .and_then(|rest| rest.get(..compressed.byte_length))
        .ok_or_else(|| {
            ImportError::Truncated(format!(
                "the meshopt data of buffer view {index} ends after its buffer"
            ))
        })?;
        let decoded = compressed.decode(encoded).ok_or_else(|| {
            malformed(format!(
                "the meshopt data of buffer view {index} is damaged"
            ))
        })?;
        *view = View {
            byte_stride: view.byte_stride,
            ..buffers.add(decoded)
        };
    }
    Ok(())
}

fn compression_of(view: &View) -> Result<Option<Compressed>, ImportError> {
    let mut extensions = view.extensions.iter().flat_map(|all| &all.others);
    extensions
        .find(|(name, _)| name.ends_with("_meshopt_compression"))
        .map(|(name, value)| {
            Compressed::deserialize(value).map_err(|error| malformed(format!("{name}: {error}")))
        })
        .transpose()
}

impl Compressed {
    fn decoded_bytes(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The library aborts on a stride or a count that the extension forbids, so those are `None`.
    fn decode(&self, encoded: &[u8]) -> Option<Vec<u8>> {
        use meshopt::{decode_index_buffer, decode_index_sequence};
        fn bytes<T: bytemuck::Pod>(items: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
            Some(cast_slice(&items.ok()?).to_vec())
        }
        let count = self.count;
        match (self.mode, self.byte_stride) {
            (Mode::Attributes, _) => self.decode_attributes(encoded),
            (Mode::Triangles, _) if !count.is_multiple_of(3) => None,
            (Mode::Triangles, 2) => bytes(decode_index_buffer::<u16>(encoded, count)),
            (Mode::Triangles, 4) => bytes(decode_index_buffer::<u32>(encoded, count)),
            (Mode::Indices, 2) => bytes(decode_index_sequence::<u16>(encoded, count)),
            (Mode::Indices, 4) => bytes(decode_index_sequence::<u32>(encoded, count)),
            _ => None,
        }
    }

    #[expect(
        unsafe_code,
        reason = "the safe wrapper needs the stride at compile time"
    )]
    fn decode_attributes(&self, encoded: &[u8]) -> Option<Vec<u8>> {
        let stride = self.byte_stride;
        if !(stride.is_multiple_of(4) && (4..=MAX_STRIDE).contains(&stride)) || self.count == 0 {
            return None;
        }
        let mut words = vec![0_u32; self.decoded_bytes() / 4];
        // SAFETY: `words` holds `count` items of `stride` bytes, and the library checks every read
        // against the length of `encoded`.
        let status = unsafe {
            meshopt::ffi::meshopt_decodeVertexBuffer(
                words.as_mut_ptr().cast(),
                self.count,
                stride,
                encoded.as_ptr(),
                encoded.len(),
            )
        };
        match (self.filter, stride) {
            _ if status != 0 => return None,
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
            (Filter::Octahedral, 8) => {
                meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words))
            }
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
            (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
            (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
            _ => return None,
        }
        Some(cast_slice(&words).to_vec())
    }
}
