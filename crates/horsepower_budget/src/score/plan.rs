//! How a search spends its time.

use std::time::Duration;

/// How long a search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Six rounds in about 10 s of frames, and at most 12 s.
    Quick,
    /// Twelve rounds in about 30 s of frames, and at most 40 s.
    Full,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub rounds: usize,
    pub time: Duration,
    /// No frame starts that is expected to end after this.
    pub deadline: Duration,
}

impl Effort {
    pub(super) fn plan(self) -> Plan {
        let (rounds, time_s, deadline_s) = match self {
            Self::Quick => (6, 10.0, 11.75),
            Self::Full => (12, 30.0, 39.0),
        };
        Plan {
            rounds,
            time: Duration::from_secs_f64(time_s),
            deadline: Duration::from_secs_f64(deadline_s),
        }
    }
}
