//! Starts this test program again in several ways, and asks it how it was started.

use std::env;
use std::process::{self, Command};

use horsepower_desktop::DesktopLaunch;

/// The test to run, and a filter that matches no test and marks the process as the child.
const CHILD_ARGUMENTS: [&str; 3] = ["--exact", "redirected_output_is_a_script", "as-child"];
const DESKTOP: i32 = 10;
const SCRIPT: i32 = 11;

fn with_redirected_output(variables: &[(&str, &str)]) -> Option<i32> {
    let child = Command::new(env::current_exe().unwrap())
        .args(CHILD_ARGUMENTS)
        .env_remove("CI")
        .env_remove("HORSEPOWER_DESKTOP")
        .envs(variables.iter().copied())
        .output();
    child.unwrap().status.code()
}

#[test]
fn redirected_output_is_a_script() {
    if env::args().any(|argument| argument == "as-child") {
        process::exit(DesktopLaunch::detect().map_or(SCRIPT, |_| DESKTOP));
    }
    assert_eq!(with_redirected_output(&[]), Some(SCRIPT));
}

#[cfg(unix)]
#[test]
fn a_launcher_sets_the_variable_and_ci_overrides_it() {
    let launcher = ("HORSEPOWER_DESKTOP", "1");
    assert_eq!(with_redirected_output(&[launcher]), Some(DESKTOP));
    assert_eq!(
        with_redirected_output(&[launcher, ("CI", "true")]),
        Some(SCRIPT)
    );
    assert_eq!(
        with_redirected_output(&[("HORSEPOWER_DESKTOP", "0")]),
        Some(SCRIPT)
    );
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "`Command` cannot say how to show a window")]
mod windows {
    use std::fs::File;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::ptr::null;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::*;
    use windows_sys::Win32::UI::WindowsAndMessaging::{SW_HIDE, SW_SHOWNORMAL};

    use super::*;

    fn start(console: PROCESS_CREATION_FLAGS, show: Option<i32>, output: Option<File>) -> i32 {
        let program = env::current_exe().unwrap();
        let line = format!("\"{}\" {}\0", program.display(), CHILD_ARGUMENTS.join(" "));
        let mut line: Vec<u16> = line.encode_utf16().collect();
        let variables: Vec<u16> = (env::vars().filter(|(name, _)| name != "CI"))
            .flat_map(|(name, value)| {
                format!("{name}={value}\0")
                    .encode_utf16()
                    .collect::<Vec<_>>()
            })
            .chain([0])
            .collect();
        let mut startup = STARTUPINFOW {
            cb: size_of::<STARTUPINFOW>() as u32,
            dwFlags: show.map_or(0, |_| STARTF_USESHOWWINDOW),
            wShowWindow: show.unwrap_or(0) as u16,
            ..Default::default()
        };
        if let Some(file) = &output {
            startup.dwFlags |= STARTF_USESTDHANDLES;
            startup.hStdOutput = file.as_raw_handle();
            // SAFETY: the file is open.
            unsafe {
                SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
            };
        }
        let (mut child, mut status) = (PROCESS_INFORMATION::default(), 0);
        // SAFETY: the strings are terminated and outlive the call, and the handles are ours to close.
        unsafe {
            let started = CreateProcessW(
                null(),
                line.as_mut_ptr(),
                null(),
                null(),
                output.is_some().into(),
                console | CREATE_UNICODE_ENVIRONMENT,
                variables.as_ptr().cast(),
                null(),
                &startup,
                &mut child,
            );
            assert_ne!(started, 0);
            let _handles =
                [child.hProcess, child.hThread].map(|handle| OwnedHandle::from_raw_handle(handle));
            WaitForSingleObject(child.hProcess, INFINITE);
            GetExitCodeProcess(child.hProcess, &mut status);
        }
        status.cast_signed()
    }

    #[test]
    #[ignore = "needs a desktop, and opens consoles on it"]
    fn only_a_visible_launch_with_no_output_of_its_own_is_from_the_desktop() {
        let shown = Some(SW_SHOWNORMAL);
        // As Explorer starts it, before and since Windows 11 24H2.
        assert_eq!(start(CREATE_NEW_CONSOLE, shown, None), DESKTOP);
        assert_eq!(start(DETACHED_PROCESS, shown, None), DESKTOP);

        assert_eq!(start(CREATE_NEW_CONSOLE, Some(SW_HIDE), None), SCRIPT);
        assert_eq!(start(CREATE_NO_WINDOW, None, None), SCRIPT);
        assert_eq!(start(DETACHED_PROCESS, None, None), SCRIPT);
        let discarded = File::options().write(true).open("NUL").unwrap();
        assert_eq!(start(DETACHED_PROCESS, shown, Some(discarded)), SCRIPT);
    }
}
