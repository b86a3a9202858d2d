//! Runs under a limit on address space.

use std::process::{Command, Output};

use crate::sandbox::{Sandbox, json_of};

fn run_within(mib: u32, args: &str) -> Output {
    let sandbox = Sandbox::new();
    let script = format!("ulimit -v {} && exec \"$0\" {args}", mib * 1024);
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_horsepower")])
        .env("HORSEPOWER_HOME", sandbox.path("home"))
        .output()
        .unwrap()
}

#[test]
fn too_many_horses_or_threads_are_an_error() {
    for (mib, args, cause) in [
        (
            2048,
            "bench --threads 2 --horses 16000000",
            "not enough memory",
        ),
        (1024, "bench --threads 1024 --horses 10", "threads"),
    ] {
        let output = run_within(mib, args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{args}: {message}");
        assert!(
            message.starts_with("error: ") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn the_search_stops_at_what_memory_holds_and_says_so() {
    let args = "bench --quick --threads 2 --skinning gpu --target-fps 0.1 --json -";
    let result = json_of(run_within(900, args));
    assert_eq!(result["limited_by"], "memory", "{result}");
    assert_eq!(result["outcome"], "capped");
    assert!(result["horses"].as_u64() > Some(100_000), "{result}");
}
