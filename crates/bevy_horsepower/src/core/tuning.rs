//! Keeps the user's settings in step with the resources that the crowd runs on.

use std::mem;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_budget::{Budget, Goal};
use horsepower_pool::{Pool, Settings as PoolSettings};
use horsepower_settings::{Quality, Tuning};

use super::headcount::Headcount;
use super::pool::CrowdPool;
use super::pool_shrink::{self, PoolShrink};
use super::sets::CrowdSystems;
use super::settings::CrowdSettings;

/// The settings that a user can change, as a two-way view of [`CrowdSettings`], [`Headcount`] and
/// the [`CrowdPool`]. The overlay inserts one, and edits it.
///
/// A change to those resources shows here. A change to a field here is written to them, and leaves
/// the rest as it is. The quality, fullscreen and the time of day are for the game to act on.
#[derive(Resource, Reflect, Clone, Debug, Deref, DerefMut)]
#[reflect(Resource, FromWorld)]
pub struct CrowdTuning {
    #[deref]
    #[reflect(ignore, clone)]
    tuning: Tuning,
    /// What the game made of [`Tuning::quality`], for the overlay to show.
    pub quality_in_force: Quality,
    /// What the game has lowered from that to spare the GPU, as a list for the overlay to show.
    pub quality_lowered: String,
    /// The hour that the game's day has drifted to, for the overlay to show. A game that lets the
    /// day drift writes this and leaves [`Tuning::hour`] alone, which only the user changes.
    pub hour_in_force: Option<f32>,
    /// `tuning` as of the last sync. A field that differs has been edited since.
    #[reflect(ignore, clone)]
    synced: Tuning,
    /// The game's own goal, to come back to after a fixed count.
    goal: Option<Goal>,
}

impl From<Tuning> for CrowdTuning {
    fn from(tuning: Tuning) -> Self {
        Self {
            quality_in_force: tuning.quality,
            quality_lowered: String::new(),
            hour_in_force: None,
            synced: tuning.clone(),
            tuning,
            goal: None,
        }
    }
}

impl FromWorld for CrowdTuning {
    fn from_world(world: &mut World) -> Self {
        let mut tuning = Tuning::default();
        let pool = world.resource::<CrowdPool>();
        read_live(
            &mut tuning,
            pool,
            pool.settings(),
            world.resource(),
            *world.resource(),
        );
        tuning.into()
    }
}

impl CrowdTuning {
    /// Copies the kernel, the skinning mode, the far field, full detail and the pose modifiers to
    /// `settings`. A kernel that this machine lacks becomes its best.
    pub fn configure(&self, settings: &mut CrowdSettings) {
        settings.kernel = kernel_of(self);
        settings.skinning = self.skinning;
        settings.far_field = self.far_field;
        settings.full_detail = self.full_detail;
        settings.modifiers.leg_ik = self.leg_ik;
        settings.modifiers.spine_bend = self.spine_bend;
        settings.modifiers.follow_through = self.follow_through;
        settings.modifiers.look_at_threats = self.look_at_threats;
    }

    /// The fixed count, or else the target frame rate.
    pub fn headcount(&self) -> Headcount {
        let adaptive = self
            .goal
            .map_or(Headcount::frame_rate(self.target_fps), Headcount::Adaptive);
        self.fixed_count.map_or(adaptive, Headcount::Fixed)
    }

    /// Takes in the game's changes, and writes out the user's.
    pub(crate) fn sync(mut this: ResMut<Self>, mut live: LiveSettings) {
        let Self {
            tuning,
            synced,
            goal,
            ..
        } = this.bypass_change_detection();
        if let Headcount::Adaptive(current) = *live.headcount {
            *goal = Some(current);
        }
        if tuning == synced {
            if live.read_into(synced) {
                tuning.clone_from(synced);
                this.set_changed();
            }
            return;
        }
        let (edited, before_edits) = (mem::take(tuning), synced.clone());
        live.read_into(synced);
        tuning.clone_from(synced);
        tuning.adopt_changes(&before_edits, &edited);
        this.write_live(&mut live);
    }

