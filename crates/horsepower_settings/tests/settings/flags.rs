//! The flags, flattened into a command as the binary does it.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use horsepower_settings::{SettingFlags, SweepFlags, Tuning};
use serde_json::json;

#[derive(Debug, Parser)]
#[command(next_help_heading = "The command's own")]
struct Run {
    #[arg(long, requires = "horses")]
    frames: Option<u32>,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Debug, Parser)]
struct Sweep {
    #[arg(long, value_delimiter = ',')]
    threads: Vec<usize>,
    #[command(flatten)]
    settings: SweepFlags,
}

fn parse<P: Parser>(line: &str) -> Result<P, clap::Error> {
    P::try_parse_from(["horsepower"].into_iter().chain(line.split_whitespace()))
}

fn apply(line: &str, saved: &Tuning) -> Tuning {
    parse::<Run>(line).unwrap().settings.apply(saved.clone())
}

fn read(value: serde_json::Value) -> Tuning {
    serde_json::from_value(value).unwrap()
}

const NO_DEFAULTS: &str = "--threads 3 --placement pinned --critical-placement all --job-us 80 \
    --kernel reference --skinning gpu --target-fps 60 --horses 10k --slow-worker 1:1.5 \
    --spikes 0.25 --full-detail --quality low --fullscreen --far-field gpu --no-leg-ik \
    --no-spine-bend --no-follow-through --no-look-at-threats";

#[test]
fn every_setting_can_be_set_and_undone_by_a_flag() {
    let default = Tuning::default();
    let saved = apply(NO_DEFAULTS, &default);
    let expected = json!({
        "threads": 3, "placement": "pinned", "critical_placement": "all", "job_time_us": 80,
        "kernel": "reference", "skinning": "gpu", "target_fps": 60.0, "fixed_count": 10_000,
        "slow_worker": "1:1.5", "spikes": 0.25, "full_detail": true, "quality": "low",
        "fullscreen": true, "far_field": "gpu", "leg_ik": false, "spine_bend": false,
        "follow_through": false, "look_at_threats": false,
    });
    assert_eq!(serde_json::to_value(&saved).unwrap(), expected);
    assert_eq!(
        saved.changes_from(&default).len(),
        expected.as_object().unwrap().len()
    );
    assert_eq!(apply("", &saved), saved);

    let undo = "--threads auto --placement float --critical-placement auto --job-us 166 \
        --kernel auto --skinning cpu --target-fps 30 --horses auto --slow-worker none \
        --spikes 0 --no-full-detail --quality auto --no-fullscreen --far-field cpu --leg-ik \
        --spine-bend --follow-through --look-at-threats";
    assert_eq!(apply(undo, &saved), default);
}

#[test]
fn the_last_of_a_switch_and_its_negation_wins() {
    for (line, is_on) in [
        ("--full-detail --no-full-detail", false),
        ("--no-full-detail --full-detail", true),
        (
            "--full-detail --no-full-detail --full-detail --full-detail",
            true,
        ),
    ] {
        let flags = parse::<Run>(line).unwrap().settings;
        assert_eq!(flags.apply(Tuning::default()).full_detail, is_on, "{line}");
        assert_eq!(
            ["full-detail", "no-full-detail", "horses"].map(|flag| flags.is_given(flag)),
            [is_on, !is_on, false]
        );
    }
}

#[test]
fn a_flag_wins_over_the_saved_setting_that_would_defeat_it() {
    let saved = read(json!({"fixed_count": 500, "threads": 3, "slow_worker": "2:2"}));
    assert_eq!(apply("--target-fps 60", &saved).fixed_count, None);
    assert_eq!(
        apply("--target-fps 60 --horses 7", &saved).fixed_count,
        Some(7)
    );
    assert_eq!(apply("--threads 2", &saved).slow_worker, None);
    assert_eq!(apply("--threads 4", &saved).slow_worker, saved.slow_worker);
    assert_eq!(apply("--slow-worker 3:2", &saved).threads, None);
    assert_eq!(apply("--slow-worker 1:2", &saved).threads, Some(3));
}

#[test]
fn a_bad_value_is_refused_with_its_limit() {
    for (line, limit) in [
        ("--threads 0", "1024"),
        ("--threads -1", "1024"),
        ("--threads many", "auto"),
        ("--target-fps NaN", "10000"),
        ("--target-fps 0", "0.1"),
        ("--target-fps 29,97", "write 29.97"),
        ("--horses 5000000000", "16000000"),
        ("--job-us 0", "1000000"),
        ("--spikes 2", "0 to 1"),
        ("--kernel warp", "reference"),
        ("--slow-worker 2", "INDEX:FACTOR"),
        ("--hour 23", "5 to 20"),
        ("--quality ultra", "medium"),
    ] {
        let error = parse::<Run>(line).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ValueValidation, "{line}");
        assert!(error.to_string().contains(limit), "{line}: {error}");
    }
    assert!(parse::<Run>("--frames 5").is_err());
    assert!(parse::<Run>("--frames 5 --horses 0").is_ok());
}

#[test]
fn flags_keep_their_headings_in_any_command() {
    let command = Run::command();
    for (flag, heading) in [
        ("threads", None),
        ("horses", None),
        ("spikes", Some("Tuning")),
        ("no-full-detail", Some("Drawing")),
    ] {
        let arg = command.get_arguments().find(|arg| arg.get_id() == flag);
        assert_eq!(arg.unwrap().get_help_heading(), heading, "{flag}");
    }
    assert!(
        command
            .get_arguments()
            .skip(1)
            .all(|arg| arg.get_help().is_some())
    );
    command.debug_assert();
}

#[test]
fn a_sweep_takes_only_the_tuning_flags() {
    let sweep = parse::<Sweep>("--threads 1,2 --slow-worker 1:2 --target-fps 60").unwrap();
    assert_eq!(
        sweep.settings.apply(Tuning::default()),
        read(json!({"slow_worker": "1:2", "target_fps": 60}))
    );
    let command = Sweep::command();
    let flags: Vec<_> = command
        .get_arguments()
        .filter_map(|arg| arg.get_long())
        .collect();
    assert_eq!(
        flags.join(" "),
        "threads placement critical-placement job-us kernel skinning target-fps slow-worker spikes"
    );
}

#[test]
fn an_hour_stops_the_drift_and_is_neither_saved_nor_scored() {
    let default = Tuning::default();
    let dawn = apply("--hour 6.5", &default);
    assert_eq!((dawn.hour, dawn.day_drift), (6.5, false));
    assert!(default.day_drift && apply("--hour 6.5 --day-drift", &default).day_drift);
    assert_eq!(read(serde_json::to_value(&dawn).unwrap()), default);
    assert_eq!(read(json!({"hour": 7.0, "day_drift": false})), default);
    assert_eq!(dawn.result_entries(true), default.result_entries(true));
}
