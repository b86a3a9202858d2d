//! The exit status.

use anyhow::Result;
use clap::CommandFactory;
use clap::error::ErrorKind;

use super::args::Cli;
use crate::config::UsageError;
use crate::terminal::{describe, say};

pub type Status = u8;

pub const SUCCESS: Status = 0;
const FAILURE: Status = 1;

/// Prints the error, if there is one. Bad usage exits as it does in clap, with status 2.
pub fn of(result: Result<Status>) -> Status {
    result.unwrap_or_else(|error| {
        if error.is::<UsageError>() {
            Cli::command()
                .error(ErrorKind::ArgumentConflict, error)
                .exit();
        }
        say(format_args!("error: {}", describe(error)));
        FAILURE
    })
}
