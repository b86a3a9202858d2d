//! Invented results to test with.

use horsepower_budget::Cause;
use horsepower_records::{Machine, Outcome, Pass, RunResult, Sweep};
use horsepower_topology::Topology;
use serde_json::{Value, json};

/// An `ok` CPU score of a desktop, with an interval of ±0.5%, and with `changes` to its JSON.
pub fn result(horses: u32, changes: Value) -> RunResult {
    let mut document = json!({
        "format": 1, "outcome": "ok", "limited_by": "cpu",
        "horses": horses, "interval": [horses - horses / 200, horses + horses / 200],
        "frame_ms": {"mean": 33.3, "p50": 33.2, "p99": 35.0},
        "stage_ms": {"herd": 4.0, "animate": 29.0, "serial": 0.3},
        "workload": "cpu-1", "target_fps": 30.0, "threads": 32, "kernel": "avx512",
        "model": {"name": "horse", "vertices": 2390, "joints": 44},
        "settings": {"work": {"skinning": "cpu"}, "tuning": {"seed": "1"}},
        "machine": machine("AMD Ryzen 9 9950X3D 16-Core Processor", 16, 32),
        "conditions": {
            "os_version": "Windows 11 Pro (26100)", "memory_bytes": 66_100_000_000_u64,
            "clock_mhz": 5120, "power_source": "mains", "power_mode": "Balanced",
        },
        "date": "2026-12-30T12:00:00Z", "version": "0.1.0",
    });
    for (field, value) in changes.as_object().unwrap() {
        document[field] = value.clone();
    }
    serde_json::from_value(document).unwrap()
}

pub fn machine(cpu: &str, cores: usize, threads: usize) -> Value {
    json!({"cpu": cpu, "os": "linux", "arch": "x86_64", "physical_cores": cores, "logical_cpus": threads})
}

pub fn desktop() -> RunResult {
    let mut all = result(412_650, json!({"label": "PBO on, DDR5-6000 CL30"}));
    all.setup.machine.l3_bytes = vec![Some(96 << 20), Some(32 << 20)];
    all.set_interference(Some(0.003));
    all.set_single(
        &result(23_180, json!({})),
        Some("core with stacked cache".into()),
    );
    all
}

pub fn laptop() -> RunResult {
    let changes = json!({
        "machine": machine("AMD Ryzen 7 8840U w/ Radeon 780M Graphics", 8, 16), "threads": 16,
        "conditions": {
            "os_version": "Windows 11 Home (26100)", "memory_bytes": 16_400_000_000_u64,
            "clock_mhz": 2710, "power_source": "battery", "power_mode": "Balanced",
        },
    });
    let mut laptop = result(96_420, changes);
    let pass = |index: u32| {
        let boost = 38_000.0 / (1.0 + (f64::from(index) / 10.0).powi(4));
        let horses = 95_200 + boost as u32 + index * index * 7919 % 2500;
        Pass::new(f64::from(index + 1) * 10.0, horses)
    };
    laptop.set_passes((0..60).map(pass).collect());
    laptop
}

pub fn disturbed_passes() -> RunResult {
    let mut run = desktop();
    let pass = |index: u32| {
        let is_disturbed = (3..5).contains(&index);
        let horses = if is_disturbed { 341_000 } else { 418_000 } - 700 * index;
        let mut pass = Pass::new(f64::from(index + 1) * 10.0, horses);
        pass.interference = Some(if is_disturbed { 0.2 } else { 0.0 });
        pass
    };
    run.set_passes((0..12).map(pass).collect());
    run
}

/// The `cpu` or `scene` result that 0.1.0 wrote.
pub fn released(name: &str) -> RunResult {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../horsepower_records/tests");
    RunResult::read(format!("{folder}/format-1/0.1.0/{name}.json")).unwrap()
}

