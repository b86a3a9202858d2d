//! The exit status.

use anyhow::Result;
use clap::CommandFactory;
use clap::error::ErrorKind;

use super::args::Cli;
use crate::config::UsageError;
use crate::terminal::{describe, keep_error, say};

pub type Status = u8;

pub const SUCCESS: Status = 0;
const FAILURE: Status = 1;

/// Prints the error, if there is one.
pub fn of(result: Result<Status>) -> Status {
    result.unwrap_or_else(|error| {
        if error.is::<UsageError>() {
            return of_usage(&Cli::command().error(ErrorKind::ArgumentConflict, error));
        }
        let message = describe(error);
        say(format_args!("error: {message}"));
        keep_error(message);
        FAILURE
    })
}

/// Prints what clap has to say: help, with status 0, or bad usage, with status 2.
pub fn of_usage(answer: &clap::Error) -> Status {
    let _ = answer.print();
    if answer.use_stderr() {
        keep_error(answer);
    }
    answer.exit_code() as Status
}
