//! macOS and Linux. A desktop's standard streams look like a script's, so the launcher says which it is.

use std::env;
use std::io::{self, IsTerminal};

pub fn is_desktop_launch() -> bool {
    // A terminal can inherit the variable, through a folder that the program opened.
    let has_terminal =
        io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    env::var_os("HORSEPOWER_DESKTOP").is_some_and(|value| value == "1") && !has_terminal
}

pub fn close_console() {}

pub fn open_console() {}
