//! Gives each thread its span buffer, and registers the buffer with every recorder.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use crate::ENABLED;
use crate::lock::lock;
use crate::ring::{RawSpan, Ring, RingWriter};

/// A recorder that has stopped collecting holds the buffers of at most this many ended threads.
const MAX_UNCOLLECTED_ENDED_THREADS: usize = 256;

/// A thread's number and name, which a trace keeps after the thread has ended.
#[derive(Debug)]
pub(crate) struct ThreadLabel {
    /// Counts from 1 and is never reused.
    pub(crate) id: u64,
    pub(crate) name: String,
}

impl ThreadLabel {
    /// Puts `main` first, and `worker 2` before `worker 10`.
    pub(crate) fn sort_key(&self) -> (bool, &str, usize, &str, u64) {
        let name = self.name.as_str();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        (name != "main", stem, name.len(), name, self.id)
    }
}

pub(crate) struct ThreadBuffer {
    pub(crate) label: Arc<ThreadLabel>,
    pub(crate) ring: Arc<Ring>,
    ended: AtomicBool,
}

impl ThreadBuffer {
    pub(crate) fn has_ended(&self) -> bool {
        // Acquire: a read of the ring after this sees the thread's last span.
        self.ended.load(Ordering::Acquire)
    }
}

/// One recorder's read position in one thread's buffer.
pub(crate) struct Cursor {
    pub(crate) buffer: Arc<ThreadBuffer>,
    pub(crate) next_span: u64,
}

impl Cursor {
    fn at_end(buffer: &Arc<ThreadBuffer>) -> Self {
        Self {
            buffer: Arc::clone(buffer),
            next_span: buffer.ring.written(),
        }
    }
}

/// The threads that have started since a recorder last collected.
#[derive(Default)]
pub(crate) struct NewThreads {
    pub(crate) cursors: Vec<Cursor>,
    pub(crate) dropped_spans: u64,
}

impl NewThreads {
    fn add(&mut self, buffer: &Arc<ThreadBuffer>) {
        let ended = |cursor: &Cursor| cursor.buffer.has_ended();
        if self.cursors.iter().filter(|cursor| ended(cursor)).count()
            >= MAX_UNCOLLECTED_ENDED_THREADS
            && let Some(oldest) = self.cursors.iter().position(ended)
        {
            let cursor = self.cursors.remove(oldest);
            self.dropped_spans += cursor.buffer.ring.written() - cursor.next_span;
        }
        self.cursors.push(Cursor::at_end(buffer));
    }
}

struct Registry {
    threads_seen: u64,
    running: Vec<Arc<ThreadBuffer>>,
    recorders: Vec<Weak<Mutex<NewThreads>>>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    threads_seen: 0,
    running: Vec::new(),
    recorders: Vec::new(),
});

/// A list that holds every running thread, and to which each new thread adds itself.
pub(crate) fn subscribe() -> Arc<Mutex<NewThreads>> {
    let mut registry = lock(&REGISTRY);
    let new_threads = Arc::new(Mutex::new(NewThreads {
        cursors: registry.running.iter().map(Cursor::at_end).collect(),
        dropped_spans: 0,
    }));
    registry
        .recorders
        .retain(|recorder| recorder.strong_count() > 0);
    registry.recorders.push(Arc::downgrade(&new_threads));
    new_threads
}

/// A thread's reference to its buffer. The buffer is freed once every recorder has read the rest of
/// it.
struct Registration {
    buffer: Arc<ThreadBuffer>,
    writer: RefCell<RingWriter>,
}

impl Registration {
    fn new() -> Self {
        let writer = RingWriter::new();
        let mut registry = lock(&REGISTRY);
        registry.threads_seen += 1;
        let id = registry.threads_seen;
        let name = std::thread::current()
            .name()
            .or(FALLBACK_NAME.get())
            .map_or_else(|| format!("thread {id}"), str::to_owned);
        let buffer = Arc::new(ThreadBuffer {
            label: Arc::new(ThreadLabel { id, name }),
            ring: writer.ring(),
            ended: AtomicBool::new(false),
        });
        for new_threads in registry.recorders.iter().filter_map(Weak::upgrade) {
            lock(&new_threads).add(&buffer);
        }
        registry.running.push(Arc::clone(&buffer));
        let writer = RefCell::new(writer);
        Self { buffer, writer }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // Release: publishes the thread's last span.
        self.buffer.ended.store(true, Ordering::Release);
        lock(&REGISTRY)
            .running
            .retain(|buffer| !Arc::ptr_eq(buffer, &self.buffer));
    }
}

thread_local! {
    static FALLBACK_NAME: Cell<Option<&'static str>> = const { Cell::new(None) };
    static REGISTRATION: Registration = Registration::new();
}

/// Allocates the calling thread's buffer now, rather than at the end of its first scope.
///
/// Its lane takes the thread's name.
pub fn register_thread() {
    if ENABLED {
        // Fails only while the thread is ending, when there is no use for a buffer.
        let _ = REGISTRATION.try_with(|_| ());
    }
}

/// As [`register_thread`], for a thread that someone else started without a name.
///
/// The name has no effect if the thread has already ended a scope.
pub fn register_thread_as(name: &'static str) {
    FALLBACK_NAME.set(Some(name));
    register_thread();
}

#[inline]
pub(crate) fn record(span: RawSpan) {
    let _ = REGISTRATION.try_with(|own| {
        // It is in use only if `push` allocates and the allocator has a scope of its own.
        if let Ok(mut writer) = own.writer.try_borrow_mut() {
            writer.push(span);
        }
    });
}
