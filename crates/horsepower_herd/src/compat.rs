//! Deprecated names, kept so that programs written for version 0.1.0 still compile.

use crate::{Agent, Executor, Herd, Land, Motion, Threat};

/// The old name of [`Agent`].
#[deprecated(note = "renamed to `Agent`")]
pub type Animal = Agent;

impl Herd {
    /// The old name of [`rebuild_grid`](Self::rebuild_grid).
    #[deprecated(note = "renamed to `rebuild_grid`")]
    pub fn survey<'a, T>(&mut self, executor: &dyn Executor, tables: T, dt_s: f32)
    where
        T: IntoIterator<Item = (&'a [Agent], &'a [Motion]), IntoIter: Clone + Sync>,
    {
        self.rebuild_grid(executor, tables, dt_s);
    }

    /// The old name of [`advance_with_lod`](Self::advance_with_lod).
    #[deprecated(note = "renamed to `advance_with_lod`")]
    pub fn advance_sparingly(
        &self,
        agents: &mut [Agent],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        self.advance_with_lod(agents, motions, land, threats, interval);
    }
}
