//! Making a result, and reading one back.

use std::{fs, time::Duration};

use horsepower_budget::{Cause, Controller, Effort, Frame, Goal, Limit, ScoreSearch, Verdict};
use horsepower_records::{
    Error, FrameSample, Outcome, Pass, Rendered, RunResult, Setup, Sweep, Workload, compare,
    frames_csv,
};
use horsepower_topology::Topology;
use serde_json::json;

use crate::samples::{MAX_HORSES, frame, json, score, searched, setup, utf16_crlf};

fn read(bytes: impl AsRef<[u8]>) -> Result<RunResult, Error> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("result.json");
    fs::write(&file, bytes).unwrap();
    RunResult::read(&file)
}

#[test]
fn the_json_has_the_names_that_scripts_rely_on() {
    let mut result = score(18_000);
    result.state_hash = Some("9f2c".into());
    let plain = json(&result);
    let expected = json!({
        "format": 1, "workload": "cpu-1", "outcome": "ok", "horses": 18_000, "interval": [17_820, 18_180],
        "target_fps": 30.0, "threads": 2, "kernel": "avx2", "limited_by": "cpu", "state_hash": "9f2c",
        "model": {"name": "horse", "vertices": 2100, "joints": 42},
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&plain[name], value, "{name}");
    }
    let times = [
        ("/frame_ms/mean", 33.33),
        ("/frame_ms/p50", 33.33),
        ("/frame_ms/p99", 33.33),
        ("/stage_ms/herd", 3.33),
        ("/stage_ms/animate", 26.67),
        ("/stage_ms/serial", 3.33),
    ];
    for (pointer, ms) in times {
        assert!(
            (plain.pointer(pointer).unwrap().as_f64().unwrap() - ms).abs() < 0.01,
            "{pointer}"
        );
    }
    assert_eq!(plain["machine"]["logical_cpus"], 2);
    assert_eq!(plain.get("render_size"), None);

    result.rendered = Some(Rendered {
        horses_drawn: 99.5,
        triangles_drawn: 8e3,
        render_size: [1280, 720],
    });
    let rendered = json(&result);
    assert_eq!(rendered["horses_drawn"], 99.5);
    assert_eq!(rendered["triangles_drawn"], 8e3);
    assert_eq!(rendered["render_size"], json!([1280, 720]));
    assert_eq!(read(rendered.to_string()).unwrap(), result);
}

#[test]
fn each_outcome_has_its_name_number_and_exit_status() {
    let debug = || Setup {
        debug_build: true,
        ..setup()
    };
    let cases = [
        (searched(setup(), 500.0), "ok", Some(500), 0),
        (searched(setup(), 3e6), "capped", Some(MAX_HORSES), 0),
        (searched(debug(), 500.0), "debug-build", Some(500), 0),
        (searched(setup(), 0.5), "unreachable", None, 1),
        (searched(debug(), 0.5), "unreachable", None, 1),
        (RunResult::hidden(setup()), "hidden", None, 1),
    ];
    for (result, name, horses, status) in cases {
        assert_eq!(json(&result)["outcome"], name);
        assert_eq!(
            (result.score(), result.outcome.exit_status()),
            (horses, status),
            "{name}"
        );
        assert!(result.headline().ends_with(&format!("({name})")));
        assert_eq!(read(json(&result).to_string()).unwrap(), result);
    }
}

#[test]
fn a_fixed_count_is_a_time_and_no_score() {
    let frames = [
        9.0, 11.0, 10.0, 10.0, 8.0, 10.0, 10.0, 10.0, 10.0, 14.0, 9.0, 9.0,
    ]
    .map(|ms| frame(2000, ms));
    let result = RunResult::fixed(setup(), 2000, &frames);
    assert_eq!((result.horses, result.score()), (Some(2000), None));
    assert_eq!(result.frame_interval_ms, Some([9.0, 12.0]));
    assert_eq!(result.headline(), "2,000 horses: 10.000 ms a frame (ok)");

    let empty = RunResult::fixed(setup(), 2000, &[]);
    assert_eq!(read(json(&empty).to_string()).unwrap(), empty);
}

