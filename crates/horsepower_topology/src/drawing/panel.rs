//! Draws the CPUs inside one frame, as cells or as symbols.

use super::block::TextBlock;
use super::text;
use crate::cpu_set::CpuSet;
use crate::topology::{Class, Cpu, Topology};

/// Room for the two ranges of an L3's cores and their siblings, such as `120-127,248-255`.
const MIN_LIST_WIDTH: usize = 15;

/// Symbols in a row before it wraps: a round number that fits the drawing.
const SYMBOLS_PER_ROW: usize = 32;

/// The characters that draw a class. Slower classes have lighter lines.
///
/// The whole drawing keeps to code page 437, since a Windows console's font may have no more.
pub(super) struct ClassStyle {
    pub symbol: &'static str,
    /// The left corner, the joint between two cells, and the right corner.
    top: [&'static str; 3],
    bottom: [&'static str; 3],
    across: &'static str,
    down: &'static str,
}

impl ClassStyle {
    #[rustfmt::skip]
    const BY_RANK: [Self; 3] = [
        Self { symbol: "■", top: ["╔", "╦", "╗"], bottom: ["╚", "╩", "╝"], across: "═", down: "║" },
        Self { symbol: "o", top: ["┌", "┬", "┐"], bottom: ["└", "┴", "┘"], across: "─", down: "│" },
        Self { symbol: "·", top: ["┌", "┬", "┐"], bottom: ["└", "┴", "┘"], across: "-", down: ":" },
    ];

    pub fn of(class: &Class) -> &'static Self {
        &Self::BY_RANK[class.rank.min(Self::BY_RANK.len() - 1)]
    }

    /// Joined cells, one for each of `cores`, with its CPUs one above the other.
    fn cells(&self, cores: &[Vec<&Cpu>], digits: usize) -> TextBlock {
        let rule = |[left, joint, right]: [&str; 3]| {
            let spans = vec![self.across.repeat(digits + 2); cores.len()];
            format!("{left}{}{right}", spans.join(joint))
        };
        let mut block = TextBlock::default();
        block.push(rule(self.top));
        for sibling in 0..cores.iter().map(Vec::len).max().unwrap_or(0) {
            let ids = cores
                .iter()
                .map(|core| core.get(sibling).map(|cpu| cpu.id.to_string()));
            let cells = ids.map(|id| format!(" {:>digits$} {}", id.unwrap_or_default(), self.down));
            block.push(format!("{}{}", self.down, String::from_iter(cells)));
        }
        block.push(rule(self.bottom));
        block
    }
}

/// A cell for each core, under the name of its class. Cells that share an L2 are joined.
pub(super) fn cells(machine: &Topology, cpus: &[&Cpu], width: usize) -> TextBlock {
    let digits = machine
        .cpus()
        .last()
        .map_or(1, |cpu| cpu.id.to_string().len());
    let most_joined = (width - 1) / (digits + 3);
    let l2_bytes = |cpu: &Cpu| cpu.l2.map(|l2| machine.l2_groups()[l2].bytes);

    let mut block = TextBlock::default();
    for alike in grouped(cpus, |cpu| (cpu.class, l2_bytes(cpu))) {
        let class = &machine.classes()[alike[0].class];
        block.push(match l2_bytes(alike[0]) {
            Some(bytes @ Some(_)) => format!("{} · {}", class.name, text::cache("L2", bytes)),
            _ => class.name.clone(),
        });
        let mut boxes = Vec::new();
        for cluster in grouped(&alike, |cpu| cpu.l2.ok_or(cpu.core)) {
            let cores = grouped(&cluster, |cpu| cpu.core);
            boxes.extend(
                cores
                    .chunks(most_joined)
                    .map(|cores| ClassStyle::of(class).cells(cores, digits)),
            );
        }
        block.append(TextBlock::flow(boxes, width));
    }
    block
}

/// A symbol for each core, and a list of the CPUs.
pub(super) fn symbols(machine: &Topology, cpus: &[&Cpu]) -> TextBlock {
    let cores = grouped(cpus, |cpu| (cpu.class, cpu.core));
    let symbol = |core: &Vec<&Cpu>| ClassStyle::of(&machine.classes()[core[0].class]).symbol;
    let mut block = TextBlock::default();
    for row in cores.chunks(SYMBOLS_PER_ROW) {
        block.push(Vec::from_iter(row.iter().map(symbol)).join(" "));
    }
    let ids: CpuSet = cpus.iter().map(|cpu| cpu.id).collect();
    block.push(text::cpu_list(&ids, block.width().max(MIN_LIST_WIDTH)));
    block
}

/// `cpus` in groups of equal `key`, lowest key first.
pub(super) fn grouped<'a, K: Ord>(cpus: &[&'a Cpu], key: impl Fn(&Cpu) -> K) -> Vec<Vec<&'a Cpu>> {
    let mut cpus = cpus.to_vec();
    cpus.sort_by_key(|cpu| key(cpu));
    cpus.chunk_by(|a, b| key(a) == key(b))
        .map(<[_]>::to_vec)
        .collect()
}
