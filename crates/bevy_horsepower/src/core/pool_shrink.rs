//! Delays a cut in the pool's threads, so that the animals that it costs can shrink away first.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_pool::{Pool, Settings};

use super::pool::CrowdPool;

/// How long an animal takes to grow in or shrink away.
pub(crate) const FADE: Duration = Duration::from_millis(600);

/// The settings that the pool is about to get, and the time until then.
#[derive(Resource, Default)]
pub(crate) struct PoolShrink(Option<(Settings, Duration)>);

impl PoolShrink {
    pub fn pending(&self) -> Option<&Settings> {
        self.0.as_ref().map(|(settings, _)| settings)
    }

    /// Applies `settings` now or, if `may_wait` and they have fewer threads, after [`FADE`].
    pub fn request(&mut self, pool: &Pool, settings: Settings, may_wait: bool) {
        if !(may_wait && settings.threads < pool.threads() && settings.validate().is_ok()) {
            self.0 = None;
            apply(pool, settings);
        } else if self.pending() != Some(&settings) {
            self.0 = Some((settings, FADE));
        }
    }
}

pub(super) fn apply_when_due(
    mut shrink: ResMut<PoolShrink>,
    pool: Res<CrowdPool>,
    time: Res<Time<Real>>,
) {
    if let Some((settings, _)) = shrink.0.take_if(|(_, left)| left.is_zero()) {
        apply(&pool, settings);
    }
    if let Some((_, left)) = &mut shrink.0 {
        *left = left.saturating_sub(time.delta());
    }
}

fn apply(pool: &Pool, settings: Settings) {
    if let Err(error) = pool.apply(settings) {
        warn!("the pool keeps its settings: {error}");
    }
}
