//! Scopes: batches in which each job is its own closure.
#![expect(
    unsafe_code,
    reason = "closures of any type are stored without allocating"
)]

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr;

use crate::Stage;
use crate::scheduler::Scheduler;

/// Room for a closure that captures twelve references. A larger one is boxed.
type Storage = MaybeUninit<[usize; 12]>;

/// Collects the jobs of one [`Pool::scope`](crate::Pool::scope), which may borrow for `'env`.
pub struct Scope<'env> {
    jobs: JobList,
    /// Invariant, so that the scope cannot be made to accept a shorter borrow.
    borrows: PhantomData<fn(&'env ()) -> &'env ()>,
}

impl<'env> Scope<'env> {
    /// Adds a job to the batch. It starts after the scope's closure has returned.
    pub fn spawn(&mut self, stage: &'env Stage, job: impl FnOnce() + Send + 'env) {
        // SAFETY: the list is cleared or dropped in `run`, which `'env` outlasts.
        self.jobs.stages.push(unsafe { &*ptr::from_ref(stage) });
        self.jobs.closures.push(Some(Closure::new(job)));
    }
}

/// Jobs with their lifetime erased, so that the list's capacity can serve a later scope.
#[derive(Default)]
struct JobList {
    stages: Vec<&'static Stage>,
    closures: Vec<Option<Closure>>,
}

thread_local! {
    /// The emptied job lists of this thread's past scopes. A shared store would need a lock, which a
    /// background thread could be holding when it loses its CPU.
    static SPARE_LISTS: RefCell<Vec<JobList>> = const { RefCell::new(Vec::new()) };
}

/// Runs the jobs that `fill` spawns. After a panic, unwinding drops those that did not run.
pub(crate) fn run<'env, R>(scheduler: &Scheduler, fill: impl FnOnce(&mut Scope<'env>) -> R) -> R {
    let spare = SPARE_LISTS.try_with(|lists| lists.borrow_mut().pop());
    let mut scope = Scope {
        jobs: spare.ok().flatten().unwrap_or_default(),
        borrows: PhantomData,
    };
    let result = fill(&mut scope);

    let JobList { stages, closures } = &mut scope.jobs;
    let call = |_, part: &mut [Option<Closure>]| {
        part.iter_mut()
            .filter_map(Option::take)
            .for_each(Closure::call);
    };
    // SAFETY: the scheduler hands out each index of `stages` once, and there are as many closures.
    let (_, body) = unsafe { crate::items::over_ranges(&mut *closures, call) };
    scheduler.run_scope(stages, &body);
    drop(body);

    stages.clear();
    closures.clear();
    // Fails only while the thread is ending, when there is no use for a spare.
    let _ = SPARE_LISTS.try_with(|lists| lists.borrow_mut().push(scope.jobs));
    result
}

/// A `FnOnce() + Send` of any type. It must not outlive what it borrows.
struct Closure {
    storage: Storage,
    /// Moves the closure out of `storage`, then calls or drops it.
    consume: unsafe fn(*mut Storage, Action),
}

enum Action {
    Call,
    Drop,
}

impl Closure {
    fn new<F: FnOnce() + Send>(closure: F) -> Self {
        if Self::fits::<F>() {
            Self::inline(closure)
        } else {
            Self::inline(Box::new(closure))
        }
    }

    const fn fits<F>() -> bool {
        size_of::<F>() <= size_of::<Storage>() && align_of::<F>() <= align_of::<Storage>()
    }

    fn inline<F: FnOnce() + Send>(closure: F) -> Self {
        unsafe fn consume<F: FnOnce()>(storage: *mut Storage, action: Action) {
            // SAFETY: the caller passes storage that holds an `F`, and does so once.
            let closure = unsafe { storage.cast::<F>().read() };
            match action {
                Action::Call => closure(),
                Action::Drop => drop(closure),
            }
        }

        assert!(Self::fits::<F>());
        let mut storage = Storage::uninit();
        // SAFETY: the storage is large enough and aligned for an `F`.
        unsafe { storage.as_mut_ptr().cast::<F>().write(closure) };
        Self {
            storage,
            consume: consume::<F>,
        }
    }

    fn call(self) {
        let mut this = mem::ManuallyDrop::new(self);
        // SAFETY: `consume` was made for this storage, and `drop` will not run.
        unsafe { (this.consume)(&raw mut this.storage, Action::Call) }
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        // SAFETY: `consume` was made for this storage, and `call` has not run.
        unsafe { (self.consume)(&raw mut self.storage, Action::Drop) }
    }
}
