//! How a benchmark tells of its progress, and learns that it should stop.

use horsepower_records::Pass;

/// How far a benchmark has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Step {
    /// From 0 to 1.
    pub share: f64,
    /// `None` until measuring starts.
    pub horses: Option<u32>,
    /// Whether it has gone past its planned time, because its rounds were disturbed or disagree.
    pub is_extended: bool,
}

/// Whoever is waiting for a benchmark. Clones are handles to the same one.
pub trait Progress: Clone + Send + Sync + 'static {
    fn show(&self, step: Step);

    /// Called when the `number`th pass of a long run ends.
    fn show_pass(&self, _number: usize, _pass: &Pass) {}

    /// Called when a run ends.
    fn clear(&self) {}

    fn is_cancelled(&self) -> bool;
}
