//! Runs the real binary, and prints a row of a table.

use std::process::Command;

use horsepower_records::RunResult;

/// The binary, with arguments that are separated by spaces.
pub fn horsepower(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_horsepower"));
    command.args(args.split_whitespace());
    command
}

/// Runs a command with no saved settings, and leaves the user's history alone.
pub fn result_of(command: &mut Command) -> RunResult {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    let output = command
        .args(["--json", "-"])
        .env("HORSEPOWER_HOME", home.path())
        .output()
        .expect("the binary runs");
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

pub fn row(measure: &str, figure: String, target: &str) {
    println!("{measure:<58}{figure:>12}   {target}");
}
