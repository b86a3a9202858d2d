//! The score at each thread count.

mod chart;
mod html;
mod notes;

use std::{collections::BTreeSet, iter};

use horsepower_topology::{FillStage, Topology};
use serde::{Serialize, Serializer};

use crate::{
    Machine, RunResult,
    format::FORMAT,
    text::{percent, with_commas},
};

/// A machine with up to this many threads is scored at every count.
const EVERY_COUNT_UP_TO: usize = 8;

/// Scores at several thread counts. It displays as a chart for the terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    machine: Machine,
    stages: Vec<FillStage>,
    /// By thread count.
    results: Vec<RunResult>,
}

/// One thread count's score, and its speed-up over the lowest thread count that has a score.
///
/// Only scores that the CPU limited have a speed-up, or serve as the baseline for one.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Point<'a> {
    /// The thread count.
    pub threads: usize,
    /// Its score, if it has one.
    pub horses: Option<u32>,
    /// The score divided by the first one.
    pub speedup: Option<f64>,
    /// The speed-up divided by the ratio of the thread counts.
    pub efficiency: Option<f64>,
    /// The whole result.
    pub result: &'a RunResult,
}

/// A label at the thread count where a slower kind of CPU comes into use.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Annotation<'a> {
    /// The first thread count that uses one.
    pub threads: usize,
    /// Such as `SMT siblings`.
    pub name: &'a str,
}

impl Sweep {
    /// The thread counts worth scoring: all on a small machine; on a large one the powers of two,
    /// and the middle and end of each kind of CPU, which is where the curve bends.
    pub fn thread_counts(topology: &Topology) -> Vec<usize> {
        let max = topology.default_threads();
        if max <= EVERY_COUNT_UP_TO {
            return (1..=max).collect();
        }
        let doublings = iter::successors(Some(1), |threads| Some(threads * 2));
        let mut counts: BTreeSet<usize> = doublings.take_while(|&threads| threads < max).collect();
        for stage in topology.fill_stages() {
            counts.extend([
                stage.first_threads.midpoint(stage.last_threads),
                stage.last_threads,
            ]);
        }
        counts.insert(max);
        counts.range(..=max).copied().collect()
    }

    /// A sweep of `topology` with no scores yet.
    pub fn new(topology: &Topology) -> Self {
        Self {
            machine: Machine::of(topology),
            stages: topology.fill_stages(),
            results: Vec::new(),
        }
    }

    /// Adds the result for one thread count, in any order.
    pub fn push(&mut self, result: RunResult) {
        let index = self
            .results
            .partition_point(|known| known.setup.threads <= result.setup.threads);
        self.results.insert(index, result);
    }

    /// The machine that is being scored.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The results so far, by thread count.
    pub fn results(&self) -> &[RunResult] {
        &self.results
    }

    /// The program's exit status: 0 if that of any thread count's result is 0, else 1.
    pub fn exit_status(&self) -> u8 {
        let statuses = self
            .results
            .iter()
            .map(|result| result.outcome.exit_status());
        statuses.min().unwrap_or(1)
    }

    /// A report with plots, in one file that loads nothing else.
    pub fn to_html(&self) -> String {
        crate::html::page("Horsepower: horses by thread count", html::HtmlReport(self))
    }

    /// The threads and score that speed-ups are measured from.
    fn baseline(&self) -> Option<(usize, u32)> {
        let scored = |result: &RunResult| {
            let score = result.cpu_limited_score().filter(|&score| score > 0)?;
            Some((result.setup.threads, score))
        };
        self.results.iter().find_map(scored)
    }

    /// A point for each result, by thread count.
    pub fn points(&self) -> Vec<Point<'_>> {
        let baseline = self.baseline();
        let point = |result| {
            let (horses, threads) = (RunResult::score(result), result.setup.threads);
            let ratios = RunResult::cpu_limited_score(result).zip(baseline).map(
                |(horses, (base_threads, base_horses))| {
                    let speedup = f64::from(horses) / f64::from(base_horses);
                    (speedup, speedup * base_threads as f64 / threads as f64)
                },
            );
            let (speedup, efficiency) = ratios.unzip();
            Point {
                threads,
                horses,
                speedup,
                efficiency,
                result,
            }
        };
        self.results.iter().map(point).collect()
    }

    /// The marks that the scored thread counts reach, in order.
    pub fn marks(&self) -> Vec<Annotation<'_>> {
        let max = self.results.last().map_or(0, |result| result.setup.threads);
        let stages = self.stages.iter().skip(1);
        stages
            .map(|stage| Annotation {
                threads: stage.first_threads,
                name: &stage.name,
            })
            .chain([Annotation {
                threads: self.machine.logical_cpus + 1,
                name: "more threads than CPUs",
            }])
            .filter(|mark| mark.threads <= max)
            .collect()
    }
}

impl Point<'_> {
    const HEADER: [&'static str; 5] = ["Threads", "Horses", "Speed-up", "Efficiency", "Outcome"];

    fn cells(&self) -> [String; 5] {
        [
            self.threads.to_string(),
            self.horses.map(with_commas).unwrap_or_default(),
            self.speedup
                .map(|speedup| format!("{speedup:.2}x"))
                .unwrap_or_default(),
            self.efficiency.map(percent).unwrap_or_default(),
            self.result.outcome.to_string(),
        ]
    }
}

impl Serialize for Sweep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            format: u64,
            machine: &'a Machine,
            baseline_threads: Option<usize>,
            marks: Vec<Annotation<'a>>,
            points: Vec<Point<'a>>,
        }
        Report {
            format: FORMAT,
            machine: &self.machine,
            baseline_threads: self.baseline().map(|(threads, _)| threads),
            marks: self.marks(),
            points: self.points(),
        }
        .serialize(serializer)
    }
}
