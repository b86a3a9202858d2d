//! Keeping the machine from sleeping during a run.

use std::fmt;

use crate::os;

/// Keeps the machine awake until it is dropped, on any thread, or the process ends.
///
/// If the OS refuses, it silently does nothing.
#[must_use = "the machine may sleep once this is dropped"]
pub struct KeepAwake {
    _request: Option<os::WakeRequest>,
}

impl KeepAwake {
    /// Asks the OS not to sleep for want of input, and optionally not to turn the display off.
    pub fn new(keeps_display_on: bool) -> Self {
        Self {
            _request: os::WakeRequest::new(keeps_display_on),
        }
    }
}

impl fmt::Debug for KeepAwake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeepAwake").finish_non_exhaustive()
    }
}
