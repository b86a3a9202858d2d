//! The medals that a win can earn.

/// What a win earns. A better medal is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    /// Any win.
    Bronze,
    /// A drive with few mistakes.
    Silver,
    /// About as fast as the [`Autopilot`](crate::Autopilot).
    Gold,
}

impl Medal {
    /// Gold, silver and bronze.
    pub const BEST_FIRST: [Self; 3] = [Self::Gold, Self::Silver, Self::Bronze];
}
