//! A queue whose items are found by number.

use std::collections::VecDeque;

/// A queue whose items keep their numbers as older ones leave.
#[derive(Clone, Debug)]
pub(super) struct NumberedQueue<T> {
    pub(super) items: VecDeque<T>,
    removed: u64,
}

/// Consecutive items of a [`NumberedQueue`].
#[derive(Clone, Copy, Debug)]
pub(super) struct ItemRange {
    first: u64,
    pub(super) count: usize,
}

impl<T> NumberedQueue<T> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            items: VecDeque::with_capacity(capacity),
            removed: 0,
        }
    }

    pub(super) fn next_number(&self) -> u64 {
        self.removed + self.items.len() as u64
    }

    pub(super) fn range_since(&self, first: u64) -> ItemRange {
        ItemRange {
            first,
            count: (self.next_number() - first) as usize,
        }
    }

    pub(super) fn get(&self, range: ItemRange) -> std::collections::vec_deque::Iter<'_, T> {
        let start = (range.first - self.removed) as usize;
        self.items.range(start..start + range.count)
    }

    pub(super) fn remove_oldest(&mut self, count: usize) {
        self.items.drain(..count);
        self.removed += count as u64;
    }
}
