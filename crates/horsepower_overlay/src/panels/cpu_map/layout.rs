//! Where each CPU and cache goes on the map.

use std::collections::BTreeMap;

use egui::{Rect, Vec2, vec2};
use horsepower_topology::{CacheGroup, Cpu, Topology};

use crate::format;

const CELL: Vec2 = vec2(24.0, 20.0);
const SIBLING_GAP: f32 = 1.0;
const CORE_GAP: f32 = 4.0;
const CLUSTER_GAP: f32 = 8.0;
/// The line under the cores that share an L2, and the gap above it.
const L2_THICKNESS: f32 = 2.0;
pub(super) const BOX_PADDING: f32 = 7.0;
pub(super) const TITLE_HEIGHT: f32 = 17.0;
/// Room for a box's title.
const MIN_BOX_WIDTH: f32 = 104.0;

pub(super) enum Part {
    Cpu(Cpu),
    L2,
    /// A box around the CPUs that share an L3, with its title.
    Group(String),
}

/// Parts in drawing order, placed from the origin.
#[derive(Default)]
pub(super) struct CpuLayout {
    pub(super) size: Vec2,
    pub(super) parts: Vec<(Rect, Part)>,
}

impl CpuLayout {
    pub(super) fn of(topology: &Topology, width: f32) -> Self {
        // CPUs without an L3 come last.
        let groups = grouped(topology.cpus(), |cpu| {
            (cpu.node, cpu.l3.unwrap_or(usize::MAX))
        });
        Self::flow(
            groups.map(|cpus| Self::group(topology, &cpus, width)),
            CLUSTER_GAP,
            width,
        )
    }

    fn group(topology: &Topology, cpus: &[Cpu], width: f32) -> Self {
        let clusters = grouped(cpus, |cpu| (cpu.class, cpu.l2.ok_or(cpu.core)));
        let room = width - 2.0 * BOX_PADDING;
        let contents = Self::flow(
            clusters.map(|cpus| Self::cluster(&cpus, room)),
            CLUSTER_GAP,
            room,
        );

        let mut title = match cpus[0].l3 {
            Some(l3) => cache_name("L3", &topology.l3_groups()[l3]),
            None if topology.l3_groups().is_empty() => "No L3 reported".to_owned(),
            None => "No L3".to_owned(),
        };
        if let nodes @ [_, _, ..] = topology.numa_nodes() {
            title = format!("{title}, node {}", nodes[cpus[0].node].id);
        }
        let inset = vec2(BOX_PADDING, BOX_PADDING / 2.0 + TITLE_HEIGHT);
        let size = inset + contents.size.max(vec2(MIN_BOX_WIDTH, 0.0)) + Vec2::splat(BOX_PADDING);
        let mut layout = Self::single(size, Part::Group(title));
        layout.place(contents, inset);
        layout
    }

    fn cluster(cpus: &[Cpu], width: f32) -> Self {
        let cores = grouped(cpus, |cpu| cpu.core).map(|siblings| {
            let cells = siblings
                .into_iter()
                .map(|cpu| Self::single(CELL, Part::Cpu(cpu)));
            Self::flow(cells, SIBLING_GAP, width)
        });
        let mut layout = Self::flow(cores, CORE_GAP, width);
        if cpus[0].l2.is_some() {
            let line = Self::single(vec2(layout.size.x, L2_THICKNESS), Part::L2);
            layout.place(line, vec2(0.0, layout.size.y + L2_THICKNESS));
        }
        layout
    }

    fn single(size: Vec2, part: Part) -> Self {
        Self {
            size,
            parts: vec![(Rect::ZERO.with_max_x(size.x).with_max_y(size.y), part)],
        }
    }

    /// Places layouts from left to right, wrapping at `width`.
    fn flow(layouts: impl Iterator<Item = Self>, gap: f32, width: f32) -> Self {
        let mut whole = Self::default();
        let mut cursor = Vec2::ZERO;
        for layout in layouts {
            if cursor.x > 0.0 && cursor.x + layout.size.x > width {
                cursor = vec2(0.0, whole.size.y + gap);
            }
            let advance = layout.size.x + gap;
            whole.place(layout, cursor);
            cursor.x += advance;
        }
        whole
    }

    fn place(&mut self, layout: Self, offset: Vec2) {
        self.size = self.size.max(offset + layout.size);
        self.parts.extend(
            layout
                .parts
                .into_iter()
                .map(|(rect, part)| (rect.translate(offset), part)),
        );
    }
}

/// `L3 32.0 MiB`
pub(super) fn cache_name(level: &str, cache: &CacheGroup) -> String {
    cache.bytes.map_or(level.to_owned(), |bytes| {
        format!("{level} {}", format::bytes(bytes))
    })
}

fn grouped<Key: Ord, F: Fn(&Cpu) -> Key>(
    cpus: &[Cpu],
    key: F,
) -> impl Iterator<Item = Vec<Cpu>> + use<Key, F> {
    let mut groups = BTreeMap::<Key, Vec<Cpu>>::new();
    for cpu in cpus {
        groups.entry(key(cpu)).or_default().push(*cpu);
    }
    groups.into_values()
}
