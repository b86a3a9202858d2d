//! The public [`Pool`] type and the calls that give it work.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use horsepower_topology::Topology;

use crate::background::Background;
use crate::items::{self, Items};
use crate::placer::{Role, ThreadPlacer};
use crate::scheduler::Scheduler;
use crate::scope::{self, Scope};
use crate::sync::{Mutex, unpoisoned};
use crate::workers::Workers;
use crate::{Settings, SettingsError, Stage, ThreadStats};

/// Threads that run batches of jobs together with the thread that submits them.
///
/// Every call takes `&self` and may come from any thread, from several at once, or from inside a
/// job. Dropping the pool finishes its background tasks and ends its threads.
pub struct Pool {
    scheduler: Arc<Scheduler>,
    placer: Arc<ThreadPlacer>,
    background: Arc<Background>,
    workers: Mutex<Workers>,
}

impl Pool {
    /// Starts `settings.threads - 1` workers on the machine that `topology` describes.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits, or if the threads cannot all be started. A placement
    /// that the OS refuses is not an error: see [`refusals`](Self::refusals).
    pub fn new(topology: Topology, settings: Settings) -> Result<Self, SettingsError> {
        settings.validate()?;
        let topology = Arc::new(topology);
        let scheduler = Arc::new(Scheduler::new(Arc::clone(&topology)));
        let placer = Arc::new(ThreadPlacer::new(topology));
        let workers = Workers::new(Arc::clone(&scheduler), Arc::clone(&placer), settings)?;
        Ok(Self {
            scheduler,
            placer,
            background: Arc::default(),
            workers: Mutex::new(workers),
        })
    }

    /// Changes the settings, also while batches run. No item is lost or repeated. A thread finishes
    /// the batch that it is in; every later batch runs under the new settings.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new). The pool then keeps its old settings and goes on working.
    pub fn apply(&self, settings: Settings) -> Result<(), SettingsError> {
        settings.validate()?;
        let mut workers = unpoisoned(self.workers.lock());
        if *workers.settings() != settings {
            workers.apply(settings)?;
        }
        Ok(())
    }

    /// The settings last applied.
    pub fn settings(&self) -> Settings {
        unpoisoned(self.workers.lock()).settings().clone()
    }

    /// The machine that the pool was made for.
    pub fn topology(&self) -> &Topology {
        self.scheduler.topology()
    }

    /// The number of threads that run jobs, the caller included.
    pub fn threads(&self) -> usize {
        self.scheduler.threads()
    }

    /// One sentence for each placement or background thread that the OS has refused under the
    /// current settings. The pool works without them.
    pub fn refusals(&self) -> Vec<String> {
        self.placer.refusals()
    }

    /// Places the calling thread as the main thread. Call it every frame: it makes a system call
    /// only after the settings have changed.
    ///
    /// The main thread is job thread 0 as well, so two settings apply to it:
    ///
    /// | `placement` | `critical_placement` | It runs on |
    /// |---|---|---|
    /// | `Float` | any | the critical placement's main set |
    /// | any other | `Auto` | the CPUs of job thread 0, so that a comparison covers every job |
    /// | any other | any other | the critical placement's main set |
    ///
    /// On Linux, threads that it starts afterwards inherit its CPUs; the pool's own do not.
    pub fn place_main_thread(&self) {
        self.placer.place(Role::Main);
    }

    /// As [`place_main_thread`](Self::place_main_thread), for the render thread, which follows the
    /// critical placement alone. A thread that calls both is placed as the main thread.
    ///
    /// No CPU is set aside for it. On Windows it gets a higher priority than the job threads, so
    /// that it does not wait for one.
    pub fn place_render_thread(&self) {
        self.placer.place(Role::Render);
    }

    /// Calls `body` on disjoint ranges that together cover `0..count`, and returns when all are
    /// done. It allocates nothing.
    ///
    /// The boundaries of the ranges depend on timing, so a result must not depend on them.
    ///
    /// # Panics
    ///
    /// A job's panic resumes here, once the running jobs have ended. Jobs not yet begun are skipped.
    pub fn for_each(&self, stage: &Stage, count: usize, body: impl Fn(Range<usize>) + Sync) {
        self.scheduler.run_loop(stage, count, &body);
    }

    /// As [`for_each`](Self::for_each), over `data`: `body` gets the index of a part's first item,
    /// and the part.
    ///
    /// # Panics
    ///
    /// Also if the members of a tuple differ in length.
    #[expect(
        unsafe_code,
        reason = "rests on the scheduler's exactly-once guarantee"
    )]
    pub fn for_each_mut<Data: Items>(
        &self,
        stage: &Stage,
        data: Data,
        body: impl Fn(usize, Data::Part) + Sync,
    ) {
        // SAFETY: `for_each` hands out each index below `count` once.
        let (count, body) = unsafe { items::over_ranges(data, body) };
        self.for_each(stage, count, body);
    }

    /// Runs several different jobs as one batch. They start once `fill`, which spawns them, has
    /// returned.
    ///
    /// Jobs may borrow, and may start loops and scopes of their own. They must not wait for each
    /// other, because one thread may have to run them all. After the first call, it allocates only
    /// for more jobs than before, or for a job that captures more than twelve words.
    ///
    /// ```
    /// # use horsepower_pool::{Pool, Settings, Stage};
    /// # let pool = Pool::new(horsepower_topology::Topology::detect(), Settings::with_threads(2))?;
    /// static SORT: Stage = Stage::new("sort");
    /// static MIX: Stage = Stage::new("mix");
    ///
    /// let (mut depths, mut samples) = ([3, 1, 2], [0.5_f32; 256]);
    /// pool.scope(|scope| {
    ///     scope.spawn(&SORT, || depths.sort_unstable());
    ///     scope.spawn(&MIX, || samples.fill(0.0));
    /// });
    /// assert_eq!(depths, [1, 2, 3]);
    /// # Ok::<(), horsepower_pool::SettingsError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// As [`for_each`](Self::for_each).
    pub fn scope<'env, R>(&self, fill: impl FnOnce(&mut Scope<'env>) -> R) -> R {
        scope::run(&self.scheduler, fill)
    }

    /// Runs `task` on a low-priority thread that runs no jobs, so it never holds up a batch.
    ///
    /// Tasks start in order, and up to eight run at once. No background thread exists before the
    /// first call. A panic ends only its own task. A loop or scope inside a task runs on the task's
    /// thread alone, and is left out of the statistics.
    pub fn spawn_background(&self, task: impl FnOnce() + Send + 'static) {
        self.background.spawn(Box::new(task), &self.placer);
    }

    /// Blocks until no background task is left. Inside such a task it returns at once.
    pub fn wait_for_background(&self) {
        self.background.wait();
    }

    /// Replaces the contents of `stats` with each thread's totals, in order of index. It allocates
    /// only if `stats` must grow. A thread's jobs are counted when it leaves their batch.
    pub fn thread_stats(&self, stats: &mut Vec<ThreadStats>) {
        stats.clear();
        stats.extend(self.scheduler.thread_stats());
    }

    /// The total wall time during which a loop of two or more items was running. More threads can
    /// shorten this time; the rest of a frame is serial. Scope jobs cannot be split, so only the
    /// loops inside them count.
    pub fn parallel_time(&self) -> Duration {
        self.scheduler.parallel_time()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.background.wait();
        self.background.close();
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("settings", &self.settings())
            .finish_non_exhaustive()
    }
}
