//! Mapped GPU memory, in a form that the pool can split between its jobs.
//!
//! The memory may be write-combined, so wgpu lends it as write-only. A reference to it would let
//! the compiler add reads, so none is ever made.

#![expect(unsafe_code, reason = "jobs write disjoint parts of one mapping")]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use bytemuck::Pod;
use horsepower_anim::WriteOnlyWords;
use horsepower_pool::Items;
use wgpu::WriteOnly;

/// Words that its owner alone may write, and nobody may read.
pub(super) struct MappedWords<'a> {
    first: NonNull<u32>,
    len: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

// SAFETY: nothing is written through a shared one, but for the disjoint parts of `Items::part`.
unsafe impl Sync for MappedWords<'_> {}

impl<'a> MappedWords<'a> {
    pub fn new(mut bytes: WriteOnly<'a, [u8]>) -> Self {
        let first = bytes.as_raw_element_ptr().cast::<u32>();
        assert!(first.is_aligned(), "wgpu aligns mappings to 8 bytes");
        Self {
            first,
            len: bytes.len() / size_of::<u32>(),
            borrow: PhantomData,
        }
    }

    /// Splits off the first `words`.
    pub fn take(&mut self, words: usize) -> Self {
        // SAFETY: the two ranges are disjoint, and together they replace `self`.
        let (front, rest) = unsafe { (self.slice(0..words), self.slice(words..self.len)) };
        *self = rest;
        front
    }

    /// Writes `value` at the front, and moves past it.
    pub fn push<T: Pod>(&mut self, value: &T) {
        self.push_words(bytemuck::cast_slice(std::slice::from_ref(value)));
    }

    /// Writes `words` at the front, and moves past them.
    #[inline]
    pub fn push_words(&mut self, words: &[u32]) {
        let front = self.take(words.len());
        // SAFETY: `front` is that long and is ours alone, so `words` cannot overlap it.
        unsafe { (front.first.as_ptr()).copy_from_nonoverlapping(words.as_ptr(), words.len()) };
    }

    /// # Safety
    ///
    /// Nothing else may write to `range` while the result lives.
    unsafe fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self {
            // SAFETY: the range is in bounds.
            first: unsafe { self.first.add(range.start) },
            len: range.len(),
            borrow: PhantomData,
        }
    }
}

impl<'a> From<MappedWords<'a>> for WriteOnlyWords<'a> {
    fn from(words: MappedWords<'a>) -> Self {
        // SAFETY: `words` is consumed, and it alone could write there for `'a`.
        unsafe { Self::from_raw(NonNull::slice_from_raw_parts(words.first, words.len)) }
    }
}

impl Items for MappedWords<'_> {
    type Part = Self;
    type Shared = Self;

    fn item_count(&self) -> usize {
        self.len
    }

    fn share(self) -> Self {
        self
    }

    unsafe fn part(shared: &Self, range: Range<usize>) -> Self {
        // SAFETY: the caller takes each range once.
        unsafe { shared.slice(range) }
    }
}

#[cfg(test)]
mod tests {
    use horsepower_pool::{Chunked, Pool, Settings, Stage};
    use horsepower_topology::Topology;

    use super::*;

    fn mapped(words: &mut [u32]) -> MappedWords<'_> {
        MappedWords::new(WriteOnly::from_mut(bytemuck::cast_slice_mut(words)))
    }

    #[test]
    fn jobs_write_their_own_parts_and_nothing_else() {
        let pool = Pool::new(Topology::detect(), Settings::with_threads(4)).unwrap();
        let mut words = vec![u32::MAX; 2_002];
        let mut all = mapped(&mut words);
        all.take(1);
        let pairs = Chunked::new(all.take(2_000), 2);
        pool.for_each_mut(&Stage::new("write"), pairs, |first, mut part| {
            for pair in first..first + part.len / 2 {
                part.push(&[2 * pair as u32, 2 * pair as u32 + 1]);
            }
        });
        let expected = [u32::MAX].into_iter().chain(0..2_000).chain([u32::MAX]);
        assert!(words.into_iter().eq(expected));
    }

    #[test]
    #[should_panic = "range.end <= self.len"]
    fn a_write_past_the_end_is_refused() {
        mapped(&mut [0; 3]).push(&[0_u32; 4]);
    }
}
