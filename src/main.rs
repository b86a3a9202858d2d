//! Horsepower: a demo and CPU benchmark in which a faster processor means more horses.

// Each layer imports only from those listed before it.
mod terminal;

mod config;

mod run;

mod graphics;

mod scene;

mod bench;

mod doctor;

mod play;

mod demo;

mod cli;

use std::panic;
use std::process::ExitCode;

use horsepower_profile::CountingAllocator;

/// For the overlay's count of allocations.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    let status = panic::catch_unwind(cli::run);
    terminal::show_kept_error();
    status
        .unwrap_or_else(|panic| panic::resume_unwind(panic))
        .into()
}
