//! The commands, flags and JSON fields that scripts rely on. Nothing here needs a display.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SMALL: &str = "bench --horses 300 --frames 4";

#[test]
fn a_result_has_the_promised_fields() {
    let result = Sandbox::new().json(&format!("{SMALL} --threads 2"));
    for (pointer, value) in [
        ("/format", json!(1)),
        ("/workload", json!("cpu-2")),
        ("/horses", json!(300)),
        ("/threads", json!(2)),
        ("/limited_by", json!("cpu")),
        ("/model/name", json!("horse")),
    ] {
        assert_eq!(result.pointer(pointer), Some(&value), "{pointer}");
    }
    for pointer in [
        "/target_fps",
        "/frame_ms/mean",
        "/frame_ms/p50",
        "/frame_ms/p99",
        "/stage_ms/herd",
        "/stage_ms/animate",
        "/stage_ms/serial",
    ] {
        assert!(
            result
                .pointer(pointer)
                .and_then(Value::as_f64)
                .is_some_and(|value| value > 0.0),
            "{pointer}"
        );
    }
    assert!(
        result["kernel"].is_string()
            && result["outcome"].is_string()
            && result["machine"].is_object()
    );
    assert!(result.get("horses_drawn").is_none());
}

#[test]
fn the_hash_follows_the_work_and_not_the_threads() {
    let sandbox = Sandbox::new();
    let hash = |flags: &str| {
        sandbox.json(flags)["state_hash"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let schedules = [
        "--threads 1",
        "--threads 3 --job-us 1",
        "--threads 8 --placement pinned",
        "--threads 2 --slow-worker 1:3 --spikes 0.5",
    ];
    let same: HashSet<_> = schedules
        .map(|flags| hash(&format!("{SMALL} {flags}")))
        .into();
    assert_eq!(same.len(), 1);

    let mut all = same;
    all.extend(
        ["--seed 2", "--skinning gpu", "--kernel reference"]
            .map(|flags| hash(&format!("{SMALL} {flags}"))),
    );
    all.insert(hash("bench --horses 300 --frames 5"));
    assert_eq!(all.len(), 5);
}

#[test]
fn a_bad_value_is_refused_with_its_limit() {
    let sandbox = Sandbox::new();
    for (args, limit) in [
        ("--threads 0", "1024"),
        ("bench --threads 1000000", "1024"),
        ("bench --threads -1", "1024"),
        ("sweep --threads 1,0", "1024"),
        ("--target-fps NaN", "10000"),
        ("bench --target-fps 0", "0.1"),
        ("bench --horses 5000000000", "16000000"),
        ("bench --horses 5 --frames 0", "10000000"),
        ("bench --frames 5", "--horses"),
        ("--spikes 2", "0 to 1"),
        ("--size 0x100", "8192"),
        ("--seconds inf", "10000000"),
        ("bench --kernel warp", "reference"),
        ("bench --threads 2 --slow-worker 2:1.5", "thread count, 2"),
        ("bench --screenshot a.png", "--scene"),
        ("bench --json - --frames-csv -", "only one"),
        ("play --level 0", "from 1"),
        ("bench --target-fps 29,97", "29.97"),
        ("bench --horses auto --frames 5", "--horses"),
        ("--seed lucky", "random"),
        ("--size 640x360 --fullscreen", "--fullscreen"),
    ] {
        let (status, message) = sandbox.refusal(args);
        assert!(
            status == 2 && message.contains(limit),
            "{args}: {status}: {message}"
        );
    }
}

#[test]
fn a_count_is_read_as_people_write_it() {
    for horses in ["1,200", "1_200", "1.2k"] {
        let result = Sandbox::new().json(&format!("bench --horses {horses} --frames 1"));
        assert_eq!(result["horses"], 1200, "{horses}");
    }
}

#[test]
fn a_random_seed_is_reported_and_can_be_run_again() {
    let sandbox = Sandbox::new();
    let run = |seed: &str| sandbox.json(&format!("{SMALL} --seed {seed}"));
    let (first, second) = (run("random"), run("random"));
    assert_ne!(first["state_hash"], second["state_hash"]);
    let again = run(first["settings"]["tuning"]["seed"].as_str().unwrap());
    assert_eq!(again["state_hash"], first["state_hash"]);
}

#[test]
fn a_long_run_tells_a_log_of_its_progress() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bench --horses 1000 --frames 10000000");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(line.unwrap().unwrap().ends_with("%  1,000 horses"));
}

#[test]
fn a_bad_file_is_named_before_any_run() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("junk"), "not what was asked for").unwrap();
    for (args, name) in [
        ("bench --json nowhere/a.json", "nowhere"),
        ("sweep --html nowhere/a.html", "nowhere"),
        ("--screenshot nowhere/a.png", "nowhere"),
        ("bench --model junk", "junk"),
        ("model missing.glb", "missing.glb"),
        ("topology --from junk", "junk"),
        ("compare junk junk", "junk"),
    ] {
        let (status, message) = sandbox.refusal(args);
        assert!(
            status == 1 && message.contains(name),
            "{args}: {status}: {message}"
        );
    }
}

