//! Lines on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// An error with its causes, on one line.
pub fn describe(error: impl Into<anyhow::Error>) -> String {
    format!("{:#}", error.into())
}
