//! A set of small numbers that threads change without a lock.

use crossbeam_utils::CachePadded;

use crate::sync::atomic::{AtomicU64, Ordering::Relaxed};

const WORD_BITS: usize = u64::BITS as usize;

/// One load answers for 64 members, so a search of 192 threads reads three words.
///
/// It orders nothing: a protocol that needs an order adds its own fences.
pub(super) struct AtomicBitSet(Box<[CachePadded<AtomicU64>]>);

impl AtomicBitSet {
    /// An empty set with room for the numbers below `capacity`.
    pub(super) fn new(capacity: usize) -> Self {
        let words = 0..capacity.div_ceil(WORD_BITS);
        Self(words.map(|_| CachePadded::default()).collect())
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / WORD_BITS].load(Relaxed) & bit(index) != 0
    }

    pub(super) fn insert(&self, index: usize) {
        self.0[index / WORD_BITS].fetch_or(bit(index), Relaxed);
    }

    /// Returns whether `index` was a member.
    pub(super) fn remove(&self, index: usize) -> bool {
        self.0[index / WORD_BITS].fetch_and(!bit(index), Relaxed) & bit(index) != 0
    }

    /// Makes every number below `end` a member. No other thread may be using the set.
    pub(super) fn fill(&self, end: usize) {
        for word in 0..end.div_ceil(WORD_BITS) {
            self.0[word].store(bits_below(end, word), Relaxed);
        }
    }

    /// A member that is below `end`, and is also in `among` if that is given. Different values of
    /// `seed` spread over the members, so that threads which search at once do not collide.
    pub(super) fn pick(&self, end: usize, among: Option<&Self>, seed: usize) -> Option<usize> {
        let words = end.div_ceil(WORD_BITS);
        let first = (seed / WORD_BITS).min(words);
        for word in first..first + words {
            let word = word.checked_sub(words).unwrap_or(word);
            // `among` is read first, because it seldom changes and so is in this core's cache.
            let allowed = among.map_or(u64::MAX, |among| among.0[word].load(Relaxed));
            if allowed == 0 {
                continue;
            }
            let mut bits = self.0[word].load(Relaxed) & allowed & bits_below(end, word);
            if bits != 0 {
                for _ in 0..seed as u32 % bits.count_ones() {
                    bits &= bits - 1;
                }
                return Some(word * WORD_BITS + bits.trailing_zeros() as usize);
            }
        }
        None
    }
}

fn bit(index: usize) -> u64 {
    1 << (index % WORD_BITS)
}

/// The bits of `word` that stand for numbers below `end`. There must be at least one.
fn bits_below(end: usize, word: usize) -> u64 {
    u64::MAX >> ((word + 1) * WORD_BITS).saturating_sub(end)
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    fn drain(set: &AtomicBitSet, end: usize, among: Option<&AtomicBitSet>) -> Vec<usize> {
        let picks = iter::from_fn(|| set.pick(end, among, 70));
        let mut members: Vec<_> = picks.inspect(|&index| assert!(set.remove(index))).collect();
        members.sort_unstable();
        members
    }

    #[test]
    fn a_search_finds_each_member_below_the_end_and_no_other() {
        let set = AtomicBitSet::new(200);
        for end in [0, 1, 63, 64, 65, 128, 199] {
            set.fill(200);
            assert!(drain(&set, end, None).into_iter().eq(0..end));
            assert!(set.contains(end));
        }
    }

    #[test]
    fn a_search_keeps_to_the_members_of_both_sets() {
        let (set, among) = (AtomicBitSet::new(200), AtomicBitSet::new(200));
        set.fill(150);
        for index in [3, 64, 149, 150] {
            among.insert(index);
        }
        assert_eq!(drain(&set, 200, Some(&among)), [3, 64, 149]);
    }
}
