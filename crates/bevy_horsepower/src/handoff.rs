//! Background work that continues on the main thread.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use horsepower_profile::profile_scope;

use crate::CrowdPool;

/// Once continuations have taken this long in a frame, the rest wait for the next.
const FRAME_BUDGET: Duration = Duration::from_millis(2);

/// How many hops [`HopLog`] remembers.
const LOGGED_HOPS: usize = 64;

/// Runs slow work on the pool's background threads, and its continuation with the [`World`].
///
/// Continuations run between the main schedules, five times a frame. Each hop back to the main
/// thread still costs part of a frame, so gather a task's inputs up front and hop back once.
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
#[derive(Resource, Clone)]
pub struct Handoff {
    pool: CrowdPool,
    inbox: Arc<Inbox>,
}

impl Handoff {
    /// Runs `work` in the background, and `then` on the main thread with its result.
    pub fn run<T: Send + 'static>(
        &self,
        name: &'static str,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(T, &mut World) + Send + 'static,
    ) {
        let inbox = Arc::clone(&self.inbox);
        self.pool.spawn_background(move || {
            let result = {
                let _scope = horsepower_profile::scope(name);
                work()
            };
            inbox.post(name, Box::new(move |world| then(result, world)));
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
#[derive(Resource, Default)]
pub struct HopLog(VecDeque<Hop>);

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
struct Inbox {
    waiting: Mutex<VecDeque<Continuation>>,
    /// Only labels hops, so it orders nothing.
    frame: AtomicU32,
}

impl Inbox {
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

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Drain;

pub(crate) fn plugin(app: &mut App) {
    let pool = app.world().resource::<CrowdPool>().clone();
    let mut drain_schedule = Schedule::new(Drain);
    drain_schedule
        .set_executor(SingleThreadedExecutor::new())
        .add_systems(drain);
    app.insert_resource(Handoff {
        pool,
        inbox: default(),
    })
    .init_resource::<HopLog>()
    .init_resource::<SpentThisFrame>()
    .add_schedule(drain_schedule)
    .add_systems(First, begin_frame);

    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(First, Drain);
    order.insert_before(Update, Drain);
    order.insert_after(Update, Drain);
    order.insert_after(PostUpdate, Drain);
    order.insert_after(Last, Drain);
}

fn begin_frame(handoff: Res<Handoff>, mut spent: ResMut<SpentThisFrame>) {
    handoff.inbox.frame.fetch_add(1, Ordering::Relaxed);
    spent.0 = Duration::ZERO;
}

fn drain(world: &mut World) {
    let inbox = Arc::clone(&world.resource::<Handoff>().inbox);
    while world.resource::<SpentThisFrame>().0 < FRAME_BUDGET {
        let Some(next) = inbox.waiting().pop_front() else {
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
            frames: inbox
                .frame
                .load(Ordering::Relaxed)
                .wrapping_sub(next.posted_frame),
        });
        (next.run)(world);
        world.resource_mut::<SpentThisFrame>().0 += started.elapsed();
    }
}
