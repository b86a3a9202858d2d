//! Keeping the machine awake with an activity, which also keeps App Nap from slowing the process.

use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2_foundation::{NSActivityOptions, NSProcessInfo, NSString};

use crate::os::WAKE_REASON;

pub(crate) struct WakeRequest {
    activity: Retained<ProtocolObject<dyn NSObjectProtocol>>,
}

// SAFETY: the activity is only handed back to `NSProcessInfo`, which is thread-safe.
unsafe impl Send for WakeRequest {}
// SAFETY: nothing uses it through a shared reference.
unsafe impl Sync for WakeRequest {}

impl WakeRequest {
    pub fn new(keeps_display_on: bool) -> Option<Self> {
        // This includes `IdleSystemSleepDisabled`.
        let mut options = NSActivityOptions::UserInitiated;
        options.set(
            NSActivityOptions::IdleDisplaySleepDisabled,
            keeps_display_on,
        );
        let reason = NSString::from_str(WAKE_REASON);
        let activity =
            NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, &reason);
        Some(Self { activity })
    }
}

impl Drop for WakeRequest {
    fn drop(&mut self) {
        // SAFETY: the object is an activity that was begun and has not been ended.
        unsafe { NSProcessInfo::processInfo().endActivity(&self.activity) };
    }
}
