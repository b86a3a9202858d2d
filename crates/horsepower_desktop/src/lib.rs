//! Lets one program be both a command-line tool and a desktop application.
//!
//! Someone who double-clicks a program has no terminal in which to read an error, and wants no
//! console beside its window. A script wants the opposite: text, an exit status, and nothing that
//! waits for a click.
//!
//! ```no_run
//! use horsepower_desktop::DesktopLaunch;
//!
//! # fn run() -> std::io::Result<()> { Ok(()) }
//! let desktop = DesktopLaunch::detect();
//! if let Some(desktop) = desktop {
//!     desktop.close_console();
//! }
//! if let Err(error) = run() {
//!     eprintln!("error: {error}");
//!     if let Some(desktop) = desktop {
//!         desktop.show_error("Horsepower", &error.to_string());
//!     }
//! }
//! ```

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix.rs")]
mod os;

use rfd::{MessageDialog, MessageLevel};

/// Proof that the program was started from the desktop, and not by a terminal or a script.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DesktopLaunch;

impl DesktopLaunch {
    /// Finds out how the program was started. Call it once, before the console is opened or closed.
    ///
    /// - On Windows, a desktop launch is one that asks for a visible window, shares no console
    ///   with another process, and redirects no standard stream.
    /// - Elsewhere, it is one with `HORSEPOWER_DESKTOP=1` and no terminal. The `.app` bundle and
    ///   the `.desktop` file set that variable.
    ///
    /// No launch is from the desktop if the variable `CI` is set.
    pub fn detect() -> Option<Self> {
        (std::env::var_os("CI").is_none() && os::is_desktop_launch()).then_some(Self)
    }

    /// Closes the console that Windows opened for this launch, if it did. Later output is discarded.
    ///
    /// Windows then forgets the process's Ctrl-C handlers, so set them afterwards.
    pub fn close_console(self) {
        os::close_console();
    }

    /// Opens a console on Windows, if there is none, for a command whose output is text.
    ///
    /// Windows then forgets the process's Ctrl-C handlers, so set them afterwards.
    pub fn open_console(self) {
        os::open_console();
    }

    /// Shows an error and waits until it is dismissed. On macOS, call it from the main thread.
    ///
    /// On Linux it runs `zenity`, and shows nothing if that is not installed.
    pub fn show_error(self, title: &str, message: &str) {
        MessageDialog::new()
            .set_level(MessageLevel::Error)
            .set_title(title)
            .set_description(message)
            .show();
    }
}
