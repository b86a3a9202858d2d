//! `compare` with many results, and `scores --import`.

use std::fs;

use serde_json::{Value, json};

use crate::released::sandbox_with;
use crate::sandbox::Sandbox;

/// The released files, and the CPU score again as `slow.json` and `fast.json`, with those labels.
fn sandbox() -> Sandbox {
    let sandbox = sandbox_with(&["cpu.json", "scene.json", "home/scores.jsonl"]);
    let cpu: Value = serde_json::from_slice(&fs::read(sandbox.path("cpu.json")).unwrap()).unwrap();
    for (label, horses, power) in [("slow", 10_000, "battery"), ("fast", 40_000, "mains")] {
        let mut result = cpu.clone();
        result["label"] = json!(label);
        result["horses"] = json!(horses);
        result["interval"] = json!([horses - 100, horses + 100]);
        result["conditions"] = json!({ "power_source": power });
        fs::write(sandbox.path(&format!("{label}.json")), result.to_string()).unwrap();
    }
    sandbox
}

/// The standard output and error of a command that succeeds.
fn printed(sandbox: &Sandbox, args: &str) -> [String; 2] {
    let output = sandbox.command(args).output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{args}: {}", texts[1]);
    texts
}

#[test]
fn files_numbers_and_labels_are_ranked_within_their_workloads() {
    let sandbox = sandbox();
    printed(&sandbox, "scores --import slow.json");
    let ranking = sandbox.json("compare slow 1 scene.json fast.json");
    let names = |group: &Value| -> Value {
        let entries = group["entries"].as_array().unwrap().iter();
        entries.map(|entry| entry["name"].clone()).collect()
    };
    let groups = ranking["groups"].as_array().unwrap();
    assert_eq!(
        groups.iter().map(names).collect::<Value>(),
        json!([["fast.json", "No. 1", "slow"], ["scene.json"]])
    );

    let [chart, _] = printed(&sandbox, "compare slow 1 fast.json --html ranking.html");
    let html = fs::read_to_string(sandbox.path("ranking.html")).unwrap();
    for report in [chart, html] {
        assert!(report.contains("40,000"), "{report}");
        assert!(report.contains("battery in A; mains in C"), "{report}");
    }
}

#[test]
fn only_two_results_can_be_gated() {
    let sandbox = sandbox();
    let status = |results: &str| {
        let mut command = sandbox.command(&format!("compare {results} --fail-below 3"));
        command.output().unwrap().status.code()
    };
    assert_eq!(status("slow.json fast.json"), Some(0));
    assert_eq!(status("fast.json slow.json"), Some(1));
    assert_eq!(status("fast.json slow.json cpu.json"), Some(2));
}

#[test]
fn an_import_adds_each_score_once() {
    let sandbox = sandbox();
    let import = "scores --import slow.json fast.json cpu.json";
    let [table, said] = printed(&sandbox, import);
    assert!(table.contains("40,000"), "{table}");
    assert_eq!(said.trim(), "Added 2 scores; 1 already there.");
    assert_eq!(
        sandbox.json(import)["scores"].as_array().map(Vec::len),
        Some(6)
    );
}

#[test]
fn a_refused_command_names_the_cause_and_changes_nothing() {
    let sandbox = sandbox();
    fs::write(sandbox.path("junk"), "not a result").unwrap();
    let contents = || ["home/scores.jsonl", "fast.json"].map(|name| fs::read(sandbox.path(name)));
    let before = contents().map(Result::unwrap);
    for (args, expected_status, cause) in [
        ("scores --import fast.json junk", 1, "junk"),
        ("scores --import fast.json --csv fast.json", 2, "--csv"),
        ("compare 1 99", 1, "no such number or label"),
        (
            "compare 1 slow.json fast.json --html fast.json",
            2,
            "--html",
        ),
    ] {
        let (status, message) = sandbox.refusal(args);
        assert!(
            status == expected_status && message.contains(cause),
            "{args}: {status}: {message}"
        );
        assert!(contents().map(Result::unwrap) == before, "{args}");
    }
}
