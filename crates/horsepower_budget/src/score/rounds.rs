//! The rounds that a search has measured, and which of them make its score.

use std::time::Duration;

use super::{disturbance::CpuReading, fit::Line};

/// Up to three trials around the best guess.
#[derive(Clone, Debug)]
pub(super) struct Round {
    pub line: Line,
    /// The frames at its middle count.
    pub centre_times: Vec<Duration>,
    pub cpus: CpuReading,
    pub has_stalled: bool,
}

impl Round {
    fn is_disturbed(&self) -> bool {
        self.has_stalled || self.cpus.is_disturbed()
    }
}

/// In the order measured.
#[derive(Debug)]
pub(super) struct Rounds {
    all: Vec<Round>,
    planned: usize,
}

impl Rounds {
    pub fn new(planned: usize) -> Self {
        Self {
            all: Vec::new(),
            planned,
        }
    }

    pub fn push(&mut self, round: Round) {
        self.all.push(round);
    }

    /// Disturbed ones included.
    pub fn measured(&self) -> usize {
        self.all.len()
    }

    /// The planned rounds that have not been measured even once.
    pub fn still_planned(&self) -> usize {
        self.planned.saturating_sub(self.all.len())
    }

    pub fn has_enough_undisturbed(&self) -> bool {
        self.undisturbed() >= self.planned
    }

    /// Every undisturbed round and, if those are fewer than planned, the least disturbed others.
    pub fn kept(&self) -> Vec<&Round> {
        let mut kept: Vec<_> = self.all.iter().enumerate().collect();
        let rank = |round: &Round| {
            f64::from(round.is_disturbed()) + round.cpus.interference.unwrap_or_default()
        };
        kept.sort_by(|(_, a), (_, b)| rank(a).total_cmp(&rank(b)));
        kept.truncate(self.undisturbed().max(self.planned));
        kept.sort_by_key(|&(index, _)| index);
        kept.into_iter().map(|(_, round)| round).collect()
    }

    /// The best guide to the next round's count: the undisturbed rounds or, with none, the latest.
    pub fn guiding(&self) -> Vec<&Round> {
        let undisturbed: Vec<_> = self.all.iter().filter(|it| !it.is_disturbed()).collect();
        if undisturbed.is_empty() {
            self.all.last().into_iter().collect()
        } else {
            undisturbed
        }
    }

    /// For when the middle count has become one that those frames say nothing about.
    pub fn forget_centre_times(&mut self) {
        for round in &mut self.all {
            round.centre_times.clear();
        }
    }

    fn undisturbed(&self) -> usize {
        self.all.iter().filter(|it| !it.is_disturbed()).count()
    }
}
