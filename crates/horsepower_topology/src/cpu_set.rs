//! CPU numbers and sets of them.

use std::fmt;

use serde::{Serialize, Serializer};

/// One past the highest CPU number: the most that a Linux kernel can be built for.
pub const MAX_CPUS: usize = 8192;

/// The most CPUs in a Windows processor group.
pub(crate) const GROUP_CPUS: u16 = 64;

const WORD_BITS: usize = u64::BITS as usize;

/// The number of a logical CPU. Numbers can be sparse, so they are not indices.
///
/// On Linux this is the kernel's number, and on Windows `64 × group + index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct CpuId(pub u16);

impl CpuId {
    /// The CPU at `index` in a Windows processor group, if there can be one.
    pub(crate) fn in_group(group: u16, index: u8) -> Option<Self> {
        let number = usize::from(group) * usize::from(GROUP_CPUS) + usize::from(index);
        cpu_id(number).filter(|_| u16::from(index) < GROUP_CPUS)
    }
}

impl fmt::Display for CpuId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of logical CPUs. It displays as `0-3,8` and serialises as an array of numbers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct CpuSet {
    /// One bit a CPU. The last word is never zero, so equal sets compare equal.
    words: Vec<u64>,
}

impl CpuSet {
    /// How many CPUs the set holds.
    pub fn len(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Whether the set holds no CPU.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the set holds `cpu`.
    pub fn contains(&self, cpu: CpuId) -> bool {
        let bit = usize::from(cpu.0);
        self.words
            .get(bit / WORD_BITS)
            .is_some_and(|word| word >> (bit % WORD_BITS) & 1 == 1)
    }

    /// The CPUs, lowest number first.
    pub fn iter(&self) -> impl Iterator<Item = CpuId> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut left = word;
            std::iter::from_fn(move || {
                let bit = (left != 0).then(|| left.trailing_zeros() as usize)?;
                left &= left - 1;
                Some(CpuId((index * WORD_BITS + bit) as u16))
            })
        })
    }

    pub(crate) fn first(&self) -> Option<CpuId> {
        self.iter().next()
    }

    pub(crate) fn insert(&mut self, cpu: CpuId) {
        self.insert_range(cpu.0.into(), cpu.0.into());
    }

    fn insert_range(&mut self, first: usize, last: usize) {
        let (first_word, last_word) = (first / WORD_BITS, last / WORD_BITS);
        self.words.resize(self.words.len().max(last_word + 1), 0);
        for index in first_word..=last_word {
            let low = if index == first_word {
                first % WORD_BITS
            } else {
                0
            };
            let high = if index == last_word {
                last % WORD_BITS
            } else {
                WORD_BITS - 1
            };
            self.words[index] |= (u64::MAX << low) & (u64::MAX >> (WORD_BITS - 1 - high));
        }
    }

    /// Reads a list such as `0-3,8`. `None` if it is malformed or goes past [`MAX_CPUS`].
    pub(crate) fn from_list(list: &str) -> Option<Self> {
        let mut set = Self::default();
        for range in list
            .split(',')
            .map(str::trim)
            .filter(|range| !range.is_empty())
        {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            if first > last || last >= MAX_CPUS {
                return None;
            }
            set.insert_range(first, last);
        }
        Some(set)
    }

    /// Reads a Linux mask such as `00000001,0000ff00`: 32-bit words, the highest first.
    pub(crate) fn from_mask(mask: &str) -> Option<Self> {
        let mut set = Self::default();
        for (index, word) in mask.rsplit(',').enumerate() {
            let word = u32::from_str_radix(word, 16).ok()?;
            for bit in (0..32).filter(|bit| word >> bit & 1 == 1) {
                set.insert(cpu_id(index * 32 + bit)?);
            }
        }
        Some(set)
    }
}

/// `number` as an id, if it is under [`MAX_CPUS`].
pub(crate) fn cpu_id(number: usize) -> Option<CpuId> {
    (number < MAX_CPUS).then_some(CpuId(number as u16))
}

impl Extend<CpuId> for CpuSet {
    fn extend<I: IntoIterator<Item = CpuId>>(&mut self, cpus: I) {
        cpus.into_iter().for_each(|cpu| self.insert(cpu));
    }
}

impl FromIterator<CpuId> for CpuSet {
    fn from_iter<I: IntoIterator<Item = CpuId>>(cpus: I) -> Self {
        let mut set = Self::default();
        set.extend(cpus);
        set
    }
}

impl From<CpuId> for CpuSet {
    fn from(cpu: CpuId) -> Self {
        Self::from_iter([cpu])
    }
}

impl fmt::Display for CpuSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpus: Vec<CpuId> = self.iter().collect();
        let runs: Vec<String> = cpus
            .chunk_by(|a, b| b.0 - a.0 == 1)
            .map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            })
            .collect();
        f.pad(&runs.join(","))
    }
}

impl fmt::Debug for CpuSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}

impl Serialize for CpuSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ranges_cross_word_boundaries() {
        let set = CpuSet::from_list("0,62-129,8191").unwrap();
        assert_eq!((set.len(), set.to_string().as_str()), (70, "0,62-129,8191"));
        assert!(set.contains(CpuId(128)) && !set.contains(CpuId(130)));
    }

    #[test]
    fn an_empty_list_is_the_empty_set() {
        assert_eq!(CpuSet::from_list(""), Some(CpuSet::default()));
    }

    #[test]
    fn malformed_and_oversized_lists_are_refused() {
        for list in ["x", "3-1", "-1", "1-", "0-8192", "0-4294967295", "1 2"] {
            assert_eq!(CpuSet::from_list(list), None, "{list}");
        }
    }

    #[test]
    fn masks_put_the_highest_word_first() {
        assert_eq!(
            CpuSet::from_mask("1,00000f00"),
            CpuSet::from_list("8-11,32")
        );
        assert_eq!(CpuSet::from_mask("0-3"), None);
    }

    proptest! {
        #[test]
        fn a_set_survives_display(numbers in prop::collection::btree_set(0..300u16, 0..200)) {
            let set: CpuSet = numbers.iter().copied().map(CpuId).collect();
            prop_assert_eq!(set.iter().map(|cpu| cpu.0).collect::<BTreeSet<_>>(), numbers);
            prop_assert_eq!(CpuSet::from_list(&set.to_string()), Some(set));
        }
    }
}
