//! Background work that continues on the main thread.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::ecs::error::ErrorHandler;
use bevy::ecs::schedule::{
    FixedBitSet, ScheduleLabel, SingleThreadedExecutor, SystemExecutor, SystemSchedule,
};
use bevy::prelude::*;
use horsepower_profile::profile_scope;

use super::pool::CrowdPool;

/// Once continuations have taken this long in a frame, the rest wait for the next.
const FRAME_BUDGET: Duration = Duration::from_millis(2);

/// How many hops [`HopLog`] remembers.
const LOGGED_HOPS: usize = 64;

/// Runs slow work on the pool's background threads, and its continuation with the [`World`].
///
/// Continuations run between the main schedules, five times a frame. Each hop back to the main
/// thread still costs part of a frame, so gather a task's inputs up front and hop back once.
///
/// Until it is first used, it starts no thread and runs no system.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_horsepower::Handoff;
/// #[derive(Resource)]
/// struct Notes(String);
///
/// fn load_notes(handoff: Res<Handoff>) {
///     handoff.run(
///         "load notes",
///         || std::fs::read_to_string("notes.txt").unwrap_or_default(),
///         |text, world| world.insert_resource(Notes(text)),
///     );
/// }
/// ```
#[derive(Resource, Reflect, Clone)]
#[reflect(Resource)]
pub struct Handoff {
    #[reflect(ignore, clone)]
    pool: CrowdPool,
    #[reflect(ignore, clone)]
    queue: Arc<ContinuationQueue>,
}

impl Handoff {
    /// Runs `work` in the background, and `then` on the main thread with its result.
    pub fn run<T: Send + 'static>(
        &self,
        name: &'static str,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(T, &mut World) + Send + 'static,
    ) {
        self.queue.is_used.store(true, Ordering::Relaxed);
        let queue = Arc::clone(&self.queue);
        self.pool.spawn_background(move || {
            let result = {
                let _scope = horsepower_profile::scope(name);
                work()
            };
            queue.post(name, Box::new(move |world| then(result, world)));
        });
    }
}

/// One return to the main thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hop {
    /// The name that the task was given.
    pub name: &'static str,
    /// From the end of the background work to the start of its continuation.
    pub delay: Duration,
    /// How many frames ended in that time.
    pub frames: u32,
}

/// The latest hops.
#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default)]
// A name is a `&'static str`, which a scene could not load.
pub struct HopLog(#[reflect(ignore)] VecDeque<Hop>);

impl HopLog {
    /// The hops, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Hop> {
        self.0.iter().copied()
    }
}

struct Continuation {
    name: &'static str,
    posted: Instant,
    posted_frame: u32,
    run: Box<dyn FnOnce(&mut World) + Send>,
}

#[derive(Default)]
struct ContinuationQueue {
    waiting: Mutex<VecDeque<Continuation>>,
    /// Only labels hops, so it orders nothing.
    frame: AtomicU32,
    /// A stale read only delays a continuation to the next point.
    is_used: AtomicBool,
}

impl ContinuationQueue {
    fn post(&self, name: &'static str, run: Box<dyn FnOnce(&mut World) + Send>) {
        self.waiting().push_back(Continuation {
            name,
            posted: Instant::now(),
            posted_frame: self.frame.load(Ordering::Relaxed),
            run,
        });
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<Continuation>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Resource, Default)]
struct SpentThisFrame(Duration);

/// The first point of a frame at which continuations run.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct FirstDrain;

/// The other four.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Drain;

/// Skips its schedule until the first task is started, so that a game pays nothing until then.
struct RunOnceUsed(SingleThreadedExecutor);

impl SystemExecutor for RunOnceUsed {
    fn init(&mut self, schedule: &SystemSchedule) {
        self.0.init(schedule);
    }

    fn run(
        &mut self,
        schedule: &mut SystemSchedule,
        world: &mut World,
        skip_systems: Option<&FixedBitSet>,
        on_error: ErrorHandler,
    ) {
        if world
            .resource::<Handoff>()
            .queue
            .is_used
            .load(Ordering::Relaxed)
        {
            self.0.run(schedule, world, skip_systems, on_error);
        }
    }

    fn set_apply_final_deferred(&mut self, value: bool) {
        self.0.set_apply_final_deferred(value);
    }
}

pub(super) fn plugin(app: &mut App) {
    for label in [FirstDrain.intern(), Drain.intern()] {
        let mut schedule = Schedule::new(label);
        schedule.set_executor(RunOnceUsed(SingleThreadedExecutor::new()));
        app.add_schedule(schedule);
    }
    let handoff = Handoff {
        pool: app.world().resource::<CrowdPool>().clone(),
        queue: default(),
    };
    app.insert_resource(handoff)
        .init_resource::<HopLog>()
        .init_resource::<SpentThisFrame>()
        .add_systems(FirstDrain, (begin_frame, drain).chain())
        .add_systems(Drain, drain);

    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(First, FirstDrain);
    order.insert_before(Update, Drain);
    order.insert_after(Update, Drain);
    order.insert_after(PostUpdate, Drain);
    order.insert_after(Last, Drain);
}

fn begin_frame(handoff: Res<Handoff>, mut spent: ResMut<SpentThisFrame>) {
    handoff.queue.frame.fetch_add(1, Ordering::Relaxed);
    spent.0 = Duration::ZERO;
}

fn drain(world: &mut World) {
    let queue = Arc::clone(&world.resource::<Handoff>().queue);
    while world.resource::<SpentThisFrame>().0 < FRAME_BUDGET {
        let Some(next) = queue.waiting().pop_front() else {
            return;
        };
        profile_scope!("hand-off");
        let started = Instant::now();
        let log = &mut world.resource_mut::<HopLog>().0;
        if log.len() == LOGGED_HOPS {
            log.pop_front();
        }
        log.push_back(Hop {
            name: next.name,
            delay: started - next.posted,
            frames: queue
                .frame
                .load(Ordering::Relaxed)
                .wrapping_sub(next.posted_frame),
        });
        (next.run)(world);
        world.resource_mut::<SpentThisFrame>().0 += started.elapsed();
    }
}
