//! The renderer's CPU side over a simulated GPU, which needs no adapter.

use serde_json::Value;

use crate::sandbox::Sandbox;

const SCENE: &str = "bench --scene --simulate-gpu integrated --horses 20000 --frames 2";

fn number(result: &Value, field: &str) -> f64 {
    result[field]
        .as_f64()
        .unwrap_or_else(|| panic!("{field} in {result}"))
}

#[test]
fn the_pools_far_field_takes_work_from_the_gpu_and_is_not_compared_with_the_gpus() {
    let sandbox = Sandbox::new();
    let [cpu, gpu] = ["", "--far-field gpu"].map(|flag| sandbox.json(&format!("{SCENE} {flag}")));
    assert_eq!([&cpu["far_field"], &gpu["far_field"]], ["cpu", "gpu"]);
    assert!(number(&cpu, "horses_far") > 0.9 * number(&cpu, "horses_drawn"));
    assert_eq!(number(&gpu, "horses_far"), 0.0);
    for field in ["upload_bytes", "simulated_gpu_ms"] {
        assert!(number(&cpu, field) < number(&gpu, field), "{field}");
    }
    for field in ["horses_drawn", "state_hash"] {
        assert_eq!(cpu[field], gpu[field]);
    }

    for (name, result) in [("cpu.json", cpu), ("gpu.json", gpu)] {
        std::fs::write(sandbox.path(name), result.to_string()).unwrap();
    }
    let mut compare = sandbox.command("compare cpu.json gpu.json --fail-below 99");
    let output = compare.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("far_field: cpu in A, gpu in B"));
}

#[test]
fn the_scene_score_draws_every_horse_while_the_rivers_run() {
    let sandbox = Sandbox::new();
    for (horses, frames, flags) in [
        (2000, 900, ""),
        (24_000, 150, "--seed 2"),
        (24_000, 30, "--quality low"),
        (200_000, 3, ""),
    ] {
        let run = format!("--horses {horses} --frames {frames} {flags}");
        let result = sandbox.json(&format!("bench --scene --simulate-gpu discrete {run}"));
        // Other tests run beside this one.
        assert!(
            result["outcome"] == "ok" || result["cause"] == "other-programs",
            "{result}"
        );
        assert_eq!(number(&result, "horses_drawn"), f64::from(horses), "{run}");
    }
}

#[test]
fn a_simulated_score_is_never_recorded() {
    let sandbox = Sandbox::exclusive();
    let result = sandbox.json("bench --scene --quick --simulate-gpu discrete --target-fps 5");
    assert_eq!(result["workload"], "scene-2");
    assert!(!sandbox.path("home/scores.jsonl").exists());
}
