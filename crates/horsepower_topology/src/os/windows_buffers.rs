//! Turns the buffers that Windows fills into the lines of a recording.
//!
//! Their entries vary in length and can be shorter than the structures that describe them, so
//! they are read as bytes, at the offsets of those structures' fields.

use std::mem::offset_of;

use windows_sys::Win32::System::SystemInformation::{
    CacheData, CacheUnified, CpuSetInformation, GROUP_AFFINITY, RelationCache, RelationNumaNode,
    SYSTEM_CPU_SET_INFORMATION as CpuSetEntry, SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX as Relation,
};

use super::processor_groups::cpus_of;
use crate::cpu_set::CpuSet;

/// Reads the field `$path` of the `$structure` that starts `$bytes`, as a `$number`.
macro_rules! field {
    ($bytes:expr, $structure:ty, $($path:ident).+ as $number:ty) => {
        $bytes
            .get(offset_of!($structure, $($path).+)..)
            .and_then(<[u8]>::first_chunk)
            .map(|&bytes| <$number>::from_ne_bytes(bytes))
    };
}

/// What `GetSystemCpuSetInformation` says of one CPU.
pub(super) struct SystemCpuSet {
    pub id: u32,
    pub group: u16,
    pub index: u8,
    core: u8,
    efficiency_class: u8,
    flags: u8,
}

impl SystemCpuSet {
    pub fn line(&self) -> String {
        let Self {
            id,
            group,
            index,
            core,
            efficiency_class: class,
            flags,
        } = self;
        format!(
            "cpuset id={id} group={group} index={index} core={core} class={class} flags={flags}\n"
        )
    }
}

/// Decodes the buffer of `GetSystemCpuSetInformation`.
pub(super) fn cpu_sets(buffer: &[u8]) -> impl Iterator<Item = SystemCpuSet> {
    entries(buffer, |entry| field!(entry, CpuSetEntry, Size as u32))
        .filter(|entry| field!(entry, CpuSetEntry, Type as i32) == Some(CpuSetInformation))
        .filter_map(|entry| {
            Some(SystemCpuSet {
                id: field!(entry, CpuSetEntry, Anonymous.CpuSet.Id as u32)?,
                group: field!(entry, CpuSetEntry, Anonymous.CpuSet.Group as u16)?,
                index: field!(
                    entry,
                    CpuSetEntry,
                    Anonymous.CpuSet.LogicalProcessorIndex as u8
                )?,
                core: field!(entry, CpuSetEntry, Anonymous.CpuSet.CoreIndex as u8)?,
                efficiency_class: field!(
                    entry,
                    CpuSetEntry,
                    Anonymous.CpuSet.EfficiencyClass as u8
                )?,
                flags: field!(
                    entry,
                    CpuSetEntry,
                    Anonymous.CpuSet.Anonymous1.AllFlags as u8
                )?,
            })
        })
}

/// A line for each data cache and NUMA node in the buffer of `GetLogicalProcessorInformationEx`.
pub(super) fn relation_lines(buffer: &[u8]) -> impl Iterator<Item = String> {
    entries(buffer, |entry| field!(entry, Relation, Size as u32))
        .filter_map(|entry| cache_line(entry).or_else(|| node_line(entry)))
}

fn cache_line(entry: &[u8]) -> Option<String> {
    let kind = field!(entry, Relation, Anonymous.Cache.Type as i32)?;
    if field!(entry, Relation, Relationship as i32)? != RelationCache
        || ![CacheUnified, CacheData].contains(&kind)
    {
        return None;
    }
    let level = field!(entry, Relation, Anonymous.Cache.Level as u8)?;
    let bytes = field!(entry, Relation, Anonymous.Cache.CacheSize as u32)?;
    let groups = field!(entry, Relation, Anonymous.Cache.GroupCount as u16)?;
    let masks = entry.get(offset_of!(Relation, Anonymous.Cache.Anonymous)..)?;
    Some(format!(
        "cache level={level} bytes={bytes} cpus={}\n",
        cpus(masks, groups)
    ))
}

fn node_line(entry: &[u8]) -> Option<String> {
    if field!(entry, Relation, Relationship as i32)? != RelationNumaNode {
        return None;
    }
    let number = field!(entry, Relation, Anonymous.NumaNode.NodeNumber as u32)?;
    let groups = field!(entry, Relation, Anonymous.NumaNode.GroupCount as u16)?;
    let masks = entry.get(offset_of!(Relation, Anonymous.NumaNode.Anonymous)..)?;
    Some(format!(
        "node number={number} cpus={}\n",
        cpus(masks, groups)
    ))
}

/// The CPUs in an array of `GROUP_AFFINITY`. Older Windows has one, and leaves the count at 0.
fn cpus(masks: &[u8], count: u16) -> CpuSet {
    let masks = masks
        .chunks_exact(size_of::<GROUP_AFFINITY>())
        .take(count.max(1).into());
    let masks = masks.filter_map(|mask| {
        let group = field!(mask, GROUP_AFFINITY, Group as u16)?;
        Some(cpus_of(group, field!(mask, GROUP_AFFINITY, Mask as usize)?))
    });
    masks.flatten().collect()
}

