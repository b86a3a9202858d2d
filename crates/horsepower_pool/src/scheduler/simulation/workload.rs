//! The frames that the simulation runs.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// One loop of a frame.
#[derive(Clone)]
pub(super) struct Pass {
    pub(super) stage: String,
    /// The caller's own work since the last loop.
    pub(super) serial_ns: u64,
    /// What each item takes on a fast core that has no busy sibling.
    pub(super) item_ns: Vec<u64>,
}

/// Frames of one thread's work, which all have the same loops.
pub(super) struct Workload(pub(super) Vec<Vec<Pass>>);

impl Workload {
    /// Frames of 32 ms, roughly like a herd's. Each item's cost varies by a fifth either way.
    pub(super) fn made_up() -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let passes = [
            ("grid", 1_000_000, 50, 8_000),
            ("herd", 20_000, 400, 9_000),
            ("animate", 20_000, 1_000, 28_000),
        ];
        let frame = |_| {
            let pass = |(stage, serial_ns, items, ns): (&str, u64, usize, u64)| Pass {
                stage: stage.to_owned(),
                serial_ns,
                item_ns: (0..items)
                    .map(|_| rng.random_range(ns * 4 / 5..=ns * 6 / 5))
                    .collect(),
            };
            passes.map(pass).into()
        };
        Self((0..97).map(frame).collect())
    }

    /// A frame with `scale` times one thread's work, as a faster machine has more horses. It
    /// interleaves that many frames, so a part of a loop that was slow in them stays slow.
    pub(super) fn frame(&self, number: usize, scale: usize) -> Vec<Pass> {
        let sources = self.0.iter().cycle().skip(number * scale).take(scale);
        let merge = |(index, pass): (usize, &Pass)| {
            let mut items: Vec<(usize, u64)> = Vec::new();
            for source in sources.clone().map(|frame| &frame[index].item_ns) {
                let positions = (0..source.len()).map(|item| (item << 16) / source.len());
                items.extend(positions.zip(source.iter().copied()));
            }
            items.sort_by_key(|&(position, _)| position);
            Pass {
                item_ns: items.into_iter().map(|(_, ns)| ns).collect(),
                ..pass.clone()
            }
        };
        let first = &self.0[number * scale % self.0.len()];
        first.iter().enumerate().map(merge).collect()
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} frames, such as:", self.0.len())?;
        self.0[self.0.len() / 2].iter().try_for_each(|pass| {
            let (items, ns) = (pass.item_ns.len(), pass.item_ns.iter().sum::<u64>());
            writeln!(f, "  {}: {items} items in {} µs", pass.stage, ns / 1000)
        })
    }
}
