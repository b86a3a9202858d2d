//! Scratch space that each thread has to itself.

use std::sync::{Mutex, OnceLock, TryLockError};
use std::{fmt, iter};

use crossbeam_utils::CachePadded;

use crate::MAX_THREADS;
use crate::scheduler::Context;
use crate::sync::{LOCKS_ALLOCATE, unpoisoned};

/// A separate `T` for each thread, such as a scratch buffer or a partial sum. No two share a cache
/// line.
///
/// ```
/// # use horsepower_pool::{PerThread, Pool, Settings, Stage};
/// # let pool = Pool::new(horsepower_topology::Topology::detect(), Settings::with_threads(2))?;
/// let mut sums = PerThread::<usize>::default();
/// pool.for_each(&Stage::new("sum"), 1000, |range| {
///     sums.with(|sum| *sum += range.sum::<usize>());
/// });
/// assert_eq!(sums.iter_mut().map(|sum| *sum).sum::<usize>(), 499_500);
/// # Ok::<(), horsepower_pool::SettingsError>(())
/// ```
pub struct PerThread<T> {
    by_thread: Box<[Link<T>]>,
    make: Box<dyn Fn() -> T + Send + Sync>,
}

type Link<T> = OnceLock<Box<CachePadded<Entry<T>>>>;

struct Entry<T> {
    value: Mutex<T>,
    /// Used when `value` is already borrowed, by a nested call or by another thread with the same
    /// index.
    spare: Link<T>,
}

impl<T> PerThread<T> {
    /// Each thread's value comes from `make`, when that thread first asks for it.
    pub fn new(make: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self {
            by_thread: iter::repeat_with(Link::new).take(MAX_THREADS).collect(),
            make: Box::new(make),
        }
    }

    /// Makes the values of a pool's first `threads` threads now, so that no job has to allocate one.
    pub fn reserve(&self, threads: usize) {
        for link in self.by_thread.iter().take(threads) {
            self.entry(link);
        }
    }

    /// Lends this thread's value to `use_value`.
    ///
    /// It never blocks. If the value is already borrowed, as in a nested call or when two threads
    /// from outside the pool ask at once, another is made and kept.
    pub fn with<R>(&self, use_value: impl FnOnce(&mut T) -> R) -> R {
        let mut entry = self.entry(&self.by_thread[Context::current().thread]);
        let mut value = loop {
            match entry.value.try_lock() {
                Ok(value) => break value,
                Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => entry = self.entry(&entry.spare),
            }
        };
        use_value(&mut value)
    }

    /// Every value made so far.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.by_thread.iter_mut().flat_map(|first| {
            let mut next = first.get_mut();
            iter::from_fn(move || {
                let Entry { value, spare } = &mut ***next.take()?;
                next = spare.get_mut();
                Some(unpoisoned(value.get_mut()))
            })
        })
    }

    fn entry<'a>(&self, link: &'a Link<T>) -> &'a Entry<T> {
        link.get_or_init(|| {
            let value = Mutex::new((self.make)());
            if LOCKS_ALLOCATE {
                drop(value.lock());
            }
            Box::new(CachePadded::new(Entry {
                value,
                spare: Link::new(),
            }))
        })
    }
}

impl<T: Default + 'static> Default for PerThread<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T> fmt::Debug for PerThread<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PerThread").finish_non_exhaustive()
    }
}
