//! Output memory that may be written but never read, such as a mapped GPU buffer.
//!
//! A Rust reference lets the compiler read what it points to, and wgpu forbids reading a buffer
//! that is mapped for writing. These types hold raw pointers and never make a reference from them.
#![expect(unsafe_code, reason = "write-only memory needs raw pointers")]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

/// Like `&'a mut [u32]`, but it can only be written. It is the output of
/// [`Posed::skin_into`](crate::Posed::skin_into) and
/// [`Posed::matrices_into`](crate::Posed::matrices_into).
#[derive(Debug)]
pub struct WriteOnlyWords<'a> {
    words: NonNull<[u32]>,
    borrow: PhantomData<&'a mut [u32]>,
}

// SAFETY: It has exclusive access to plain integers, as `&mut [u32]` does.
unsafe impl Send for WriteOnlyWords<'_> {}
// SAFETY: A shared reference to it gives no access to the words.
unsafe impl Sync for WriteOnlyWords<'_> {}

impl<'a> From<&'a mut [u32]> for WriteOnlyWords<'a> {
    #[inline]
    fn from(words: &'a mut [u32]) -> Self {
        // SAFETY: A `&mut` is aligned, writable and exclusive for its lifetime.
        unsafe { Self::from_raw(NonNull::from(words)) }
    }
}

impl<'a> WriteOnlyWords<'a> {
    /// Wraps memory to which no reference may exist.
    ///
    /// # Safety
    ///
    /// `words` must be aligned for `u32` and valid for writes, and nothing else may access it until
    /// `'a` ends. It need not be readable or initialised.
    #[inline]
    pub unsafe fn from_raw(words: NonNull<[u32]>) -> Self {
        Self {
            words,
            borrow: PhantomData,
        }
    }

    /// The first `count` items, each of `M` registers of `N` lanes. Panics if they do not fit.
    #[inline(always)]
    pub(crate) fn items<const N: usize, const M: usize>(self, count: usize) -> Items<'a, N, M> {
        assert!(
            count <= self.words.len() / (N * M),
            "the output is shorter than the block"
        );
        Items {
            first: self.words.cast(),
            count,
            borrow: PhantomData,
        }
    }
}

/// The packed vertices or joints of a block.
pub(crate) struct Items<'a, const N: usize, const M: usize> {
    /// Aligned, exclusive and valid for writes of `count` items.
    first: NonNull<[[u32; N]; M]>,
    count: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

impl<const N: usize, const M: usize> Items<'_, N, M> {
    /// The items in `range`, `G` at a time, less any remainder. The range is checked here, once, so
    /// that the caller's loop has no check.
    #[inline(always)]
    pub fn groups<const G: usize>(
        &mut self,
        range: Range<usize>,
    ) -> impl ExactSizeIterator<Item = [Item<'_, N, M>; G]> {
        let Range { start, end } = range;
        assert!(start <= end && end <= self.count);
        // SAFETY: `start` is at most `count`.
        let first = unsafe { self.first.add(start) };
        (0..(end - start) / G).map(
            #[inline(always)]
            move |group| {
                std::array::from_fn(|index| Item {
                    // SAFETY: The item comes before `end`. No index comes twice, and `self` stays
                    // borrowed, so each item is exclusive.
                    registers: unsafe { first.add(group * G + index) },
                    borrow: PhantomData,
                })
            },
        )
    }

    #[inline(always)]
    pub fn all(&mut self) -> impl Iterator<Item = Item<'_, N, M>> {
        self.groups(0..self.count).map(|[item]| item)
    }
}

/// One packed vertex or joint, for every animal of a block.
pub(crate) struct Item<'a, const N: usize, const M: usize> {
    /// Aligned, exclusive and valid for writes.
    registers: NonNull<[[u32; N]; M]>,
    borrow: PhantomData<&'a mut [u32]>,
}

impl<const N: usize, const M: usize> Item<'_, N, M> {
    /// Writes one word of every animal. `word` is a constant in the kernels, so its check is free.
    #[inline(always)]
    pub fn write(&mut self, word: usize, lanes: [u32; N]) {
        assert!(word < M);
        // SAFETY: The item holds `M` registers, and is valid for writes.
        unsafe { self.registers.cast::<[u32; N]>().add(word).write(lanes) }
    }
}
