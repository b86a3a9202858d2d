//! The thread pool as a resource, and the ECS tables in the form that it takes.

use std::ops::Deref;
use std::sync::Arc;

use bevy::ecs::change_detection::ContiguousMut;
use bevy::prelude::*;
use horsepower_pool::{Pool, Settings, SettingsError};
use horsepower_topology::Topology;

/// The threads that do the crowd's work. A game may resize it, and run its own loops on it.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Default)]
pub struct CrowdPool(#[reflect(ignore, clone)] Arc<Pool>);

impl CrowdPool {
    /// The same as [`Pool::apply`], which Bevy's `PartialReflect::apply` would otherwise hide.
    pub fn apply(&self, settings: Settings) -> Result<(), SettingsError> {
        self.0.apply(settings)
    }
}

impl From<Pool> for CrowdPool {
    fn from(pool: Pool) -> Self {
        Self(Arc::new(pool))
    }
}

impl Default for CrowdPool {
    /// An unpinned thread for each CPU that the process may use.
    fn default() -> Self {
        let topology = Topology::detect();
        let settings = Settings::for_topology(&topology);
        Pool::new(topology.clone(), settings)
            .or_else(|error| {
                warn!("the crowd runs on one thread: {error}");
                Pool::new(topology, Settings::with_threads(1))
            })
            .expect("a pool of one starts no thread")
            .into()
    }
}

impl Deref for CrowdPool {
    type Target = Pool;

    fn deref(&self) -> &Pool {
        &self.0
    }
}

/// A table's column, without change detection: marking every row would be serial work.
pub(crate) fn column<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(column).0
}
