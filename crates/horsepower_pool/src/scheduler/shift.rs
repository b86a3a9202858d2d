//! One thread's work on one batch: its own lane first, then the nearest others.

use std::ops::Range;
use std::{mem, ptr};

use horsepower_topology::current_cpu;

use super::batch::{Batch, Kind};
use super::context::{self, Context};
use super::lane::{End, Lane};
use super::pacer::Pacer;
use super::roster::Seat;
use super::tuning::Slowness;
use super::{Scheduler, victim};
use crate::Stage;
use crate::clock::{now_ns, spin_until};

/// Runs jobs of `batch` as `thread` until every lane is empty.
pub(super) fn drain(scheduler: &Scheduler, batch: &Batch<'_>, thread: usize) {
    let _context = Context {
        scheduler: scheduler.address(),
        thread,
        lineage: batch.lineage,
        in_loop: batch.in_loop,
    }
    .enter();
    let seat = scheduler.roster.seat(thread);
    // A loom model must be repeatable, wherever the OS moves it.
    let cpu = current_cpu().filter(|_| !cfg!(loom));
    seat.note_cpu(cpu);

    let mut shift = Shift {
        batch,
        seat,
        slowness: scheduler.tuning.slowness(thread),
        clock_ns: now_ns(),
        total_ns: 0,
        dearest_item_ns: 0.0,
        tally: Tally::default(),
    };
    // Threads share a home lane when they outnumber the CPUs or the items.
    let home = thread % batch.lanes.len();
    shift.empty(&batch.lanes[home], End::Front);
    let cpu_of = |owner| scheduler.roster.seat(owner).cpu();
    while let Some(owner) = victim::nearest(batch.lanes, home, &scheduler.topology, cpu, cpu_of) {
        shift.empty(&batch.lanes[owner], End::Back);
    }
    shift.flush_tally();
    batch
        .outcome
        .add_cost(shift.total_ns, shift.dearest_item_ns);
}

struct Shift<'a> {
    batch: &'a Batch<'a>,
    seat: &'a Seat,
    slowness: Option<Slowness>,
    /// The end of the last job, which serves as the start of the next.
    clock_ns: u64,
    total_ns: u64,
    dearest_item_ns: f32,
    tally: Tally<'a>,
}

/// Consecutive jobs of one stage that are yet to be added to the statistics.
#[derive(Default)]
struct Tally<'a> {
    stage: Option<&'a Stage>,
    jobs: u64,
    steals: u64,
    busy_ns: u64,
}

impl<'a> Shift<'a> {
    fn empty(&mut self, lane: &Lane, end: End) {
        match self.batch.kind {
            Kind::Loop(stage, pace) => {
                let mut pacer = Pacer::new(pace, lane.len());
                while let Some(items) = self.claim(lane, end, |len| pacer.job_items(len)) {
                    let count = items.end - items.start;
                    let ns = self.run_job(stage, items, end);
                    pacer.record(count, ns);
                    if let Some(item_ns) = pace.telling_item_ns(count, ns) {
                        self.dearest_item_ns = self.dearest_item_ns.max(item_ns);
                    }
                }
            }
            Kind::Unlike(stages) => {
                while let Some(item) = self.claim(lane, end, |_| 1) {
                    self.run_job(stages[item.start as usize], item, end);
                }
            }
        }
    }

    /// The next job in `lane`. After a panic there is none, and the lane's items are abandoned.
    fn claim(&self, lane: &Lane, end: End, amount: impl Fn(u32) -> u32) -> Option<Range<u32>> {
        if self.batch.outcome.has_panicked() {
            lane.claim(end, |len| len);
            return None;
        }
        lane.claim(end, amount)
    }

    /// Runs a job and returns its length.
    fn run_job(&mut self, stage: &'a Stage, items: Range<u32>, end: End) -> u64 {
        let started_ns = self.clock_ns;
        let nested_before_ns = context::nested_ns();
        let _profiled = horsepower_profile::job_scope(stage.name());
        self.batch.run(items.start as usize..items.end as usize);
        self.clock_ns = now_ns();

        // A nested batch's jobs are slowed and counted on their own.
        let nested_ns = context::nested_ns() - nested_before_ns;
        let own_ns = |clock_ns: u64| (clock_ns - started_ns).saturating_sub(nested_ns);
        if let Some(slowness) = self.slowness {
            let delay_ns = slowness.delay_ns(own_ns(self.clock_ns), self.seat.next_draw());
            spin_until(self.clock_ns + delay_ns, || false);
            self.clock_ns = now_ns();
        }

        let continues_tally = self.tally.stage.is_some_and(|last| ptr::eq(last, stage));
        if !continues_tally {
            self.flush_tally();
            self.tally.stage = Some(stage);
        }
        self.tally.jobs += 1;
        self.tally.steals += u64::from(end == End::Back);
        self.tally.busy_ns += own_ns(self.clock_ns);
        self.total_ns += self.clock_ns - started_ns;
        self.clock_ns - started_ns
    }

    fn flush_tally(&mut self) {
        let tally = mem::take(&mut self.tally);
        let Some(stage) = tally.stage else { return };
        (self.seat.counters).add_jobs(stage.name(), tally.jobs, tally.steals, tally.busy_ns);
        if !self.batch.in_loop {
            stage.add_wall_ns(tally.busy_ns);
        }
    }
}