#[test]
fn a_live_count_is_ok_only_while_it_holds_still_at_its_rate() {
    let live =
        |frames: &[FrameSample], limit| RunResult::live(setup(), &frames.repeat(6), limit, None);
    let held = live(&[frame(990, 33.0), frame(1010, 34.0)], Limit::Gpu);
    assert_eq!(
        (held.outcome, held.horses, held.interval),
        (Outcome::Ok, Some(1000), Some([990, 1010]))
    );
    assert_eq!(held.limited_by, Limit::Gpu);
    assert_eq!(
        live(&[frame(900, 33.0), frame(1100, 33.0)], Limit::Cpu).outcome,
        Outcome::Unstable
    );
    assert_eq!(
        live(&[frame(1000, 40.0)], Limit::Cpu).outcome,
        Outcome::Unstable
    );
    assert_eq!(
        live(&[frame(1000, 10.0)], Limit::Cap).outcome,
        Outcome::Capped
    );

    let mut controller = Controller::new(Goal::default());
    for _ in 0..60 {
        controller.observe(Frame {
            count: 8,
            total: Duration::from_millis(50),
            ..Frame::default()
        });
    }
    let slow = |frames| {
        RunResult::live(
            setup(),
            &vec![frame(8, 50.0); frames],
            controller.limit(),
            controller.shortfall(),
        )
    };
    assert_eq!(
        (slow(6).outcome, slow(6).horses),
        (Outcome::Unreachable, None)
    );
    assert_eq!(
        (slow(5).outcome, slow(5).horses),
        (Outcome::TooShort, Some(8))
    );
}

#[test]
fn the_terminal_gets_the_score_first_and_no_control_characters() {
    let mut result = score(18_000);
    result.label = Some("a\u{1b}[2J\nb".into());
    let text = result.to_string();
    assert!(
        text.starts_with(
            "CPU score: 18,000 horses at 30 fps (ok)\n  95% interval  17,820 to 18,180\n"
        ),
        "{text}"
    );
    assert!(text.ends_with("  Label         a [2J b"), "{text}");
}

