//! A span: one timed block.

use std::time::Duration;

use crate::Category;

/// One timed block. Times count from the creation of the [`Recorder`](crate::Recorder).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub(crate) name: &'static str,
    pub(crate) category: Category,
    pub(crate) start_ns: u64,
    pub(crate) end_ns: u64,
}

impl Span {
    /// The name that the scope was given.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is a job or a plain scope.
    pub fn category(&self) -> Category {
        self.category
    }

    /// When it began.
    pub fn start(&self) -> Duration {
        Duration::from_nanos(self.start_ns)
    }

    /// When it ended.
    pub fn end(&self) -> Duration {
        Duration::from_nanos(self.end_ns)
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.end_ns - self.start_ns)
    }
}
