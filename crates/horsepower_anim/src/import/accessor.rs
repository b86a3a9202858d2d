//! Reads accessors of any component type, dense or sparse.

use std::ops::RangeInclusive;

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index, Root};

use super::document::{Buffers, lookup, malformed};
use crate::ImportError;

pub(super) struct Accessors<'a> {
    pub root: &'a Root,
    pub buffers: &'a Buffers<'a>,
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

pub(super) fn count(root: &Root, index: Index<Accessor>) -> Result<usize, ImportError> {
    Ok(size(lookup("accessor", &root.accessors, index)?.count))
}

/// Whether glTF 2.0 defines the accessor's types. Data that a model can do without is left out
/// if not.
pub(super) fn has_known_type(root: &Root, index: Index<Accessor>) -> Result<bool, ImportError> {
    let accessor = lookup("accessor", &root.accessors, index)?;
    let sparse_type = accessor.sparse.as_ref().map(|s| s.indices.component_type);
    Ok(matches!(
        (accessor.component_type, accessor.type_, sparse_type),
        (Valid(_), Valid(_), None | Some(Valid(_)))
    ))
}

fn size(size: USize64) -> usize {
    usize::try_from(size.0).unwrap_or(usize::MAX)
}

impl Accessors<'_> {
    /// The first `count` items, padded to `W` components with ones. `count` bounds the memory
    /// taken, so the caller has checked it against a limit.
    pub fn floats<const W: usize>(
        &self,
        what: &str,
        index: Index<Accessor>,
        count: usize,
        widths: RangeInclusive<usize>,
    ) -> Result<Vec<[f32; W]>, ImportError> {
        let normalized = lookup("accessor", &self.root.accessors, index)?.normalized;
        finite(
            what,
            index,
            self.scaled(what, index, count, widths, normalized)?,
        )
    }

    /// Like [`floats`](Self::floats), for data whose integers can only mean fractions.
    pub fn fractions<const W: usize>(
        &self,
        what: &str,
        index: Index<Accessor>,
        count: usize,
        widths: RangeInclusive<usize>,
    ) -> Result<Vec<[f32; W]>, ImportError> {
        finite(what, index, self.scaled(what, index, count, widths, true)?)
    }

    /// Like [`fractions`](Self::fractions), but some may be NaN or infinite.
    pub fn weights(
        &self,
        index: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[f32; 4]>, ImportError> {
        self.scaled("WEIGHTS", index, count, 4..=4, true)
    }

    fn scaled<const W: usize>(
        &self,
        what: &str,
        index: Index<Accessor>,
        count: usize,
        widths: RangeInclusive<usize>,
        normalized: bool,
    ) -> Result<Vec<[f32; W]>, ImportError> {
        self.read(what, index, count, widths, 1.0, |kind, value| {
            let one = match kind {
                ComponentType::I8 if normalized => f64::from(i8::MAX),
                ComponentType::U8 if normalized => f64::from(u8::MAX),
                ComponentType::I16 if normalized => f64::from(i16::MAX),
                ComponentType::U16 if normalized => f64::from(u16::MAX),
                _ => return value as f32,
            };
            (value / one).max(-1.0) as f32
        })
    }

    pub fn integers<const W: usize>(
        &self,
        what: &str,
        index: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[u32; W]>, ImportError> {
        // A negative or NaN index becomes one that is out of any range.
        self.read(what, index, count, W..=W, 0, |_, value| {
            if value >= 0.0 { value as u32 } else { u32::MAX }
        })
    }

    fn read<T: Copy, const W: usize>(
        &self,
        what: &str,
        index: Index<Accessor>,
        count: usize,
        widths: RangeInclusive<usize>,
        padding: T,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<Vec<[T; W]>, ImportError> {
        let accessor = lookup("accessor", &self.root.accessors, index)?;
        let what = &format!("{what} (accessor {index})");
        let (Valid(GenericComponentType(kind)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(malformed(format!("{what} has an unknown type")));
        };
        let (width, found) = (shape.multiplicity(), size(accessor.count));
        if !widths.contains(&width) {
            return Err(malformed(format!(
                "{what} has {width} components and needs {W}"
            )));
        }
        if found < count {
            return Err(malformed(format!(
                "{what} has {found} items and needs {count}"
            )));
        }
        let decode = |bytes: Option<&[u8]>| {
            std::array::from_fn(|component| match bytes {
                _ if component >= width => padding,
                Some(bytes) => convert(kind, number(kind, &bytes[component * kind.size()..])),
                None => convert(kind, 0.0),
            })
        };

        let item_bytes = width * kind.size();
        let mut items: Vec<[T; W]> = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default();
                let items = self.items(what, view, offset, item_bytes, found)?;
                items.take(count).map(|bytes| decode(Some(bytes))).collect()
            }
            None => vec![decode(None); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values, len) = (&sparse.indices, &sparse.values, size(sparse.count));
            let Valid(IndexComponentType(index_kind)) = indices.component_type else {
                return Err(malformed(format!(
                    "{what} has an unknown type of sparse index"
                )));
            };
            let index_size = index_kind.size();
            let indices = self.items(
                what,
                indices.buffer_view,
                indices.byte_offset,
                index_size,
                len,
            )?;
            let values = self.items(
                what,
                values.buffer_view,
                values.byte_offset,
                item_bytes,
                len,
            )?;
            for (index_bytes, value) in indices.zip(values) {
                let index = number(index_kind, index_bytes) as usize;
                if index >= found {
                    return Err(ImportError::OutOfRange {
                        what: "sparse",
                        index,
                        count: found,
                    });
                }
                if let Some(item) = items.get_mut(index) {
                    *item = decode(Some(value));
                }
            }
        }
        Ok(items)
    }

    /// Slices that each start with one item.
    fn items(
        &self,
        what: &str,
        view: Index<View>,
        offset: USize64,
        item_bytes: usize,
        count: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, ImportError> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(item_bytes);
        if stride < item_bytes {
            return Err(malformed(format!(
                "{what} has a stride of only {stride} bytes"
            )));
        }
        let bytes = bytes.get(size(offset)..).unwrap_or_default();
        let room = bytes
            .len()
            .checked_sub(item_bytes)
            .map_or(0, |spare| spare / stride + 1);
        if count > room {
            return Err(ImportError::Truncated(format!(
                "{what} has a count of {count}, out of range of its buffer view, which holds {room}"
            )));
        }
        Ok(bytes.chunks(stride).take(count))
    }

    /// A view's bytes and stride.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), ImportError> {
        let view = lookup("buffer view", &self.root.buffer_views, index)?;
        let buffer = self.buffers.get(view.buffer.value())?;
        if buffer.is_empty() {
            let cause = std::io::Error::other("the file holds no data for it");
            return Err(ImportError::MissingBuffer {
                name: view.buffer.to_string(),
                cause,
            });
        }
        let start = size(view.byte_offset.unwrap_or_default());
        let end = start.saturating_add(size(view.byte_length));
        let bytes = buffer.get(start..end).ok_or_else(|| {
            ImportError::Truncated(format!(
                "buffer view {index} ends at byte {end}, out of range of its buffer's {}",
                buffer.len()
            ))
        })?;
        Ok((
            bytes,
            view.byte_stride
                .map(|stride| stride.0)
                .filter(|&stride| stride > 0),
        ))
    }
}

fn finite<const W: usize>(
    what: &str,
    index: Index<Accessor>,
    items: Vec<[f32; W]>,
) -> Result<Vec<[f32; W]>, ImportError> {
    if !items.as_flattened().iter().all(|value| value.is_finite()) {
        return Err(ImportError::NotFinite(format!("{what} (accessor {index})")));
    }
    Ok(items)
}

fn number(kind: ComponentType, bytes: &[u8]) -> f64 {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    match kind {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes(two()).into(),
        ComponentType::U16 => u16::from_le_bytes(two()).into(),
        ComponentType::U32 => u32::from_le_bytes(four()).into(),
        ComponentType::F32 => f32::from_le_bytes(four()).into(),
    }
}
