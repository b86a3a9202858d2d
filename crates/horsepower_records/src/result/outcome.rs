//! How far a result can be trusted.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How far a result can be trusted. It is printed beside the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The number can be quoted.
    Ok,
    /// The run was disturbed, or its measurements disagree among themselves.
    Unstable,
    /// The largest count allowed was still faster than the target.
    Capped,
    /// The program was not optimised.
    DebugBuild,
    /// No count meets the target.
    Unreachable,
    /// The window was hidden, so frames were not drawn.
    Hidden,
    /// The run ended before it had measured enough. Its count is not a score.
    TooShort,
    /// Fewer horses were drawn than were counted. Its count is not a score.
    PartlyDrawn,
}

impl Outcome {
    /// Whether a result with this outcome has a count.
    pub fn has_count(self) -> bool {
        !matches!(self, Self::Unreachable | Self::Hidden)
    }

    /// Whether the run's count and frame time are a measurement, however rough.
    pub(crate) fn is_measurement(self) -> bool {
        self.has_count() && !matches!(self, Self::TooShort | Self::PartlyDrawn)
    }

    /// The program's exit status: 0 with a number, 1 without.
    pub fn exit_status(self) -> u8 {
        u8::from(!self.has_count())
    }

    /// A sentence that explains the outcome to the user. `Ok` needs none.
    pub fn caveat(self) -> Option<&'static str> {
        Some(match self {
            Self::Ok => return None,
            Self::Unstable => "The measurements disagree. Close other programs and run it again.",
            Self::Capped => {
                "The largest count allowed beat the target, so the true score is higher."
            }
            Self::DebugBuild => "This is a debug build, many times slower. Build with --release.",
            Self::Unreachable => "No count meets the target. Try a lower --target-fps.",
            Self::Hidden => "The window was hidden, so nothing was drawn. Keep it in view.",
            Self::TooShort => {
                "The run ended before it had measured enough. Run it for longer, or at a higher frame rate."
            }
            Self::PartlyDrawn => "Some of the horses were not drawn, so this is not a score.",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How the count was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A search measured it.
    #[default]
    Search,
    /// The live controller held it.
    Controller,
    /// The user chose it, so the frame time is the measurement.
    Fixed,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
