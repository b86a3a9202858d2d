//! The priority of a thread.

/// How soon a thread's work is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Urgency {
    /// The current frame waits for it.
    Frame,
    /// It can wait until a CPU is idle.
    Background,
    /// The frame waits for it, and it shares a CPU with `Frame` threads that keep every CPU busy.
    /// Windows would leave it waiting for the end of their time slice, so there it goes first.
    /// Elsewhere it is the same as `Frame`.
    Critical,
}
