//! Each library's ways of running a batch.

use std::{slice, thread};

use bevy_tasks::{TaskPool, TaskPoolBuilder};
use horsepower_pool::{Pool, Settings, SlowWorker};
use horsepower_topology::Topology;
use rayon::prelude::*;

use crate::caller::Caller;
#[cfg(more_peers)]
use crate::more_peers::Peer;
use crate::support::{Batch, SLOWDOWN, Work, run_all};

/// A runner that takes separate jobs gets a batch as this many.
pub const JOBS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Serial,
    PoolLoop,
    PoolScope,
    /// The caller is outside the pool and waits for it, which is rayon's default.
    RayonIter,
    RayonScope,
    /// The caller runs on one of rayon's own threads, through `install`.
    RayonIterInside,
    RayonScopeInside,
    /// The caller joins the pool through `use_current_thread`, as a game's main thread can.
    RayonIterCurrent,
    RayonScopeCurrent,
    /// The caller runs tasks too, so the pool gets one thread fewer.
    BevyScope,
    /// A full pool beside the caller: one thread more than the others have.
    BevyScopeExtraThread,
    #[cfg(more_peers)]
    More(Peer),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::PoolLoop => "horsepower loop",
            Self::PoolScope => "horsepower scope",
            Self::RayonIter => "rayon par_iter",
            Self::RayonScope => "rayon scope",
            Self::RayonIterInside => "rayon par_iter, inside",
            Self::RayonScopeInside => "rayon scope, inside",
            Self::RayonIterCurrent => "rayon par_iter, current",
            Self::RayonScopeCurrent => "rayon scope, current",
            Self::BevyScope => "bevy_tasks scope",
            Self::BevyScopeExtraThread => "bevy_tasks, +1 thread",
            #[cfg(more_peers)]
            Self::More(peer) => peer.name(),
        }
    }

    /// The kinds that `--cfg more_peers` adds.
    pub fn more() -> Vec<Self> {
        #[cfg(more_peers)]
        return Peer::ALL.map(Self::More).into();
        #[cfg(not(more_peers))]
        Vec::new()
    }

    pub fn is_peer(self) -> bool {
        !matches!(self, Self::Serial | Self::PoolLoop | Self::PoolScope)
    }
}

pub struct Runner {
    pub kind: Kind,
    threads: Threads,
}

enum Threads {
    None,
    Horsepower(Pool),
    Rayon(rayon::ThreadPool),
    /// Holds the settings only: [`Runner::enter`] builds the pool.
    RayonCurrent {
        threads: usize,
        factor: f32,
    },
    Bevy(TaskPool),
    #[cfg(more_peers)]
    More(Peer, usize),
}

impl Runner {
    pub fn new(kind: Kind, threads: usize) -> Self {
        Self::with_slow_thread(kind, threads, 1.0)
    }

    /// One worker is `factor` times slower. For bevy_tasks every worker is, so use two threads.
    pub fn with_slow_thread(kind: Kind, threads: usize, factor: f32) -> Self {
        let slow_down = move || SLOWDOWN.set(f64::from(factor));
        let bevy = |workers| {
            let builder = TaskPoolBuilder::new().num_threads(workers);
            Threads::Bevy(builder.on_thread_spawn(slow_down).build())
        };
        let threads = match kind {
            Kind::Serial => Threads::None,
            Kind::PoolLoop | Kind::PoolScope => {
                let settings = Settings {
                    slow_worker: (factor > 1.0).then_some(SlowWorker { index: 1, factor }),
                    ..Settings::with_threads(threads)
                };
                Threads::Horsepower(Pool::new(Topology::detect(), settings).unwrap())
            }
            Kind::RayonIter | Kind::RayonScope | Kind::RayonIterInside | Kind::RayonScopeInside => {
                Threads::Rayon(rayon_builder(threads, factor).build().unwrap())
            }
            Kind::RayonIterCurrent | Kind::RayonScopeCurrent => {
                Threads::RayonCurrent { threads, factor }
            }
            Kind::BevyScope => bevy(threads - 1),
            Kind::BevyScopeExtraThread => bevy(threads),
            #[cfg(more_peers)]
            Kind::More(peer) => Threads::More(peer, threads),
        };
        Self { kind, threads }
    }

    /// Runs `caller` on the thread that this kind of runner is called from.
    pub fn enter(&self, caller: impl Caller) {
        #[cfg(more_peers)]
        if let Threads::More(peer, threads) = self.threads {
            return peer.enter(threads, caller);
        }
        let caller = || caller(&mut |batch| self.run(batch));
        match (&self.threads, self.kind) {
            (Threads::Rayon(pool), Kind::RayonIterInside | Kind::RayonScopeInside) => {
                pool.install(caller);
            }
            // A thread can never leave a pool that it has joined. If the main thread joined, the
            // other rayon runners would no longer be called from outside, so a new thread does.
            (&Threads::RayonCurrent { threads, factor }, _) => thread::scope(|scope| {
                scope.spawn(move || {
                    let builder = rayon_builder(threads, factor).use_current_thread();
                    let _pool = builder.build().unwrap();
                    caller();
                });
            }),
            _ => caller(),
        }
    }

    fn run(&self, Batch { stage, items }: &Batch) {
        match (&self.threads, self.kind) {
            (Threads::None, _) => run_all(items),
            (Threads::Horsepower(pool), Kind::PoolLoop) => {
                pool.for_each_mut(stage, items, |_, part| run_all(part));
            }
            (Threads::Horsepower(pool), _) => pool.scope(|scope| {
                jobs(items).for_each(|job| scope.spawn(stage, || run_all(job)));
            }),
            (Threads::Rayon(pool), Kind::RayonIter | Kind::RayonIterInside) => {
                pool.install(|| items.par_iter().for_each(|work| work.run()));
            }
            (Threads::Rayon(pool), _) => pool.scope(|scope| {
                jobs(items).for_each(|job| scope.spawn(|_| run_all(job)));
            }),
            (Threads::RayonCurrent { .. }, Kind::RayonIterCurrent) => {
                items.par_iter().for_each(|work| work.run());
            }
            (Threads::RayonCurrent { .. }, _) => rayon::scope(|scope| {
                jobs(items).for_each(|job| scope.spawn(|_| run_all(job)));
            }),
            (Threads::Bevy(pool), _) => {
                pool.scope(|scope| jobs(items).for_each(|job| scope.spawn(async { run_all(job) })));
            }
            #[cfg(more_peers)]
            (Threads::More(..), _) => unreachable!("they run their own batches"),
        }
    }
}

/// Thread 1 of the pool is `factor` times slower.
fn rayon_builder(threads: usize, factor: f32) -> rayon::ThreadPoolBuilder {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.start_handler(move |index| {
        if index == 1 {
            SLOWDOWN.set(f64::from(factor));
        }
    })
}

fn jobs(items: &[Work]) -> slice::Chunks<'_, Work> {
    items.chunks(items.len().div_ceil(JOBS))
}
