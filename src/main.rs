//! Horsepower: a demo and CPU benchmark in which a faster processor means more horses.

mod camera;
mod cli;
mod commands;
mod graphics;
mod live;
mod play;
mod run;
mod scene;
mod steed;

use std::process::ExitCode;

use clap::Parser;
use horsepower_profile::CountingAllocator;

/// For the overlay's count of allocations.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    commands::dispatch(cli::Cli::parse()).unwrap_or_else(|error| {
        match error.downcast::<clap::Error>() {
            Ok(bad_usage) => bad_usage.exit(),
            Err(error) => {
                commands::say(format_args!("error: {error:#}"));
                ExitCode::FAILURE
            }
        }
    })
}
