//! The overlay's settings, and what they mean for the crowd.

use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_budget::{Budget, Goal};
use horsepower_overlay::{Quality, Tuning};

use crate::{CrowdPool, CrowdSettings, Headcount, Skinning};

/// The values of the overlay's controls. Unless the game inserts one, it starts from the crowd's
/// own settings, and it changes nothing until the user does.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct CrowdTuning {
    #[deref]
    tuning: Tuning,
    /// What the game made of [`Tuning::quality`], for the overlay to show.
    pub quality_in_force: Quality,
    /// The controls as they were last enacted.
    enacted: Tuning,
    /// The game's own goal, to come back to after a fixed count.
    goal: Option<Goal>,
}

impl From<Tuning> for CrowdTuning {
    fn from(tuning: Tuning) -> Self {
        Self {
            quality_in_force: tuning.quality,
            enacted: tuning.clone(),
            tuning,
            goal: None,
        }
    }
}

impl FromWorld for CrowdTuning {
    fn from_world(world: &mut World) -> Self {
        let (pool, settings) = (
            world.resource::<CrowdPool>().settings(),
            world.resource::<CrowdSettings>(),
        );
        let mut tuning = Tuning::default();
        tuning.threads = Some(pool.threads);
        tuning.placement = pool.placement;
        tuning.critical_placement = pool.critical_placement;
        tuning.job_time_us = pool.job_time.as_micros() as u32;
        tuning.slow_worker = pool.slow_worker;
        tuning.spikes = pool.spikes;
        tuning.kernel = settings.kernel.name().into();
        tuning.full_detail = settings.full_detail;
        if settings.skinning == Skinning::Gpu {
            tuning.skinning = horsepower_overlay::Skinning::Gpu;
        }
        match *world.resource() {
            Headcount::Fixed(count) => tuning.fixed_count = Some(count),
            Headcount::Adaptive(Goal {
                budget: Budget::FrameRate(fps),
                ..
            }) => tuning.target_fps = fps,
            Headcount::Adaptive(_) => {}
        }
        tuning.into()
    }
}

impl CrowdTuning {
    /// Copies the kernel, the skinning mode and full detail to `settings`. A kernel that this
    /// machine lacks becomes its best.
    pub fn configure(&self, settings: &mut CrowdSettings) {
        settings.kernel = self.kernel.parse().unwrap_or_else(|_| Kernel::best());
        settings.full_detail = self.full_detail;
        settings.skinning = match self.skinning {
            horsepower_overlay::Skinning::Cpu => Skinning::Cpu,
            horsepower_overlay::Skinning::Gpu => Skinning::Gpu,
        };
    }

    /// The fixed count, or else the target frame rate.
    pub fn headcount(&self) -> Headcount {
        let adaptive = self
            .goal
            .map_or(Headcount::frame_rate(self.target_fps), Headcount::Adaptive);
        self.fixed_count.map_or(adaptive, Headcount::Fixed)
    }

    pub(super) fn enact(world: &mut World) {
        world.resource_scope(|world, mut this: Mut<Self>| {
            let pool = world.resource::<CrowdPool>();
            if let Err(error) = pool.apply(this.pool_settings(pool.topology())) {
                warn!("the pool keeps its settings: {error}");
            }
            let mut settings = world.resource::<CrowdSettings>().clone();
            this.configure(&mut settings);
            world.resource_mut::<CrowdSettings>().set_if_neq(settings);
            this.retarget(&mut world.resource_mut());
            this.enacted = this.tuning.clone();
        });
    }

    /// The game's limits and its kind of budget stay, unless the user has chosen a frame rate.
    fn retarget(&mut self, headcount: &mut Headcount) {
        if let Headcount::Adaptive(goal) = *headcount {
            self.goal = Some(goal);
        }
        let new_rate = self.target_fps != self.enacted.target_fps;
        if let Some(goal) = self.goal.as_mut().filter(|_| new_rate) {
            goal.budget = Budget::FrameRate(self.tuning.target_fps);
        }
        if new_rate || self.fixed_count != self.enacted.fixed_count {
            *headcount = self.headcount();
        }
    }
}
