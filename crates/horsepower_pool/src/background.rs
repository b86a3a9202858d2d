//! Slow tasks, such as loading and saving, on low-priority threads of their own.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::{io, thread};

use crate::placer::{Role, ThreadPlacer};
use crate::sync::unpoisoned;
use crate::thread_memory::ThreadMemory;

/// How many tasks can run at once. Threads start only when they are needed. With several, a long
/// task does not block a short one; with a limit, many tasks cannot crowd the machine.
const MAX_BACKGROUND_THREADS: usize = 8;

thread_local! {
    static IS_BACKGROUND: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn is_current_thread() -> bool {
    IS_BACKGROUND.get()
}

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(crate) struct Background {
    queue: Mutex<Queue>,
    task_queued: Condvar,
    all_done: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Task>,
    /// How many tasks are waiting or running.
    unfinished: usize,
    threads: usize,
    closed: bool,
}

impl Background {
    pub(crate) fn spawn(self: &Arc<Self>, task: Task, placer: &Arc<ThreadPlacer>) {
        let mut queue = self.lock();
        queue.waiting.push_back(task);
        queue.unfinished += 1;
        if queue.threads < queue.unfinished.min(MAX_BACKGROUND_THREADS) {
            match self.start_thread(queue.threads, placer) {
                Ok(()) => queue.threads += 1,
                Err(error) => {
                    placer.add_refusal(format!("could not start a background thread: {error}"));
                }
            }
        }
        drop(queue);
        self.task_queued.notify_one();
    }

    /// Returns when no task is left. A task cannot wait for itself, so there it returns at once.
    pub(crate) fn wait(&self) {
        let mut queue = self.lock();
        while queue.unfinished > 0 && !is_current_thread() {
            queue = match queue.threads {
                // The OS refused every thread, and the tasks must not be lost.
                0 if !queue.waiting.is_empty() => self.run_next(queue),
                _ => unpoisoned(self.all_done.wait(queue)),
            };
        }
    }

    /// Lets the threads end once the queue is empty.
    pub(crate) fn close(&self) {
        self.lock().closed = true;
        self.task_queued.notify_all();
    }

    fn start_thread(self: &Arc<Self>, index: usize, placer: &Arc<ThreadPlacer>) -> io::Result<()> {
        let memory = ThreadMemory::detect();
        // Earlier threads may not have allocated yet, so they count again. Tasks make no progress
        // without the first thread, so that one may use the reserve.
        let fits = memory.safe_threads() > index || (index == 0 && memory.fits_one_in_reserve());
        if !fits {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let (background, placer) = (Arc::clone(self), Arc::clone(placer));
        let builder = thread::Builder::new().name(format!("background {index}"));
        builder
            .spawn(move || background.run_thread(&placer))
            .map(drop)
    }

    fn run_thread(&self, placer: &ThreadPlacer) {
        IS_BACKGROUND.set(true);
        placer.place(Role::Background);
        let mut queue = self.lock();
        while !(queue.closed && queue.waiting.is_empty()) {
            queue = if queue.waiting.is_empty() {
                unpoisoned(self.task_queued.wait(queue))
            } else {
                self.run_next(queue)
            };
        }
    }

    fn run_next<'a>(&'a self, mut queue: MutexGuard<'a, Queue>) -> MutexGuard<'a, Queue> {
        let Some(task) = queue.waiting.pop_front() else {
            return queue;
        };
        drop(queue);
        // The panic hook has already reported any panic, and nobody waits for a result.
        drop(panic::catch_unwind(AssertUnwindSafe(task)));
        let mut queue = self.lock();
        queue.unfinished -= 1;
        if queue.unfinished == 0 {
            self.all_done.notify_all();
        }
        queue
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        unpoisoned(self.queue.lock())
    }
}