#[test]
fn a_result_reads_the_same_however_it_was_saved() {
    let mut result = score(18_000);
    result.label = Some("größer 🐎".into());
    let text = serde_json::to_string_pretty(&result).unwrap();
    let big_endian: Vec<u8> = utf16_crlf(&text)
        .chunks(2)
        .flat_map(|unit| [unit[1], unit[0]])
        .collect();
    let saved = [
        format!("\u{feff}{text}").into_bytes(),
        format!("\n{text}\n\n").replace('\n', "\r\n").into_bytes(),
        utf16_crlf(&text),
        big_endian,
        text.replacen('{', r#"{"added_later": [1],"#, 1)
            .into_bytes(),
    ];
    for bytes in saved {
        assert_eq!(read(bytes).unwrap(), result);
    }
}

#[test]
fn a_file_that_is_no_result_gets_its_cause() {
    let result = score(18_000);
    let text = serde_json::to_string_pretty(&result).unwrap();
    let with = |name: &str, value| {
        let mut document = json(&result);
        document[name] = value;
        document.to_string()
    };
    let cases = [
        (" \n".to_owned(), "is empty"),
        (text[..200].to_owned(), "cut short"),
        (result.to_string(), "not JSON"),
        (format!("{text}\nDone."), "other text follows"),
        (format!("{text}\n{text}"), "more than one"),
        ("[1, 2]".to_owned(), "no \"format\""),
        (
            r#"{"format": 2, "all": "different"}"#.to_owned(),
            "has format 2",
        ),
        (r#"{"format": 1}"#.to_owned(), "missing field"),
        (with("horses", json!(-1)), "invalid value"),
        (with("horses", json!(1.5)), "`1.5`, expected u32 at line 1"),
        (with("format", json!(1.5)), "no \"format\""),
        (text.replacen('{', r#"{"horses": 1,"#, 1), "duplicate field"),
        (with("horses", json!(null)), "no \"horses\""),
        (with("interval", json!([9, 1])), "backwards"),
        (with("workload", json!("gpu")), "unknown workload"),
        (
            json(&Sweep::new(&Topology::uniform(2))).to_string(),
            "`sweep`",
        ),
        (json(&compare(&result, &result)).to_string(), "`compare`"),
        (" ".repeat(17 << 20), "limit of 16 MiB"),
    ];
    for (contents, cause) in cases {
        let message = read(contents).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(
        RunResult::read("absent.json")
            .unwrap_err()
            .to_string()
            .starts_with("cannot read absent.json")
    );
}

#[test]
fn frames_are_saved_a_row_each() {
    assert_eq!(
        frames_csv(&[frame(7, 10.0), frame(9, 0.25)]),
        "frame,horses,frame_ms,herd_ms,animate_ms,serial_ms\n0,7,10,1,8,1\n1,9,0.25,0.025,0.2,0.025\n"
    );
}

/// Asserts that a result keeps its count and status 0, but neither is nor prints a score.
fn assert_no_score(result: &RunResult, outcome: &str) {
    assert_eq!(json(result)["outcome"], outcome);
    assert!(json(result)["horses"].is_u64());
    assert_eq!((result.score(), result.outcome.exit_status()), (None, 0));
    assert!(!result.headline().contains("horses at"), "{result}");
    assert_eq!(&read(json(result).to_string()).unwrap(), result);
}

#[test]
fn too_few_frames_are_no_score_in_any_build() {
    for debug_build in [false, true] {
        let setup = || Setup {
            debug_build,
            ..setup()
        };
        for count in 0..=RunResult::MIN_FRAMES {
            let frames = vec![frame(1000, 33.0); count];
            let mut fixed = RunResult::fixed(setup(), 1000, &frames);
            fixed.require_enough_frames(count);
            let live = |limit| RunResult::live(setup(), &frames, limit, None);
            for result in [fixed, live(Limit::Cpu), live(Limit::Cap)] {
                if count < RunResult::MIN_FRAMES {
                    assert_no_score(&result, "too-short");
                } else {
                    assert_ne!(result.outcome, Outcome::TooShort);
                }
            }
        }
    }
}

#[test]
fn a_search_that_runs_out_of_time_is_no_score_in_any_build() {
    for debug_build in [false, true] {
        let result = searched(
            Setup {
                target_fps: 0.1,
                debug_build,
                ..setup()
            },
            500_000.0,
        );
        assert_no_score(&result, "too-short");
        assert_eq!((result.interval, result.drift), (None, None));
    }
}

#[test]
fn a_partly_drawn_herd_is_no_score() {
    for mut result in [
        score(18_000),
        RunResult::fixed(setup(), 9, &[frame(9, 1.0)]),
    ] {
        result.mark_partly_drawn();
        assert_no_score(&result, "partly-drawn");
    }
}

#[test]
fn a_result_with_no_count_keeps_its_outcome() {
    for before in [RunResult::hidden(setup()), searched(setup(), 0.5)] {
        let mut after = before.clone();
        after.mark_partly_drawn();
        after.require_enough_frames(0);
        assert_eq!(after, before);
    }
}

#[test]
fn a_game_is_never_a_score() {
    let game = Setup {
        workload: Workload::Game(1),
        ..setup()
    };
    let result = RunResult::live(game, &[frame(1000, 33.0); 30], Limit::Cpu, None);
    assert_eq!(json(&result)["workload"], "game-1");
    assert_eq!(
        (result.outcome, result.horses, result.score()),
        (Outcome::Ok, Some(1000), None)
    );
    assert_eq!(read(json(&result).to_string()).unwrap(), result);
}

#[test]
fn a_count_that_memory_stopped_says_so() {
    let mut search = searched(setup(), 3e6);
    assert!(!search.to_string().contains("memory"));
    search.limited_by = Limit::Memory;
    let live = RunResult::live(setup(), &[frame(1000, 10.0); 30], Limit::Memory, None);
    for result in [search, live] {
        assert_eq!(result.outcome, Outcome::Capped);
        assert_eq!(json(&result)["limited_by"], "memory");
        for text in [result.to_string(), compare(&result, &result).to_string()] {
            assert!(text.contains("no memory for more horses"), "{text}");
        }
    }
}

#[test]
fn interference_over_five_percent_makes_a_score_unstable() {
    let mut result = score(1000);
    assert_eq!(json(&result).get("interference"), Some(&json!(null)));
    result.set_interference(Some(0.05));
    assert_eq!((result.outcome, result.caveat()), (Outcome::Ok, None));

    result.set_interference(Some(0.12));
    let written = json(&result);
    assert_eq!(
        json!([
            written["outcome"],
            written["cause"],
            written["interference"]
        ]),
        json!(["unstable", "other-programs", 0.12])
    );
    assert_eq!(result.caveat(), Some(Cause::OtherPrograms.explanation()));
    assert!(result.to_string().contains("12.0% of the CPU time"));

    let mut capped = searched(setup(), 3e6);
    capped.set_interference(Some(0.12));
    assert_eq!((capped.outcome, capped.cause), (Outcome::Capped, None));
}

#[test]
fn a_search_passes_on_its_cause_and_its_repeated_rounds() {
    let mut search = ScoreSearch::new(30.0, Effort::Quick, MAX_HORSES);
    let mut estimate = loop {
        search.observe(frame(0, f64::from(search.count()) / 30.0).total);
        if let Some(estimate) = search.finish() {
            break estimate;
        }
    };
    let calm = json(&RunResult::scored(setup(), &estimate, &[]));
    assert_eq!(
        (calm.get("cause"), calm.get("repeated_rounds")),
        (None, None)
    );

    (estimate.verdict, estimate.cause) = (Verdict::Unstable, Some(Cause::FallingClock));
    (estimate.repeated_rounds, estimate.cpus.interference) = (2, Some(0.01));
    let result = RunResult::scored(setup(), &estimate, &[]);
    assert_eq!(result.caveat(), Some(Cause::FallingClock.explanation()));
    let line = "1.0% of the CPU time went elsewhere; 2 disturbed rounds repeated";
    assert!(result.to_string().contains(line), "{result}");
    assert_eq!(read(json(&result).to_string()).unwrap(), result);

    let debug = Setup {
        debug_build: true,
        ..setup()
    };
    assert_eq!(RunResult::scored(debug, &estimate, &[]).cause, None);
}

#[test]
fn only_an_unstable_result_has_a_cause() {
    let wandering = Vec::from_iter((0..30).map(|index| frame(1000 + 20 * index, 33.0)));
    let unstable = RunResult::live(setup(), &wandering, Limit::Cpu, None);
    assert_eq!(unstable.cause, Some(Cause::Noise));
    let (mut short, mut partly_drawn) = (unstable.clone(), unstable.clone());
    short.require_enough_frames(1);
    partly_drawn.mark_partly_drawn();
    assert_eq!((short.cause, partly_drawn.cause), (None, None));

    let mut released = unstable;
    released.cause = None;
    assert_eq!(released.caveat(), Outcome::Unstable.caveat());
}

#[test]
fn one_thread_adds_its_score_and_the_speedup() {
    let mut result = score(18_000);
    result.set_single(&score(2400), Some("core with stacked cache".into()));
    assert_eq!(
        json(&result)["single"],
        json!({
            "horses": 2400, "interval": [2376, 2424], "speedup": 7.5,
            "outcome": "ok", "core": "core with stacked cache",
        })
    );
    for report in [result.to_string(), result.to_html()] {
        let line = "2,400 horses, 2,376 to 2,424, on one core with stacked cache (ok)";
        assert!(
            report.contains(line) && report.contains("7.50x"),
            "{report}"
        );
    }
    assert_eq!(read(json(&result).to_string()).unwrap(), result);

    let mut disturbed = score(2400);
    disturbed.set_interference(Some(0.5));
    result.set_single(&disturbed, None);
    assert!(result.to_string().contains("(unstable: other programs)"));
    result.set_single(&RunResult::hidden(setup()), None);
    assert_eq!(result.single, None);
}

#[test]
fn a_capped_score_gives_no_speedup() {
    let mut capped = searched(setup(), 3e6);
    capped.set_single(&score(2400), None);
    assert_eq!(capped.single.unwrap().speedup, None);
}

#[test]
fn stability_is_the_worst_pass_over_the_best() {
    let mut result = score(900);
    result.set_passes(vec![Pass::new(10.0, 1000), Pass::new(20.5, 750)]);
    let written = json(&result);
    assert_eq!(
        written["passes"],
        json!([{"seconds": 10.0, "horses": 1000}, {"seconds": 20.5, "horses": 750}])
    );
    assert_eq!(written["stability"], 0.75);
    assert_eq!(read(written.to_string()).unwrap(), result);

    result.set_passes(Vec::new());
    let written = json(&result);
    assert_eq!(
        (written.get("passes"), written.get("stability")),
        (None, None)
    );
}

#[test]
fn the_conditions_that_are_known_are_shown_once() {
    let mut written = json(&score(1000));
    written["conditions"] = json!({
        "os_version": "Windows 11", "memory_bytes": 16_u64 << 30, "clock_mhz": 3650,
        "power_source": "battery", "virtual_machine": false,
    });
    let result = read(written.to_string()).unwrap();
    let mut sweep = Sweep::new(&Topology::uniform(2));
    sweep.push(result.clone());
    assert!(sweep.to_string().contains("Conditions  Windows 11"));
    for report in [result.to_string(), result.to_html(), sweep.to_html()] {
        let line = "Windows 11, 16.0 GiB, 3.65 GHz, on battery";
        assert_eq!(report.matches(line).count(), 1, "{report}");
        assert!(!report.contains("virtual machine"), "{report}");
    }
    assert_eq!(read(json(&result).to_string()).unwrap(), result);
}