    fn write_live(&mut self, live: &mut LiveSettings) {
        let may_wait =
            live.settings.gradual && live.settings.gallops_in_and_off && self.fixed_count.is_none();
        let pool_settings = self.pool_settings(live.pool.topology());
        live.shrink.request(&live.pool, pool_settings, may_wait);
        let mut settings = live.settings.clone();
        self.configure(&mut settings);
        live.settings.set_if_neq(settings);

        // The game's limits and its kind of budget stay, unless the user has chosen a frame rate.
        let is_new_rate = self.target_fps != self.synced.target_fps;
        if let Some(goal) = self.goal.as_mut().filter(|_| is_new_rate) {
            goal.budget = Budget::FrameRate(self.tuning.target_fps);
        }
        live.headcount.set_if_neq(self.headcount());

        // A refusal by the pool must show too.
        live.read_into(&mut self.tuning);
        self.synced.clone_from(&self.tuning);
    }
}

/// The resources that a [`CrowdTuning`] is a view of.
#[derive(SystemParam)]
pub(crate) struct LiveSettings<'w> {
    pool: Res<'w, CrowdPool>,
    settings: ResMut<'w, CrowdSettings>,
    headcount: ResMut<'w, Headcount>,
    shrink: ResMut<'w, PoolShrink>,
}

impl LiveSettings<'_> {
    fn read_into(&self, tuning: &mut Tuning) -> bool {
        let pool_settings =
            (self.shrink.pending().cloned()).unwrap_or_else(|| self.pool.settings());
        read_live(
            tuning,
            &self.pool,
            pool_settings,
            &self.settings,
            *self.headcount,
        )
    }
}

fn kernel_of(tuning: &Tuning) -> Kernel {
    tuning.kernel.parse().unwrap_or_else(|_| Kernel::best())
}

/// Makes `tuning` describe the resources, and says whether that changed it. A field that already
/// resolves to the value in force is kept, so that `auto` stays `auto`.
fn read_live(
    tuning: &mut Tuning,
    pool: &Pool,
    live: PoolSettings,
    settings: &CrowdSettings,
    headcount: Headcount,
) -> bool {
    fn set<T: PartialEq>(field: &mut T, value: T) -> bool {
        mem::replace(field, value) != *field
    }
    let topology = pool.topology();
    let mut changed = set(&mut tuning.placement, live.placement)
        | set(&mut tuning.critical_placement, live.critical_placement)
        | set(&mut tuning.job_time_us, live.job_time.as_micros() as u32)
        | set(&mut tuning.spikes, live.spikes)
        | set(&mut tuning.skinning, settings.skinning)
        | set(&mut tuning.far_field, settings.far_field)
        | set(&mut tuning.full_detail, settings.full_detail)
        | set(&mut tuning.leg_ik, settings.modifiers.leg_ik)
        | set(&mut tuning.spine_bend, settings.modifiers.spine_bend)
        | set(
            &mut tuning.follow_through,
            settings.modifiers.follow_through,
        )
        | set(
            &mut tuning.look_at_threats,
            settings.modifiers.look_at_threats,
        );
    if tuning.thread_count(topology) != live.threads {
        changed |= set(&mut tuning.threads, Some(live.threads));
    }
    if tuning.pool_settings(topology).slow_worker != live.slow_worker {
        changed |= set(&mut tuning.slow_worker, live.slow_worker);
    }
    if kernel_of(tuning) != settings.kernel {
        changed |= set(&mut tuning.kernel, settings.kernel.name().into());
    }
    match headcount {
        Headcount::Fixed(count) => changed |= set(&mut tuning.fixed_count, Some(count)),
        Headcount::Adaptive(goal) => {
            changed |= set(&mut tuning.fixed_count, None);
            if let Budget::FrameRate(fps) = goal.budget {
                changed |= set(&mut tuning.target_fps, fps);
            }
        }
    }
    changed
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (pool_shrink::apply_when_due, CrowdTuning::sync)
            .chain()
            .run_if(resource_exists::<CrowdTuning>)
            .before(CrowdSystems::Populate),
    );
}
