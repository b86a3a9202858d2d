//! How a search spends its time.

use std::time::Duration;

/// How long a search takes. The times are of frames, and leave out a forgiven stall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Six rounds in about 10 s. Repeating disturbed ones can take it to 13.5 s.
    Quick,
    /// Twelve rounds in about 30 s. It goes on for up to 60 s while rounds are disturbed or the
    /// interval is too wide.
    Full,
    /// Six rounds in about 10 s, and at most 12 s. It repeats none, so that passes keep their pace.
    Pass,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub rounds: usize,
    pub time: Duration,
    /// No frame of a planned round starts that is expected to end after this.
    pub deadline: Duration,
    /// The same for any further round.
    pub longest: Duration,
    /// Whether a wide interval is a reason for further rounds.
    pub narrows: bool,
    /// An interval wider than this share of the score makes it unstable.
    pub max_width: f64,
    /// Any more stalls than this are taken to be the machine's own slow frames.
    pub forgiven_stalls: u32,
}

impl Effort {
    pub(super) fn plan(self) -> Plan {
        let quick = Plan {
            rounds: 6,
            time: Duration::from_secs(10),
            deadline: Duration::from_millis(11_750),
            longest: Duration::from_millis(13_500),
            narrows: false,
            // The same spread of rounds gives a quick search an interval over twice as wide.
            max_width: 0.08,
            forgiven_stalls: 1,
        };
        match self {
            Self::Quick => quick,
            Self::Pass => Plan {
                longest: Duration::ZERO,
                ..quick
            },
            Self::Full => Plan {
                rounds: 12,
                time: Duration::from_secs(30),
                deadline: Duration::from_secs(39),
                longest: Duration::from_secs(60),
                narrows: true,
                // With a wider interval, three runs would often differ by over 3%.
                max_width: 0.04,
                forgiven_stalls: 2,
            },
        }
    }
}