/// Splits `buffer` into entries that each state their own size, up to the first that cannot be.
fn entries(mut buffer: &[u8], size: fn(&[u8]) -> Option<u32>) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let size = size(buffer).filter(|&size| size > 0)?;
        buffer.split_off(..size as usize)
    })
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    //! The buffers are laid out by the declarations in `winnt.h`, not by `offset_of!`.

    use proptest::prelude::*;

    use super::*;
    use crate::Topology;

    fn cpu_set(id: u32, group: u16, [index, core, class, flags]: [u8; 4], size: u32) -> Vec<u8> {
        let header = [size, 0, id].map(u32::to_ne_bytes).concat();
        let mut entry = [
            &header[..],
            &group.to_ne_bytes(),
            &[index, core, 9, 9, class, flags],
        ]
        .concat();
        entry.resize(size as usize, 0);
        entry
    }

    fn relation(kind: u32, body: &[u8], count: u16, masks: &[(u16, u64)]) -> Vec<u8> {
        let mut rest = [body, &[0; 18], &count.to_ne_bytes()].concat();
        for (group, mask) in masks {
            rest.extend([&mask.to_ne_bytes()[..], &group.to_ne_bytes(), &[0; 6]].concat());
        }
        [
            [kind, rest.len() as u32 + 8].map(u32::to_ne_bytes).concat(),
            rest,
        ]
        .concat()
    }

    fn cache(level: u8, kind: u32, bytes: u32, count: u16, masks: &[(u16, u64)]) -> Vec<u8> {
        let body = [[level, 8, 64, 0], bytes.to_ne_bytes(), kind.to_ne_bytes()].concat();
        relation(2, &body, count, masks)
    }

    fn cpu_set_lines(buffer: &[u8]) -> String {
        cpu_sets(buffer).map(|set| set.line()).collect()
    }

    #[test]
    fn cpu_sets_of_any_size_are_read_and_unknown_types_skipped() {
        let mut unknown = cpu_set(257, 0, [1, 0, 0, 0], 32);
        unknown[4..8].fill(1);
        let buffer = [
            cpu_set(256, 0, [3, 2, 1, 6], 48),
            unknown,
            cpu_set(320, 1, [0; 4], 32),
        ];
        assert_eq!(
            cpu_set_lines(&buffer.concat()),
            "cpuset id=256 group=0 index=3 core=2 class=1 flags=6\n\
             cpuset id=320 group=1 index=0 core=0 class=0 flags=0\n"
        );
    }

    #[test]
    fn data_caches_and_nodes_are_read_across_groups() {
        let buffer = [
            relation(0, &[1, 1, 0, 0], 1, &[(0, 0b11)]),
            cache(1, 1, 32 << 10, 1, &[(0, 0b11)]),
            cache(2, 0, 1 << 20, 0, &[(1, 0b1100)]),
            cache(3, 0, 1 << 25, 2, &[(0, u64::MAX), (1, 0xff)]),
            relation(1, &5u32.to_ne_bytes(), 2, &[(0, 1), (2, 1)]),
        ];
        assert_eq!(
            String::from_iter(relation_lines(&buffer.concat())),
            "cache level=2 bytes=1048576 cpus=66-67\n\
             cache level=3 bytes=33554432 cpus=0-71\n\
             node number=5 cpus=0,128\n"
        );
    }

    #[test]
    fn the_lines_are_a_recording() {
        let sets = [[0, 0, 1, 0], [1, 0, 1, 0], [2, 2, 0, 0], [3, 3, 0, 2]];
        let mut text = cpu_set_lines(&sets.map(|set| cpu_set(256, 1, set, 32)).concat());
        text.extend(relation_lines(&cache(3, 0, 1 << 23, 1, &[(1, 0b1111)])));
        let machine = Topology::from_recording(&text).unwrap();
        let classes = machine.classes().iter().map(|class| class.cpus.to_string());
        assert_eq!(Vec::from_iter(classes), ["64-65", "66"]);
        assert_eq!(machine.physical_cores(), 2);
        assert_eq!(machine.l3_groups()[0].bytes, Some(1 << 23));
    }

    proptest! {
        #[test]
        fn a_cut_buffer_gives_its_whole_entries(length in 0..=96usize) {
            let buffer = cpu_set(256, 0, [0; 4], 32).repeat(3);
            prop_assert_eq!(cpu_sets(&buffer[..length]).count(), length / 32);
        }
    }

    #[test]
    fn an_entry_of_no_size_ends_the_buffer() {
        assert_eq!(
            cpu_sets(&[0; 64]).count() + relation_lines(&[0; 64]).count(),
            0
        );
    }
}
