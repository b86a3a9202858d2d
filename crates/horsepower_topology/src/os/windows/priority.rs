//! The calling thread's priority and power throttling.

use std::cell::Cell;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_CALL_NOT_IMPLEMENTED, ERROR_INVALID_FUNCTION, ERROR_INVALID_PARAMETER,
    ERROR_NOT_SUPPORTED,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, GetThreadPriority, SetThreadInformation, SetThreadPriority,
    THREAD_POWER_THROTTLING_CURRENT_VERSION, THREAD_POWER_THROTTLING_EXECUTION_SPEED,
    THREAD_POWER_THROTTLING_STATE, THREAD_PRIORITY, THREAD_PRIORITY_ABOVE_NORMAL,
    THREAD_PRIORITY_LOWEST, ThreadPowerThrottling,
};

use super::calls::check;
use crate::urgency::Urgency;

thread_local! {
    /// The priority to return to, while this thread has another urgency than `Frame`.
    static FRAME_PRIORITY: Cell<Option<THREAD_PRIORITY>> = const { Cell::new(None) };
}

/// Throttling the execution speed is EcoQoS. Turning it off also stops Windows from throttling
/// the thread when its window is not in front.
pub(super) fn set_throttling(urgency: Urgency) -> io::Result<()> {
    let state = THREAD_POWER_THROTTLING_STATE {
        Version: THREAD_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: THREAD_POWER_THROTTLING_EXECUTION_SPEED,
        StateMask: match urgency {
            Urgency::Critical | Urgency::Frame => 0,
            Urgency::Background => THREAD_POWER_THROTTLING_EXECUTION_SPEED,
        },
    };
    let (start, bytes) = (ptr::from_ref(&state).cast(), size_of_val(&state) as u32);
    // SAFETY: the call reads `bytes` bytes, and `state` is the structure that this class takes.
    let set =
        unsafe { SetThreadInformation(GetCurrentThread(), ThreadPowerThrottling, start, bytes) };
    match check(set) {
        Err(error) if lacks_throttling(&error) => Ok(()),
        result => result,
    }
}

/// A system that does not know of throttling has none to turn off.
fn lacks_throttling(error: &io::Error) -> bool {
    let code = error.raw_os_error().map(i32::cast_unsigned);
    matches!(
        code,
        Some(
            ERROR_INVALID_FUNCTION
                | ERROR_INVALID_PARAMETER
                | ERROR_NOT_SUPPORTED
                | ERROR_CALL_NOT_IMPLEMENTED
        )
    )
}

pub(super) fn set_priority(urgency: Urgency) -> io::Result<()> {
    let frame_priority = FRAME_PRIORITY.get().unwrap_or_else(own_priority);
    let priority = match urgency {
        Urgency::Critical => frame_priority.max(THREAD_PRIORITY_ABOVE_NORMAL),
        Urgency::Frame => frame_priority,
        Urgency::Background => THREAD_PRIORITY_LOWEST,
    };
    if priority != own_priority() {
        // SAFETY: the calls take no pointer.
        check(unsafe { SetThreadPriority(GetCurrentThread(), priority) })?;
    }
    FRAME_PRIORITY.set((urgency != Urgency::Frame).then_some(frame_priority));
    Ok(())
}

fn own_priority() -> THREAD_PRIORITY {
    // SAFETY: the calls take no pointer. They cannot fail for the calling thread.
    unsafe { GetThreadPriority(GetCurrentThread()) }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::{Topology, place_current_thread};

    /// The priority after each of `urgencies`, on a new thread that starts at `first`.
    fn priorities<const N: usize>(first: THREAD_PRIORITY, urgencies: [Urgency; N]) -> [i32; N] {
        let cpus = Topology::detect().all_cpus();
        let visit = move || {
            // SAFETY: the calls take no pointer.
            check(unsafe { SetThreadPriority(GetCurrentThread(), first) }).unwrap();
            urgencies.map(|urgency| {
                place_current_thread(&cpus, urgency).unwrap();
                own_priority()
            })
        };
        thread::spawn(visit).join().unwrap()
    }

    #[test]
    fn each_urgency_has_its_priority_and_frame_work_keeps_the_threads_own() {
        use Urgency::{Background, Critical, Frame};
        let urgencies = [Frame, Critical, Background, Critical, Frame];
        assert_eq!(priorities(0, urgencies), [0, 1, -2, 1, 0]);
        assert_eq!(priorities(2, urgencies), [2, 2, -2, 2, 2]);
    }
}
