//! Starts and stops the worker threads.

use std::io;
use std::sync::{Arc, OnceLock};

use crossbeam_utils::sync::WaitGroup;

use crate::placer::{Role, ThreadPlacer};
use crate::scheduler::Scheduler;
use crate::settings::{Settings, SettingsError};
use crate::sync::thread;
use crate::thread_memory::ThreadMemory;

/// A pool's worker threads, and the settings that they run under.
pub(crate) struct Workers {
    scheduler: Arc<Scheduler>,
    placer: Arc<ThreadPlacer>,
    settings: Settings,
    /// Threads 1 and up. Shrinking the pool parks them; they end when this is dropped.
    handles: Vec<thread::JoinHandle<()>>,
}

/// Holds new workers back until it is known whether all of them could be started.
#[derive(Clone, Default)]
struct Startup {
    /// Whether the new workers stay. Otherwise they end without having run a job.
    succeeded: Arc<OnceLock<bool>>,
    /// Each worker drops its copy once it has moved to its CPUs.
    placed: WaitGroup,
}

impl Workers {
    pub(crate) fn new(
        scheduler: Arc<Scheduler>,
        placer: Arc<ThreadPlacer>,
        settings: Settings,
    ) -> Result<Self, SettingsError> {
        let mut workers = Self {
            scheduler,
            placer,
            settings: Settings::with_threads(1),
            handles: Vec::new(),
        };
        workers.apply(settings)?;
        Ok(workers)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Puts valid `settings` in force. If their threads cannot all be started, nothing changes.
    pub(crate) fn apply(&mut self, settings: Settings) -> Result<(), SettingsError> {
        let (old_workers, startup) = (self.handles.len(), Startup::default());
        if let Err(reason) = self.grow(settings.threads, &startup) {
            startup.succeeded.get_or_init(|| false);
            self.join_from(old_workers);
            let threads = settings.threads;
            return Err(SettingsError::ThreadStart { threads, reason });
        }
        self.placer.reset(&settings);
        self.scheduler.configure(&settings, self.started_threads());
        self.settings = settings;
        startup.succeeded.get_or_init(|| true);
        // Wait, so that any refused placement is known and start-up slows no later frame.
        wait(startup.placed);
        Ok(())
    }

    /// The calling thread counts as one.
    fn started_threads(&self) -> usize {
        self.handles.len() + 1
    }

    /// Starts workers until there are `threads` threads, or says why it cannot.
    ///
    /// The cost of a thread is known only once it runs. So each round starts as many as are sure
    /// to fit, and then looks at the memory again. Without a tight limit, one round starts all.
    fn grow(&mut self, threads: usize, startup: &Startup) -> Result<(), String> {
        while self.started_threads() < threads {
            let (memory, missing) = (ThreadMemory::detect(), threads - self.started_threads());
            if memory.safe_threads() == 0 || memory.max_threads() < missing {
                return Err("there is not enough memory for them; use fewer threads".to_owned());
            }
            let allocated = WaitGroup::new();
            for _ in 0..missing.min(memory.safe_threads()) {
                let index = self.started_threads();
                let spawned = self.spawn(index, allocated.clone(), startup.clone());
                let refused = |error| format!("the system allowed only {index}: {error}");
                self.handles.push(spawned.map_err(refused)?);
            }
            wait(allocated);
        }
        Ok(())
    }

    fn spawn(
        &self,
        index: usize,
        allocated: WaitGroup,
        Startup { succeeded, placed }: Startup,
    ) -> io::Result<thread::JoinHandle<()>> {
        let (scheduler, placer) = (Arc::clone(&self.scheduler), Arc::clone(&self.placer));
        scheduler.add_worker(index);
        let builder = thread::Builder::new().name(format!("worker {index}"));
        builder.spawn(move || {
            horsepower_profile::register_thread();
            drop(allocated);
            if cfg!(loom) || *succeeded.wait() {
                let place = || placer.place(Role::Worker(index));
                place();
                drop(placed);
                scheduler.run_worker(index, place);
            }
        })
    }

    fn join_from(&mut self, first: usize) {
        for handle in self.handles.drain(first..) {
            // A job's panic goes to its caller, so a worker has none to pass on.
            drop(handle.join());
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.scheduler.shut_down(self.started_threads());
        self.join_from(0);
    }
}

/// Does nothing in a loom model, whose threads may block only on loom's own primitives.
fn wait(group: WaitGroup) {
    if !cfg!(loom) {
        group.wait();
    }
}
