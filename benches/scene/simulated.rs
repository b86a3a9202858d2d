//! The CPU's side of the renderer at real counts, over the simulated GPUs.

use std::fs;

use horsepower_records::RunResult;
use serde_json::Value;

use crate::SCENE;
use crate::support::{horsepower, result_of, row};
use crate::turns::{median, medians, run};

pub fn measure() {
    two_threads_against_one("discrete");
    two_threads_against_one("integrated");
    modelled_time();
    demo_at_4k();
    serial_work();
    cost_of_a_drawn_horse();
}

fn horses(result: &RunResult) -> f64 {
    result.horses.unwrap_or_default().into()
}

fn two_threads_against_one(gpu: &str) {
    let mut limits = Vec::new();
    let [one, two, gain] = medians(3, || {
        let [one, two] = [1, 2].map(|threads| {
            let result = run(&format!(
                "{SCENE} --simulate-gpu {gpu} --quick --threads {threads}"
            ));
            limits.push(result.limited_by.to_string());
            horses(&result)
        });
        [one, two, two / one]
    });
    limits.dedup();
    row(
        &format!("Two threads against one, {gpu}: {two} and {one}"),
        format!("{gain:.2}x {}", limits.join(", ")),
        "at least 1.7x, CPU",
    );
}

fn modelled_time() {
    let [few, many] = [50_000, 200_000].map(|horses| {
        let flags = format!("--simulate-gpu integrated --quality medium --horses {horses}");
        let result = run(&format!("{SCENE} {flags} --frames 60"));
        result.simulated_gpu_ms.expect("the GPU is simulated")
    });
    row(
        "Modelled time, integrated, 200,000 horses",
        format!("{many:.1} ms"),
        "under 25 ms",
    );
    row(
        "  against 50,000",
        format!("{:.2}x", many / few),
        "at most 1.25x",
    );
}

fn demo_at_4k() {
    let result = run("--simulate-gpu integrated --size 3840x2160 --seconds 20");
    row(
        &format!("The demo at 4K, integrated: {} horses", horses(&result)),
        format!(
            "{:.1} fps {}",
            1e3 / result.frame_ms.mean,
            result.limited_by
        ),
        "30 fps, CPU",
    );
}

/// With one thread in the pool, the render thread has a core to itself, so its span is all work.
fn serial_work() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let path = folder.path().join("trace.json");
    let flags = "--simulate-gpu discrete --horses 200000 --frames 60 --threads 1 --trace";
    let [main_ms, render_ms] = medians(3, || {
        let result = result_of(horsepower(&format!("{SCENE} {flags}")).arg(&path));
        let trace = fs::read(&path).expect("it saved a trace");
        let trace: Value = serde_json::from_slice(&trace).expect("a trace is JSON");
        let events = trace["traceEvents"].as_array().into_iter().flatten().rev();
        let spans = events.filter(|event| event["name"] == "render");
        let spans_us = spans.filter_map(|span| span["dur"].as_f64()).take(50);
        [result.stage_ms.serial, median(spans_us.collect()) / 1e3]
    });
    row(
        "Serial work at 200,000 horses, on the main thread",
        format!("{main_ms:.2} ms"),
        "under 2 ms",
    );
    row(
        "  on the render thread",
        format!("{render_ms:.2} ms"),
        "under 5 ms",
    );
}

fn cost_of_a_drawn_horse() {
    let kernel = if cfg!(target_arch = "x86_64") {
        "avx2"
    } else {
        "auto"
    };
    let flags = format!("--horses 100000 --frames 10 --threads 1 --kernel {kernel}");
    let [ratio] = medians(3, || {
        let drawn = run(&format!("{SCENE} --simulate-gpu discrete {flags}"));
        [drawn.frame_ms.p50 / run(&format!("bench {flags}")).frame_ms.p50]
    });
    row(
        &format!("A drawn horse against one in the CPU score, {kernel}"),
        format!("{ratio:.2}x"),
        "at most 1.25x",
    );
}