pub fn virtual_machine() -> RunResult {
    let changes = json!({
        "machine": machine("AMD EPYC", 2, 2), "threads": 2, "kernel": "avx2",
        "interval": [19_785, 21_090],
        "conditions": {"os_version": "Debian 12", "memory_bytes": 8_300_000_000_u64, "virtual_machine": true},
    });
    let mut guest = result(20_629, changes);
    guest.set_interference(Some(0.14));
    guest
}

/// A scene score with every warning and option at once, and texts that cannot fit.
pub fn overloaded() -> RunResult {
    let long = "Wide \u{1b}[31m\n\u{10ffff} 🐎 Ünïcode ".repeat(30);
    let changes = json!({
        "workload": "scene-2", "outcome": "unstable", "cause": "other-programs", "interference": 0.5,
        "limited_by": "gpu", "target_fps": 59.94, "label": long, "kernel": long, "version": long,
        "machine": machine(&long, 384, 768), "threads": 768,
        "model": {"name": long, "vertices": 1, "joints": 1},
        "settings": {"work": {"skinning": "gpu", "quality": "low", "leg_ik": "false"}},
        "adapter": {"name": long, "backend": "vulkan", "driver": "", "software": true},
        "conditions": {"power_source": "battery", "virtual_machine": true},
    });
    let mut all = result(16_000_000, changes);
    let one = result(7, json!({"outcome": "unstable", "cause": "other-programs"}));
    all.set_single(&one, Some(long));
    all
}

/// Eight performance cores with SMT, and sixteen efficiency cores.
pub fn hybrid() -> Topology {
    let mut files = "/sys/devices/system/cpu/online:0-31\n".to_owned();
    for cpu in 0..32 {
        let (siblings, capacity) = match cpu {
            ..16 => (format!("{}-{}", cpu & !1, cpu | 1), 1024),
            _ => (cpu.to_string(), 600),
        };
        let folder = format!("/sys/devices/system/cpu/cpu{cpu}");
        files += &format!("{folder}/topology/thread_siblings_list:{siblings}\n");
        files += &format!("{folder}/cpu_capacity:{capacity}\n");
    }
    Topology::from_recording(&files).unwrap()
}

/// A sweep of the hybrid CPU. `edit` may change each result.
pub fn sweep(counts: impl IntoIterator<Item = usize>, edit: impl Fn(&mut RunResult)) -> Sweep {
    let topology = hybrid();
    let mut sweep = Sweep::new(&topology);
    for threads in counts {
        let added = |thread| match thread {
            0 => 17_400,
            1..8 => 16_500,
            8..24 => 7_300,
            _ => 2_900,
        };
        let mut point = result(
            (0..threads).map(added).sum(),
            json!({"threads": threads, "kernel": "avx2"}),
        );
        point.setup.machine = Machine::of(&topology);
        point.setup.machine.cpu = Some("Intel(R) Core(TM) i9-14900K".into());
        edit(&mut point);
        sweep.push(point);
    }
    sweep
}

pub fn hybrid_sweep() -> Sweep {
    sweep(Sweep::thread_counts(&hybrid()), |_| ())
}

pub fn troubled_sweep() -> Sweep {
    sweep(Sweep::thread_counts(&hybrid()), |point| {
        (point.outcome, point.cause) = match point.setup.threads {
            4 => (Outcome::Unstable, Some(Cause::OtherPrograms)),
            24 | 28 => (Outcome::Unstable, Some(Cause::FallingClock)),
            32 => (Outcome::Capped, None),
            _ => (Outcome::Ok, None),
        };
    })
}

/// Live counts that the GPU holds to 150,000.
pub fn gpu_bound_sweep() -> Sweep {
    sweep(Sweep::thread_counts(&hybrid()), |point| {
        point.setup.workload = horsepower_records::Workload::Live(2);
        point.method = horsepower_records::Method::Controller;
        if point.horses > Some(150_000) {
            (point.horses, point.interval) = (Some(150_000), Some([149_000, 151_000]));
            point.limited_by = horsepower_budget::Limit::Gpu;
        }
    })
}
