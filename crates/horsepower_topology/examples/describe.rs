//! Draws this machine and times its cores, or draws the recording that is named.
//!
//! `cargo run --release -p horsepower_topology --example describe [RECORDING]`

use std::error::Error;
use std::process::ExitCode;

use horsepower_topology::{Topology, measure};

fn main() -> ExitCode {
    if let Err(error) = describe() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn describe() -> Result<(), Box<dyn Error>> {
    match std::env::args_os().nth(1) {
        Some(path) => println!("{}", Topology::read_recording(path)?),
        None => println!("{}\n\n{}", Topology::detect(), measure()?),
    }
    Ok(())
}
