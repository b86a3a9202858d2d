//! `--single`, `--minutes`, `--card`, and what a result says of the machine.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

#[test]
fn single_adds_one_threads_score_and_a_card_needs_no_display() {
    let sandbox = Sandbox::exclusive();
    let result = sandbox.json("bench --quick --single --target-fps 10 --threads 2 --card card.png");
    let single = &result["single"];
    let (one, all) = (number(&single["horses"]), number(&result["horses"]));
    assert!((number(&single["interval"][0])..=number(&single["interval"][1])).contains(&one));
    assert_eq!(number(&single["speedup"]), all / one);
    assert_eq!(result["threads"], 2);
    assert_eq!(result["outcome"] == "unstable", result["cause"].is_string());
    assert_eq!(
        image::image_dimensions(sandbox.path("card.png")).unwrap(),
        (1200, 630)
    );
    assert_eq!(
        sandbox.json("scores")["scores"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn flags_that_contradict_each_other_are_refused_at_once() {
    let sandbox = Sandbox::new();
    for (args, cause) in [
        ("--single --horses 10", "cannot have a number for --horses"),
        (
            "--minutes 1 --horses 10",
            "cannot have a number for --horses",
        ),
        ("--single --scene", "--scene"),
        ("--minutes 0", "--minutes"),
        ("--minutes nan", "--minutes"),
        ("--card a.png --json a.png", "a.png"),
    ] {
        let (status, message) = sandbox.refusal(&format!("bench {args}"));
        assert!(status == 2 && message.contains(cause), "{args}: {message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_passes_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let sandbox = Sandbox::exclusive();
    let mut command =
        sandbox.command("bench --minutes 60 --target-fps 10 --json - --html report.html");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("pass 2:")));
    crate::sandbox::interrupt(&child);

    let result = crate::sandbox::json_of(child.wait_with_output().unwrap());
    let passes = result["passes"].as_array().unwrap();
    assert!(number(&passes[0]["seconds"]) < number(&passes[1]["seconds"]));
    let counts = || passes.iter().map(|pass| number(&pass["horses"]));
    let (worst, best) = (
        counts().fold(f64::MAX, f64::min),
        counts().fold(0.0, f64::max),
    );
    assert_eq!(number(&result["stability"]), worst / best);
    assert!(
        std::fs::read_to_string(sandbox.path("report.html"))
            .unwrap()
            .contains("<svg")
    );
}

/// Runs `work` while every CPU is kept busy. It must not panic, or the load never ends.
fn under_load<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::thread;

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let value = work();
        is_done.store(true, Relaxed);
        value
    })
}

#[test]
fn a_busy_machine_is_named_as_the_cause() {
    let sandbox = Sandbox::exclusive();
    let mut bench = sandbox.command("bench --quick --target-fps 10 --json -");
    // Under load a search may run out of time, and such a result names no cause.
    let result = (0..8)
        .map(|_| crate::sandbox::json_of(under_load(|| bench.output()).unwrap()))
        .find(|result| result["outcome"] != "too-short")
        .expect("every search ran out of time");
    assert!(number(&result["conditions"]["memory_bytes"]) > 0.0);
    // Some sandboxes hide the OS's counters.
    if result.get("interference") != Some(&Value::Null) {
        assert!(number(&result["interference"]) > 0.05, "{result}");
        assert_eq!(
            [&result["outcome"], &result["cause"]],
            ["unstable", "other-programs"],
            "{result}"
        );
    }
}
