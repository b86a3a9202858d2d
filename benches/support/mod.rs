//! Runs the real binary, and prints a row of a table.

use std::path::Path;
use std::process::Command;

use horsepower_records::RunResult;

pub fn bench(flags: &str, model: Option<&Path>) -> RunResult {
    let mut command = Command::new(env!("CARGO_BIN_EXE_horsepower"));
    command
        .args(["bench", "--no-record", "--json", "-"])
        .args(flags.split(' '));
    if let Some(model) = model {
        command.arg("--model").arg(model);
    }
    let output = command.output().expect("the binary runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).expect("the binary prints a result")
}

pub fn row(measure: &str, figure: String, target: &str) {
    println!("{measure:<58}{figure:>12}   {target}");
}
