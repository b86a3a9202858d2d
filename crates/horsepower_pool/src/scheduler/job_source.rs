//! Decides which job one thread runs next: from its own range first, then from the nearest others.
//!
//! It reads no clock and runs nothing, so the simulation drives the same code as the pool does.

use std::ops::Range;

use horsepower_topology::CpuId;

use super::cost::Cost;
use super::job_size::{JobSizer, JobTiming};
use super::split::Split;
use super::victim::ThreadLocations;
use super::work_range::End;

pub(super) struct Job {
    pub(super) items: Range<u32>,
    pub(super) is_stolen: bool,
}

/// The jobs of one batch, as one thread claims them.
pub(super) struct JobSource<'a> {
    split: Split<'a>,
    /// `None` makes each item a job.
    timing: Option<JobTiming>,
    locations: &'a ThreadLocations,
    thread: usize,
    cpu: Option<CpuId>,
    /// `None` once the range is empty.
    range: Option<usize>,
    end: End,
    sizer: Option<JobSizer>,
    cost: Cost,
}

impl<'a> JobSource<'a> {
    pub(super) fn new(
        split: Split<'a>,
        timing: Option<JobTiming>,
        locations: &'a ThreadLocations,
        thread: usize,
        cpu: Option<CpuId>,
    ) -> Self {
        let mut source = Self {
            split,
            timing,
            locations,
            thread,
            cpu,
            range: None,
            end: End::Front,
            sizer: None,
            cost: Cost::default(),
        };
        // Threads share a range when they outnumber the ranges.
        source.start_on(thread % split.ranges(), End::Front);
        source
    }

    /// Claims a job. `None` once every range is empty.
    #[inline]
    pub(super) fn claim(&mut self) -> Option<Job> {
        loop {
            let Some(range) = self.range else {
                let victim = (self.locations).nearest_victim(&self.split, self.thread, self.cpu)?;
                self.start_on(victim, End::Back);
                continue;
            };
            let amount = |len| self.sizer.as_ref().map_or(1, |sizer| sizer.job_items(len));
            match self.split.claim(range, self.end, amount) {
                Some((items, were_last)) => {
                    self.range = (!were_last).then_some(range);
                    let is_stolen = self.end == End::Back;
                    return Some(Job { items, is_stolen });
                }
                None => self.range = None,
            }
        }
    }

    /// Takes note of how long the last job took, which sizes the next.
    pub(super) fn record(&mut self, job: &Job, ns: u64) {
        let items = job.items.end - job.items.start;
        if let Some(sizer) = &mut self.sizer {
            sizer.record(items, ns);
        }
        let item_ns = (self.timing).and_then(|timing| timing.reliable_item_ns(items, ns));
        self.cost = self.cost.and(Cost {
            total_ns: ns,
            max_item_ns: item_ns.unwrap_or(0.0),
        });
    }

    /// The cost of the jobs so far.
    pub(super) fn cost(&self) -> Cost {
        self.cost
    }

    fn start_on(&mut self, range: usize, end: End) {
        (self.range, self.end) = (Some(range), end);
        self.sizer = (self.timing).map(|timing| JobSizer::new(timing, self.split.len(range)));
    }
}
