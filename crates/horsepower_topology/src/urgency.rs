//! The priority of a thread.

/// How soon a thread's work is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Urgency {
    /// The current frame waits for it.
    Frame,
    /// It can wait until a CPU is idle.
    Background,
}
