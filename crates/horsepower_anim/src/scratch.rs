//! Memory that starts on a cache line.

use bytemuck::{Pod, Zeroable};

pub(crate) const LINE_WORDS: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; LINE_WORDS]);

/// A reusable buffer that starts on a cache line.
///
/// The kernels accept any slice, but a wide store that straddles two lines costs double, and a
/// `Vec<u32>` is seldom aligned. Use this for output that stays on the CPU.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    lines: Vec<CacheLine>,
}

impl Scratch {
    /// The first `len` words, holding whatever was last written. Allocates only to grow.
    #[inline]
    pub fn words(&mut self, len: usize) -> &mut [u32] {
        let lines = len.div_ceil(LINE_WORDS);
        if self.lines.len() < lines {
            self.lines.resize(lines, CacheLine::zeroed());
        }
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..len]
    }

    /// The same memory as [`words`](Self::words), as floats.
    #[inline]
    pub fn floats(&mut self, len: usize) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.words(len))
    }

    #[inline]
    pub(crate) fn as_floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines)
    }
}
