//! chili, Forte and ForkUnion. They are built only with `--cfg more_peers`, because ForkUnion needs
//! a C++20 compiler and Forte asks for a newer Rust.

use std::num::NonZero;
use std::thread;

use crate::caller::Caller;
use crate::support::{Batch, Work, run_all};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    Chili,
    /// Looks for a heartbeat at every join, and not at every 64th, which suits long jobs.
    ChiliEveryJoin,
    Forte,
    /// An equal slice for each thread, which its authors recommend for even jobs.
    ForkUnionSlices,
    /// One item at a time, which they recommend for uneven jobs.
    ForkUnionDynamic,
}

impl Peer {
    pub const ALL: [Self; 5] = [
        Self::Chili,
        Self::ChiliEveryJoin,
        Self::Forte,
        Self::ForkUnionSlices,
        Self::ForkUnionDynamic,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chili => "chili join",
            Self::ChiliEveryJoin => "chili, heartbeat every join",
            Self::Forte => "forte join",
            Self::ForkUnionSlices => "forkunion for_slices",
            Self::ForkUnionDynamic => "forkunion for_n_dynamic",
        }
    }

    /// Runs `caller` as one of `threads` threads. The pool lasts no longer than that, because an
    /// idle ForkUnion pool spins, which would slow the other runners.
    pub fn enter(self, threads: usize, caller: impl Caller) {
        match self {
            Self::Chili => with_chili(threads, caller, chili_join),
            Self::ChiliEveryJoin => {
                with_chili(threads, caller, chili_every_join);
            }
            Self::Forte => {
                static POOL: forte::ThreadPool = forte::ThreadPool::new();
                POOL.resize_to(threads - 1);
                POOL.with_worker(|worker| caller(&mut |batch| forte_join(worker, &batch.items)));
                POOL.depopulate();
            }
            Self::ForkUnionSlices => with_fork_union(threads, caller, |pool, items| {
                forkunion::for_slices(pool, items.len(), |prong, count| {
                    run_all(&items[prong.task_index..][..count]);
                });
            }),
            Self::ForkUnionDynamic => with_fork_union(threads, caller, |pool, items| {
                forkunion::for_n_dynamic(pool, items.len(), |prong| items[prong.task_index].run());
            }),
        }
    }
}

/// One scope serves every batch, as in chili's own benchmarks.
fn with_chili(threads: usize, caller: impl Caller, run: fn(&mut chili::Scope<'_>, &[Work])) {
    let pool = chili::ThreadPool::with_config(chili::Config {
        thread_count: NonZero::new(threads),
        ..Default::default()
    });
    let mut scope = pool.scope();
    caller(&mut |batch| run(&mut scope, &batch.items));
}

/// ForkUnion may pin its caller to a CPU, so the caller is a new thread.
fn with_fork_union(
    threads: usize,
    caller: impl Caller,
    run: fn(&mut forkunion::ThreadPool, &[Work]),
) {
    thread::scope(|scope| {
        scope.spawn(move || {
            let topology = forkunion::Topology::new().unwrap();
            let mut pool = forkunion::spawn(&topology, threads);
            caller(&mut |batch: &Batch| run(&mut pool, &batch.items));
        });
    });
}

fn halves(items: &[Work]) -> Option<(&[Work], &[Work])> {
    (items.len() > 1).then(|| items.split_at(items.len() / 2))
}

fn chili_join(scope: &mut chili::Scope<'_>, items: &[Work]) {
    let Some((left, right)) = halves(items) else {
        return run_all(items);
    };
    scope.join(
        |scope| chili_join(scope, left),
        |scope| chili_join(scope, right),
    );
}

fn chili_every_join(scope: &mut chili::Scope<'_>, items: &[Work]) {
    let Some((left, right)) = halves(items) else {
        return run_all(items);
    };
    scope.join_with_heartbeat_every::<1, _, _, _, _>(
        |scope| chili_every_join(scope, left),
        |scope| chili_every_join(scope, right),
    );
}

fn forte_join(worker: &forte::Worker, items: &[Work]) {
    let Some((left, right)) = halves(items) else {
        return run_all(items);
    };
    worker.join(
        |worker| forte_join(worker, left),
        |worker| forte_join(worker, right),
    );
}
