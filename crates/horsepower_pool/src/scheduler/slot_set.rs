//! A set of batch slots, as the bits of one word.

use std::iter;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct SlotSet(pub(super) u64);

impl SlotSet {
    pub(super) fn of(index: usize) -> Self {
        Self(1 << index)
    }

    pub(super) fn contains(self, index: usize) -> bool {
        self.0 & Self::of(index).0 != 0
    }

    pub(super) fn indices(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            let index = self.0.trailing_zeros() as usize;
            self.0 &= self.0.checked_sub(1)?;
            Some(index)
        })
    }
}
