//! Keeping the machine awake with a power request, which unlike `SetThreadExecutionState` does not
//! belong to a thread.

use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};

use windows_sys::Win32::System::Power::{
    POWER_REQUEST_TYPE, PowerClearRequest, PowerCreateRequest, PowerRequestDisplayRequired,
    PowerRequestExecutionRequired, PowerRequestSystemRequired, PowerSetRequest,
};
use windows_sys::Win32::System::SystemServices::POWER_REQUEST_CONTEXT_VERSION;
use windows_sys::Win32::System::Threading::{
    POWER_REQUEST_CONTEXT_SIMPLE_STRING, REASON_CONTEXT, REASON_CONTEXT_0,
};

use crate::os::WAKE_REASON;

pub(crate) struct WakeRequest {
    handle: OwnedHandle,
    granted: Vec<POWER_REQUEST_TYPE>,
}

impl WakeRequest {
    pub fn new(keeps_display_on: bool) -> Option<Self> {
        let mut reason = Vec::from_iter(WAKE_REASON.encode_utf16().chain([0]));
        let context = REASON_CONTEXT {
            Version: POWER_REQUEST_CONTEXT_VERSION,
            Flags: POWER_REQUEST_CONTEXT_SIMPLE_STRING,
            Reason: REASON_CONTEXT_0 {
                SimpleReasonString: reason.as_mut_ptr(),
            },
        };
        // SAFETY: the reason ends in a NUL. The call returns a handle of our own, or an invalid one.
        let handle = unsafe { HandleOrInvalid::from_raw_handle(PowerCreateRequest(&context)) };
        let handle = OwnedHandle::try_from(handle).ok()?;

        // Modern Standby suspends programs once the display is off, unless execution is required.
        let granted = [PowerRequestSystemRequired, PowerRequestExecutionRequired]
            .into_iter()
            .chain(keeps_display_on.then_some(PowerRequestDisplayRequired))
            // SAFETY: the handle is an open power request.
            .filter(|&kind| unsafe { PowerSetRequest(handle.as_raw_handle(), kind) } != 0)
            .collect();
        Some(Self { handle, granted })
    }
}

impl Drop for WakeRequest {
    fn drop(&mut self) {
        for &kind in &self.granted {
            // SAFETY: the handle is an open power request.
            unsafe { PowerClearRequest(self.handle.as_raw_handle(), kind) };
        }
    }
}
