//! Results and folders to test with.

use std::time::Duration;

use horsepower_budget::{Effort, ScoreSearch};
use horsepower_records::{
    Conditions, DataDir, FrameSample, Machine, Model, RunResult, Settings, Setup, Sweep, Workload,
};
use horsepower_topology::Topology;
use serde_json::Value;
use tempfile::TempDir;

pub const MAX_HORSES: u32 = 1_000_000;

pub fn setup() -> Setup {
    Setup {
        workload: Workload::Cpu(1),
        target_fps: 30.0,
        threads: 2,
        kernel: "avx2".into(),
        model: Model {
            name: "horse".into(),
            vertices: 2100,
            joints: 42,
        },
        settings: Settings::default()
            .work("skinning", "cpu")
            .tuning("placement", "float"),
        debug_build: false,
        machine: Machine::of(&Topology::uniform(2)),
        adapter: None,
    }
}

/// A frame that spends 10% on the herd, 80% on animation and 10% serially.
pub fn frame(horses: u32, ms: f64) -> FrameSample {
    let total = Duration::from_secs_f64(ms / 1e3);
    FrameSample {
        horses,
        total,
        herd: total / 10,
        animate: total * 8 / 10,
        serial: total / 10,
    }
}

/// A real search of a noiseless machine that holds `capacity` horses.
pub fn searched(setup: Setup, capacity: f64) -> RunResult {
    let mut search = ScoreSearch::new(setup.target_fps, Effort::Quick, MAX_HORSES);
    let mut frames = Vec::new();
    loop {
        let horses = search.count();
        let frame = frame(
            horses,
            1e3 / setup.target_fps * f64::from(horses) / capacity,
        );
        search.observe(frame.total);
        if search.measuring() {
            frames.push(frame);
        }
        if let Some(estimate) = search.finish() {
            return RunResult::scored(setup, &estimate, &frames);
        }
    }
}

/// An `ok` score with an interval of ±1%.
pub fn score(horses: u32) -> RunResult {
    let mut result = searched(setup(), f64::from(horses));
    result.interval = Some([horses - horses / 100, horses + horses / 100]);
    result
}

pub fn json(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

/// A data directory that does not exist yet, and the folder that it will be in.
pub fn new_data_dir() -> (DataDir, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (
        DataDir::at(folder.path().join("Zoë's new 馬 folder")),
        folder,
    )
}

/// As Windows PowerShell's `>` saves text.
pub fn utf16_crlf(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Runs the calling test again in a process whose files cannot grow past 4 kB or so, as on a full
/// disk, and checks that it passes. That process gets `Some(folder)`; this one gets `None`.
#[cfg(unix)]
pub fn on_a_full_disk(folder: &std::path::Path) -> Option<std::path::PathBuf> {
    use std::{env, process::Command, thread};

    const VARIABLE: &str = "HORSEPOWER_TEST_FULL_FOLDER";
    if let Some(folder) = env::var_os(VARIABLE) {
        return Some(folder.into());
    }
    let child = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" --exact "$1""#])
        .arg(env::current_exe().unwrap())
        .arg(thread::current().name().unwrap())
        .env(VARIABLE, folder)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&child.stdout);
    assert!(report.contains("1 passed"), "{report}");
    None
}

/// A data directory whose history holds `results`.
pub fn data_dir_with(results: &[RunResult]) -> (DataDir, TempDir) {
    let (data_dir, folder) = new_data_dir();
    for result in results {
        data_dir.record(result).unwrap();
    }
    (data_dir, folder)
}

/// A sweep with these thread counts and scores.
pub fn sweep(scores: &[(usize, u32)]) -> Sweep {
    let mut sweep = Sweep::new(&Topology::uniform(8));
    for &(threads, horses) in scores {
        let mut result = score(horses);
        result.setup.threads = threads;
        sweep.push(result);
    }
    sweep
}

/// Checks the page that `to_html` makes of a result with markup in every text, and of that markup.
pub fn assert_markup_is_text(to_html: impl FnOnce(RunResult, &str) -> String) {
    let markup = "<script>";
    let text = || markup.to_owned();
    let mut result = score(1000);
    result.set_single(&score(500), Some(text()));
    let conditions = result.conditions.insert(Conditions::default());
    (conditions.os_version, conditions.power_mode) = (Some(text()), Some(text()));
    (result.label, result.state_hash, result.version) = (Some(text()), Some(text()), text());
    let setup = &mut result.setup;
    (setup.model.name, setup.kernel, setup.machine.cpu) = (text(), text(), Some(text()));
    setup.settings = Settings::default().tuning(markup, markup);

    let html = to_html(result, markup);
    assert!(
        html.contains("&lt;script&gt;") && !html.contains(markup),
        "{html}"
    );
}