#[test]
fn every_command_has_help() {
    for command in [
        "", "bench", "sweep", "scores", "compare", "topology", "model", "play",
    ] {
        let help = Sandbox::new()
            .command(command)
            .arg("--help")
            .output()
            .unwrap();
        assert!(
            help.status.success() && String::from_utf8(help.stdout).unwrap().contains("--json"),
            "{command}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_demo_says_so_and_runs_the_benchmark() {
    let sandbox = Sandbox::new();
    let mut demo = sandbox.command("--horses 50 --json -");
    let output = demo
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr.clone()).unwrap();
    assert_eq!(
        said.lines()
            .filter(|line| line.starts_with("No ") && line.contains("bench"))
            .count(),
        1,
        "{said}"
    );
    assert!(!said.contains("panic") && !said.contains(".rs"), "{said}");
    assert!(
        said.contains("DISPLAY") || said.contains("adapter"),
        "{said}"
    );
    assert_eq!(crate::sandbox::json_of(output)["workload"], "cpu-2");
}

#[test]
fn a_score_is_recorded_listed_exported_and_compared() {
    let sandbox = Sandbox::exclusive();
    // On a busy machine a search may run out of time, and is then not recorded.
    let is_recorded = (0..8).any(|_| {
        let mut bench = sandbox.command("bench --quick --label =first --json a.json");
        bench.output().unwrap().status.success() && sandbox.path("home/scores.jsonl").exists()
    });
    assert!(is_recorded);
    assert_eq!(
        sandbox.json("compare a.json a.json --fail-below 1")["comparable"],
        true
    );

    let horses = serde_json::from_slice::<Value>(&fs::read(sandbox.path("a.json")).unwrap())
        .unwrap()["horses"]
        .to_string();
    let csv = String::from_utf8(sandbox.command("scores --csv").output().unwrap().stdout).unwrap();
    assert_eq!(csv.lines().count(), 2, "{csv}");
    assert!(csv.contains(&horses) && csv.contains("'=first"), "{csv}");
}

#[test]
fn the_built_in_horse_is_as_rich_as_promised_and_can_be_posed() {
    let sandbox = Sandbox::new();
    let model = sandbox.json("model --clip gallop --at 0.2 --obj gallop.obj");
    let figure = |name: &str| model[name].as_f64().unwrap();
    assert!(
        figure("vertices") >= 2000.0
            && figure("joints") >= 40.0
            && figure("mean_influences") >= 2.0
    );

    sandbox.json("model --obj rest.obj");
    let [gallop, rest] =
        ["gallop.obj", "rest.obj"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap());
    assert_eq!(
        gallop.lines().filter(|line| line.starts_with("v ")).count() as f64,
        figure("vertices")
    );
    assert_ne!(gallop, rest);
}

#[test]
fn a_recorded_machine_reads_back() {
    let sandbox = Sandbox::new();
    let (here, recorded) = (
        sandbox.json("topology --record machine.txt"),
        sandbox.json("topology --from machine.txt"),
    );
    assert!(recorded["logical_cpus"].as_u64() >= here["logical_cpus"].as_u64());
    assert!(here["physical_cores"].as_u64() >= Some(1) && here["classes"][0]["cpus"].is_array());
}

#[cfg(feature = "profile")]
#[test]
fn a_trace_holds_jobs_and_a_csv_holds_frames() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!(
        "{SMALL} --trace trace.json --frames-csv frames.csv"
    ));
    let trace: Value =
        serde_json::from_slice(&fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert!(
        events
            .iter()
            .any(|event| event["cat"] == "job" && event["ph"] == "X" && event["name"] == "animate")
    );
    assert!(events.iter().any(|event| event["name"] == "thread_name"));
    assert_eq!(
        fs::read_to_string(sandbox.path("frames.csv"))
            .unwrap()
            .lines()
            .count(),
        1 + 4
    );
}
