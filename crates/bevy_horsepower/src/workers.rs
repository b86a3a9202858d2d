//! The pool, as a resource.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bevy::ecs::change_detection::ContiguousMut;
use bevy::prelude::*;
use horsepower_herd::Executor;
use horsepower_pool::{Pool, Settings, Stage};
use horsepower_topology::Topology;

/// The threads that do the crowd's work. A game may resize it, and run its own loops on it.
#[derive(Resource, Clone, Debug)]
pub struct CrowdPool(Arc<Pool>);

impl From<Pool> for CrowdPool {
    fn from(pool: Pool) -> Self {
        Self(Arc::new(pool))
    }
}

impl Default for CrowdPool {
    /// A floating thread for each CPU that the process may use.
    fn default() -> Self {
        let topology = Topology::detect();
        let settings = Settings::for_topology(&topology);
        Pool::new(topology, settings)
            .expect("a machine's own settings are within the limits")
            .into()
    }
}

impl Deref for CrowdPool {
    type Target = Pool;

    fn deref(&self) -> &Pool {
        &self.0
    }
}

/// Lends the pool to the herd, which knows nothing of threads.
pub(crate) struct Staged<'a>(pub &'a Pool, pub &'a Stage);

impl Executor for Staged<'_> {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        self.0.for_each(self.1, count, job);
    }
}

/// A table's column, without change detection: marking every row would be serial work.
pub(crate) fn column<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(column).0
}
