//! Draws a machine as text for a terminal.

mod block;
mod panel;
mod text;

use std::collections::BTreeSet;
use std::fmt;

use self::block::{FRAME_WIDTH, TextBlock};
use self::panel::{ClassStyle, grouped};
use self::text::{counted, cpu_list};
use crate::placement::CriticalPlacement;
use crate::topology::{Cpu, Topology};

/// The width that every terminal has.
const WIDTH: usize = 80;

/// The tallest map that, with the text round it, fits a full-screen terminal.
const MAX_MAP_LINES: usize = 40;

/// How much the map shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// A frame for each L3, and in it a cell for each core with its CPUs' numbers.
    Cores,
    /// A frame for each L3, and in it a symbol for each core.
    Caches,
    /// A frame for each NUMA node. Some hypervisors give every CPU an L3 of its own.
    Nodes,
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let map = [Detail::Cores, Detail::Caches]
            .into_iter()
            .map(|detail| map(self, detail))
            .find(|map| map.lines.len() <= MAX_MAP_LINES)
            .unwrap_or_else(|| map(self, Detail::Nodes));
        let parts = [heading(self), map, classes(self), threads(self)];
        f.write_str(&parts.map(|part| part.lines.join("\n")).join("\n\n"))
    }
}

fn heading(machine: &Topology) -> TextBlock {
    let mut block = TextBlock::default();
    block
        .lines
        .extend(machine.cpu_name().map(|name| format!("{name:.WIDTH$}")));
    let mut counts = vec![
        counted(machine.physical_cores(), "core"),
        counted(machine.logical_cpus(), "logical CPU"),
    ];
    let groups = [
        (machine.l3_groups().len(), "L3 cache"),
        (machine.numa_nodes().len(), "NUMA node"),
    ];
    let several = groups.into_iter().filter(|&(count, _)| count > 1);
    counts.extend(several.map(|(count, noun)| counted(count, noun)));
    block.push(counts.join(" · "));
    block
}

fn map(machine: &Topology, detail: Detail) -> TextBlock {
    let inside = |cpus: &[&Cpu]| match detail {
        Detail::Cores => panel::cells(machine, cpus, WIDTH - FRAME_WIDTH),
        Detail::Caches | Detail::Nodes => panel::symbols(machine, cpus),
    };
    // CPUs with no L3 come last.
    let frame_of = |cpu: &Cpu| (detail != Detail::Nodes).then_some((cpu.l3.is_none(), cpu.l3));
    let mut panels = Vec::new();
    for cpus in grouped(&Vec::from_iter(machine.cpus()), |cpu| {
        (cpu.node, frame_of(cpu))
    }) {
        panels.push((cpus[0].node, title(machine, &cpus), inside(&cpus)));
    }

    // Frames of one width line up in columns.
    let widths = panels
        .iter()
        .map(|(_, title, inside)| TextBlock::title_width(title).max(inside.width()));
    let width = widths.max().unwrap_or(0);
    let mut panels = panels.into_iter().peekable();
    let mut map = TextBlock::default();
    for (index, node) in machine.numa_nodes().iter().enumerate() {
        if machine.numa_nodes().len() > 1 {
            map.push(format!("NUMA node {}", node.id));
        }
        let in_node = std::iter::from_fn(|| panels.next_if(|&(node, ..)| node == index));
        let frames = in_node.map(|(_, title, inside)| inside.framed(&title, width));
        map.append(TextBlock::flow(frames, WIDTH));
    }
    if detail == Detail::Cores {
        map.push("A cell is a core and lists its logical CPUs. Joined cells share an L2.");
    }
    map
}

/// Names the L3 caches of `cpus`.
fn title(machine: &Topology, cpus: &[&Cpu]) -> String {
    let caches: BTreeSet<usize> = cpus.iter().filter_map(|cpu| cpu.l3).collect();
    let mut sizes = caches.iter().map(|&l3| machine.l3_groups()[l3].bytes);
    let Some(first_size) = sizes.next() else {
        let title = if machine.l3_groups().is_empty() {
            "Cores"
        } else {
            "No L3"
        };
        return title.to_owned();
    };
    let cache = text::cache(
        "L3",
        first_size.filter(|_| sizes.all(|size| size == first_size)),
    );
    match caches.len() {
        1 => cache,
        count => format!("{count} x {cache}"),
    }
}

fn classes(machine: &Topology) -> TextBlock {
    let lines = machine.classes().iter().map(|class| {
        let (symbol, cores) = (ClassStyle::of(class).symbol, counted(class.cores, "core"));
        let label = format!("{symbol} {:14}{cores:11}", class.name);
        let cpus = cpu_list(&class.cpus, WIDTH - label.chars().count() - "CPUs ".len());
        format!("{label}CPUs {cpus}")
    });
    TextBlock {
        lines: lines.collect(),
    }
}

/// The thread count and the CPUs that the default settings give.
fn threads(machine: &Topology) -> TextBlock {
    let mut block = TextBlock::default();
    let reason = if machine.quota_cpus.is_some() {
        ", held to a cgroup quota"
    } else {
        ""
    };
    block.push(format!(
        "Job threads     {}{reason}",
        machine.default_threads()
    ));
    let critical = machine.critical_cpus(CriticalPlacement::Auto);
    for (label, cpus) in [
        ("Main thread     CPUs ", critical.main),
        ("Render thread   CPUs ", critical.render),
    ] {
        block.push(format!("{label}{}", cpu_list(&cpus, WIDTH - label.len())));
    }
    block
}
