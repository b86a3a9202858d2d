//! Settings that are saved between runs.

use horsepower_pool::MAX_THREADS;
use horsepower_settings::{Quality, Skinning, Tuning};
use horsepower_topology::Topology;
use serde_json::json;

fn read(value: serde_json::Value) -> Tuning {
    serde_json::from_value(value).unwrap()
}

#[test]
fn the_stored_form_is_stable() {
    let stored = json!({
        "threads": 3, "placement": "physical", "critical_placement": "all", "job_time_us": 80,
        "kernel": "reference", "skinning": "gpu", "target_fps": 60.0, "fixed_count": 500,
        "slow_worker": "1:1.5", "spikes": 0.25, "full_detail": true, "quality": "low",
        "fullscreen": true, "far_field": "gpu", "leg_ik": false, "spine_bend": false,
        "follow_through": false, "look_at_threats": false,
    });
    assert_eq!(serde_json::to_value(read(stored.clone())).unwrap(), stored);
    assert_eq!(read(json!({"from a later version": 1})), Tuning::default());
}

#[test]
fn a_bad_field_reads_as_its_default_and_spares_the_others() {
    let fields = serde_json::to_value(Tuning::default()).unwrap();
    let nonsense = [
        json!(-1),
        json!(4_294_967_295_u32),
        json!(1e300),
        json!(null),
        json!([1]),
        json!({"a": 1}),
    ];
    let everywhere = fields.as_object().unwrap().keys().flat_map(|field| {
        nonsense
            .iter()
            .map(move |value| (field.as_str(), value.clone()))
    });
    let particular = [
        ("threads", json!(0)),
        ("threads", json!(MAX_THREADS + 1)),
        ("job_time_us", json!(0)),
        ("target_fps", json!(0)),
        ("fixed_count", json!(0)),
        ("spikes", json!(1.5)),
        ("slow_worker", json!("1:0")),
        ("slow_worker", json!("5000:2")),
        ("slow_worker", json!("1:NaN")),
        ("placement", json!("warp")),
    ];
    for (field, value) in everywhere.chain(particular) {
        let mut stored = json!({"skinning": "gpu"});
        stored[field] = value;
        let mut expected = Tuning::default();
        expected.skinning = if field == "skinning" {
            Skinning::Cpu
        } else {
            Skinning::Gpu
        };
        assert_eq!(read(stored.clone()), expected, "{stored}");
    }
}

#[test]
fn a_slow_worker_that_is_not_running_is_left_out() {
    let mut tuning = read(json!({"slow_worker": "3:2"}));
    assert_eq!(
        tuning.pool_settings(&Topology::uniform(4)).slow_worker,
        tuning.slow_worker
    );
    assert_eq!(
        tuning.pool_settings(&Topology::uniform(2)).slow_worker,
        None
    );
    tuning.slow_worker = None;
    assert_eq!(
        tuning.pool_settings(&Topology::uniform(4096)).threads,
        MAX_THREADS
    );
}

#[test]
fn a_users_change_is_saved_and_a_flag_is_not() {
    let mut saved = read(json!({"quality": "low"}));
    let with_flags = read(json!({"quality": "high", "fixed_count": 500}));
    let mut changed = with_flags.clone();
    changed.threads = Some(3);
    saved.adopt_changes(&with_flags, &changed);
    assert_eq!(saved, read(json!({"quality": "low", "threads": 3})));
}

#[test]
fn choices_parse_from_their_names() {
    assert_eq!(
        ("GPU".parse(), "medium".parse()),
        (Ok(Skinning::Gpu), Ok(Quality::Medium))
    );
    let error = "ultra".parse::<Quality>().unwrap_err().to_string();
    assert_eq!(
        error,
        "unknown choice \"ultra\"; use one of auto, low, medium, high"
    );
}

#[test]
fn the_released_settings_file_opens_whole() {
    let file: serde_json::Value =
        serde_json::from_str(include_str!("released-0.1.0.json")).unwrap();
    let tuning = read(file["settings"].clone());
    assert_eq!(tuning.threads, Some(1));
    let written = serde_json::to_value(tuning).unwrap();
    for (field, value) in file["settings"].as_object().unwrap() {
        assert_eq!(written.get(field), Some(value), "{field}");
    }
}

#[test]
fn a_change_is_described_and_a_nan_that_stays_is_none() {
    let mut before = read(json!({"fixed_count": 5}));
    before.spikes = f32::NAN;
    let mut after = before.clone();
    assert_eq!(after.changes_from(&before), []);
    (after.threads, after.fixed_count, after.target_fps) = (Some(1), None, 59.94);
    let changes = after.changes_from(&before);
    let changes: Vec<_> = changes
        .iter()
        .map(|change| (change.field, &*change.description))
        .collect();
    assert_eq!(
        changes,
        [
            ("threads", "1 thread"),
            ("target_fps", "59.94 fps"),
            ("fixed_count", "auto count")
        ]
    );
}
