//! Times each frame, and lets the controller choose the next one's count.

use std::time::{Duration, Instant};

use bevy::ecs::archetype::Archetypes;
use bevy::ecs::component::Components;
use bevy::prelude::*;
use horsepower_budget::{Controller, Frame, Goal, Limit};
use horsepower_pool::Settings;

use crate::cast::{Cast, Herding};
use crate::roster::Roster;
use crate::{Animal, CrowdPool, CrowdSettings, CrowdStats, CrowdSystems, Drawn, Headcount};

/// With the controller off, the limit is named from the frames of this long.
const LIMIT_SPAN: Duration = Duration::from_millis(500);

/// Time summed over a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stopwatch(pub Duration);

impl Stopwatch {
    /// Runs, as a profiler scope too, until the guard is dropped.
    pub fn time(&mut self, name: &'static str) -> impl Drop + use<'_> {
        struct Running<'a, Scope>(&'a mut Duration, Instant, Scope);
        impl<Scope> Drop for Running<'_, Scope> {
            fn drop(&mut self) {
                *self.0 += self.1.elapsed();
            }
        }
        Running(&mut self.0, Instant::now(), horsepower_profile::scope(name))
    }
}

/// What the systems have measured so far in this frame.
#[derive(Resource, Default)]
pub(crate) struct Timings {
    pub spawning: Stopwatch,
    pub herd: Stopwatch,
    pub animate: Stopwatch,
    pub render_wait: Stopwatch,
    pub upload: Duration,
    pub drawn: Drawn,
    pub cap: Option<u32>,
    pub refresh: Option<Duration>,
    pub hidden: bool,
}

#[derive(Resource)]
pub(crate) struct Pacer {
    controller: Controller,
    wanted: u32,
    /// When the frame before ended, and the pool's parallel time by then.
    last_end: Option<(Instant, Duration)>,
    pool_settings: Option<Settings>,
    /// The sum of the latest frames at a fixed count.
    fixed: Frame,
}

impl Pacer {
    /// The count that the controller asks for.
    pub fn wanted(&self) -> u32 {
        self.wanted
    }

    fn adapt(&mut self, goal: Goal, stats: &mut CrowdStats) {
        self.controller.set_goal(goal);
        self.wanted = self.controller.observe(stats.frame);
        stats.limit = self.controller.limit();
        stats.shortfall = self.controller.shortfall();
    }

    fn hold(&mut self, stats: &mut CrowdStats) {
        self.wanted = stats.frame.count;
        stats.shortfall = None;
        let sum = &mut self.fixed;
        sum.total += stats.frame.total;
        sum.crowd += stats.frame.crowd;
        sum.upload += stats.frame.upload;
        sum.render_wait += stats.frame.render_wait;
        if sum.total >= LIMIT_SPAN {
            let overflows = stats.frame.cap.is_some_and(|cap| cap < stats.frame.count);
            stats.limit = if overflows {
                Limit::Cap
            } else {
                Limit::of(sum)
            };
            self.fixed = default();
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Timings>()
        .init_resource::<CrowdStats>()
        .insert_resource(Pacer {
            controller: Controller::new(default()),
            wanted: 0,
            last_end: None,
            pool_settings: None,
            fixed: default(),
        })
        .add_systems(
            Last,
            (publish_timings, weigh, pace.run_if(resource_exists::<Cast>))
                .chain()
                .in_set(CrowdSystems::Measure),
        );
}

/// Between the main schedules an app with a renderer waits for it, and extracts.
#[cfg(feature = "render")]
pub(crate) fn time_gap_between_frames(pacer: Res<Pacer>, mut timings: ResMut<Timings>) {
    timings.render_wait.0 += pacer
        .last_end
        .map_or(Duration::ZERO, |(end, _)| end.elapsed());
}

fn publish_timings(
    mut timings: ResMut<Timings>,
    mut pacer: ResMut<Pacer>,
    mut stats: ResMut<CrowdStats>,
    roster: Res<Roster>,
    pool: Res<CrowdPool>,
) {
    let timings = std::mem::take(&mut *timings);
    let (now, parallel) = (Instant::now(), pool.parallel_time());
    let (began, parallel_before) = pacer
        .last_end
        .replace((now, parallel))
        .unwrap_or((now, parallel));
    stats.frame = Frame {
        count: roster.staying(),
        total: now - began,
        crowd: timings.herd.0 + timings.animate.0,
        spawning: timings.spawning.0,
        upload: timings.upload,
        render_wait: timings.render_wait.0,
        refresh: timings.refresh,
        hidden: timings.hidden,
        cap: timings.cap,
    };
    stats.herd_time = timings.herd.0;
    stats.animate_time = timings.animate.0;
    stats.serial_time = (now - began).saturating_sub(parallel - parallel_before);
    stats.drawn = timings.drawn;
}

fn weigh(
    mut stats: ResMut<CrowdStats>,
    roster: Res<Roster>,
    herd: Option<Res<Herding>>,
    archetypes: &Archetypes,
    components: &Components,
) {
    /// Bevy keeps two ticks beside each component.
    const TICK_BYTES: usize = 8;
    /// And an entity's place in its table, its archetype and the world's index.
    const ENTITY_BYTES: usize = 48;
    let animal = components.component_id::<Animal>();
    let with_animals = archetypes
        .iter()
        .filter(|archetype| animal.is_some_and(|id| archetype.contains(id)));
    let table_bytes = with_animals.map(|archetype| {
        let infos = archetype
            .iter_components()
            .filter_map(|id| components.get_info(id));
        let row_bytes: usize = infos.map(|info| info.layout().size() + TICK_BYTES).sum();
        (row_bytes + ENTITY_BYTES) * archetype.len() as usize
    });
    stats.bytes = table_bytes.sum::<usize>() + roster.bytes() + herd.map_or(0, |herd| herd.bytes());
}

fn pace(
    mut pacer: ResMut<Pacer>,
    mut stats: ResMut<CrowdStats>,
    headcount: Res<Headcount>,
    settings: Res<CrowdSettings>,
    cast: Res<Cast>,
    pool: Res<CrowdPool>,
) {
    let pool_settings = Some(pool.settings());
    if settings.is_changed() || cast.is_changed() || pacer.pool_settings != pool_settings {
        pacer.pool_settings = pool_settings;
        pacer.controller.capacity_changed();
    }
    match *headcount {
        Headcount::Adaptive(goal) => pacer.adapt(goal, &mut stats),
        Headcount::Fixed(_) => pacer.hold(&mut stats),
    }
}
