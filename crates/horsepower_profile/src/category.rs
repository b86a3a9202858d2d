//! The kinds of span.

/// What kind of work a span covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Category {
    /// A block timed by [`profile_scope!`](crate::profile_scope) or [`scope`](crate::scope()).
    Scope,
    /// One job of a thread pool, timed by [`job_scope`](crate::job_scope).
    Job,
}

impl Category {
    /// The category's name in a Chrome trace.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scope => "scope",
            Self::Job => "job",
        }
    }
}
