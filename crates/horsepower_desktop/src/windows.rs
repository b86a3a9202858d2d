//! Windows. The program is a console program, so that shells wait for it and can pipe its output.
//!
//! A double-click gives such a program a console of its own. From Windows 11 24H2 it gives none,
//! if the manifest's `consoleAllocationPolicy` is `detached`.

#![expect(unsafe_code, reason = "calls the console and window station APIs")]

use std::ptr;

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    AllocConsole, FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle,
    STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::StationsAndDesktops::{
    GetProcessWindowStation, GetUserObjectInformationW, UOI_FLAGS, USEROBJECTFLAGS,
};
use windows_sys::Win32::System::Threading::{GetStartupInfoW, STARTF_USESHOWWINDOW, STARTUPINFOW};
use windows_sys::Win32::UI::WindowsAndMessaging::{SW_HIDE, WSF_VISIBLE};

const STREAMS: [STD_HANDLE; 3] = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];

pub fn is_desktop_launch() -> bool {
    console_users() <= 1
        && !STREAMS.into_iter().any(is_redirected)
        && was_asked_to_show_window()
        && has_visible_desktop()
}

pub fn close_console() {
    // SAFETY: the call has no preconditions.
    if console_users() == 1 && unsafe { FreeConsole() } != 0 {
        // The handles are closed now. A file opened later could get the same number, and the output.
        for stream in STREAMS {
            // SAFETY: null stands for no stream, and the standard library asks anew at each use.
            unsafe { SetStdHandle(stream, ptr::null_mut()) };
        }
    }
}

pub fn open_console() {
    // SAFETY: the call has no preconditions. It fails and changes nothing if there is a console.
    unsafe { AllocConsole() };
}

/// How many processes share this one's console, itself included. Zero if it has none.
fn console_users() -> u32 {
    let mut id = 0;
    // SAFETY: the list has room for one id. If that is too few, the call only counts.
    unsafe { GetConsoleProcessList(&mut id, 1) }
}

/// Whether the stream is a file, a pipe or `NUL`, rather than a console or nothing.
fn is_redirected(stream: STD_HANDLE) -> bool {
    let mut mode = 0;
    // SAFETY: both queries fail cleanly on a null or invalid handle, and `mode` is writable.
    unsafe {
        let handle = GetStdHandle(stream);
        GetFileType(handle) != FILE_TYPE_UNKNOWN && GetConsoleMode(handle, &mut mode) == 0
    }
}

/// Explorer says how to show the first window. A terminal or a program that spawns this one does
/// not, or asks to hide it.
fn was_asked_to_show_window() -> bool {
    let mut startup = STARTUPINFOW::default();
    // SAFETY: `startup` is writable.
    unsafe { GetStartupInfoW(&mut startup) };
    startup.dwFlags & STARTF_USESHOWWINDOW != 0 && i32::from(startup.wShowWindow) != SW_HIDE
}

/// False under a service or an unattended scheduled task, where nobody could dismiss a dialog.
fn has_visible_desktop() -> bool {
    let mut station = USEROBJECTFLAGS::default();
    // SAFETY: `station` is writable, and is the type and size that `UOI_FLAGS` fills.
    let is_known = unsafe {
        GetUserObjectInformationW(
            GetProcessWindowStation(),
            UOI_FLAGS,
            (&raw mut station).cast(),
            size_of::<USEROBJECTFLAGS>() as u32,
            ptr::null_mut(),
        ) != 0
    };
    is_known && station.dwFlags & WSF_VISIBLE.cast_unsigned() != 0
}
