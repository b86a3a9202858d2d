//! Why this machine cannot draw.

use std::{error, fmt};

/// The demo answers each of these by running the CPU score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unavailable {
    /// With the cause.
    Display(String),
    Adapter,
    /// Each adapter's name, with the cause of its failure.
    Device(Vec<(String, String)>),
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Display(cause) => write!(f, "No display could be opened ({cause})"),
            Self::Adapter => f.write_str("No graphics adapter was found"),
            Self::Device(failures) => {
                f.write_str("No graphics adapter could be started")?;
                (failures.iter()).try_for_each(|(name, cause)| write!(f, " ({name}: {cause})"))
            }
        }
    }
}

impl error::Error for Unavailable {}
