use horsepower_records::{Machine, Method, Outcome, Pass};
use serde_json::{Value, json};

use super::*;
use crate::samples::{self, result};

fn content(changes: Value) -> Content {
    Content::of_result(&result(20_000, changes))
}

fn headline(content: &Content) -> [&str; 3] {
    let headline = &content.headline;
    [&headline.number, &headline.unit, &headline.interval]
}

fn figures(content: &Content) -> Vec<String> {
    let figures = content.panel.iter().flat_map(|panel| &panel.figures);
    (figures.map(|figure| format!("{} {}", figure.number, figure.caption))).collect()
}

fn curve(content: &Content) -> &Curve {
    match content.panel.as_ref().map(|panel| &panel.chart) {
        Some(Chart::Curve(curve)) => curve,
        other => panic!("not a curve: {other:?}"),
    }
}

#[test]
fn a_score_has_its_machine_interval_and_setup() {
    let card = Content::of_result(&samples::desktop());
    assert_eq!(
        [&card.title, &card.cpu, &card.cores],
        [
            "CPU score",
            "AMD Ryzen 9 9950X3D",
            "16 cores · 32 threads · 96 + 32 MiB L3"
        ]
    );
    assert_eq!(
        headline(&card),
        [
            "412,650",
            "horses at 30 fps",
            "95% interval 410,587 to 414,713"
        ]
    );
    assert_eq!(card.setup, "Workload cpu-1 · 32 threads · avx512 kernel");
    assert!(
        card.conditions
            .starts_with("Windows 11 Pro (26100) · 61.6 GiB · 5.12 GHz")
    );
    assert_eq!(
        [&card.label, &card.version, &card.date],
        ["PBO on, DDR5-6000 CL30", "Horsepower 0.1.0", "2026-12-30"]
    );
    assert_eq!((card.warnings, card.custom), (vec![], None));
}

#[test]
fn a_score_of_part_of_the_cpu_says_so_beside_the_number() {
    let card = content(json!({"threads": 4}));
    assert_eq!(card.headline.unit, "horses at 30 fps on 4 threads");
}

#[test]
fn one_thread_has_a_bar_that_names_its_core() {
    let card = Content::of_result(&samples::desktop());
    assert_eq!(figures(&card), ["17.8× speed-up over 1 thread"]);
    let Chart::Bars(bars) = card.panel.unwrap().chart else {
        panic!("no bars");
    };
    let bars = bars.map(|bar| format!("{}: {}", bar.name, bar.horses));
    assert_eq!(
        bars,
        [
            "1 thread, core with stacked cache: 23180",
            "32 threads: 412650"
        ]
    );
}

#[test]
fn passes_have_their_figures_and_keep_the_speedup() {
    let mut run = result(900, json!({}));
    run.set_passes(vec![
        Pass::new(10.0, 990),
        Pass::new(20.0, 1000),
        Pass::new(30.0, 800),
    ]);
    run.set_single(&result(100, json!({})), None);
    let card = Content::of_result(&run);
    assert_eq!(
        figures(&card),
        ["990 first", "900 sustained", "800 worst", "80.0% stability"]
    );
    assert_eq!(
        (curve(&card).x_unit, curve(&card).dots[2].x),
        ("seconds", 30.0)
    );
    assert_eq!(
        card.panel.unwrap().notes,
        ["9.00× speed-up · 1 thread: 100"]
    );

    let card = Content::of_result(&samples::laptop());
    assert_eq!(
        (curve(&card).x_unit, curve(&card).dots[59].x),
        ("minutes", 10.0)
    );
}

#[test]
fn disturbed_passes_are_hollow() {
    let card = Content::of_result(&samples::disturbed_passes());
    assert_eq!(card.headline.unit, "horses at 30 fps, sustained");
    let hollow = curve(&card).dots.iter().filter(|dot| !dot.is_reliable);
    assert_eq!(Vec::from_iter(hollow.map(|dot| dot.x)), [40.0, 50.0]);
}

#[test]
fn a_released_result_has_a_whole_card() {
    let card = Content::of_result(&samples::released("scene"));
    assert_eq!(
        [&card.title, &card.headline.number, &card.cores],
        ["Scene score", "3,171", "2 cores · 2 threads · 32 MiB L3"]
    );
    assert_eq!(
        card.warnings,
        ["Unstable", "Limited by GPU, not CPU", "Software rendering"]
    );
    assert!(card.conditions.ends_with("bits) · linux x86_64"));
}

#[test]
fn a_sweep_counts_each_kind_of_problem() {
    assert_eq!(
        Content::of_sweep(&samples::troubled_sweep()).warnings,
        [
            "1 of 8 points capped: the true score is higher",
            "2 of 8 points unstable: falling clock",
            "1 of 8 points unstable: other programs",
        ]
    );
}

#[test]
fn a_live_count_has_a_range_and_a_fixed_count_a_frame_time() {
    let live = content(json!({"workload": "live-2", "method": "controller"}));
    assert_eq!(
        [&live.title, &live.headline.interval],
        ["Live count", "Range 19,900 to 20,100"]
    );
    let fixed = content(json!({"method": "fixed", "frame_interval_ms": [33.1, 33.5]}));
    assert_eq!(
        headline(&fixed),
        [
            "33.30 ms",
            "a frame with 20,000 horses",
            "95% interval 33.100 to 33.500 ms"
        ]
    );
}

#[test]
fn a_count_that_is_not_a_score_is_not_shown_as_one() {
    for (changes, warnings) in [
        (json!({"outcome": "too-short"}), &["Too short"][..]),
        (json!({"outcome": "partly-drawn"}), &["Partly drawn"]),
        (
            json!({"outcome": "unreachable", "horses": null}),
            &["Too slow for the target"],
        ),
        (
            json!({"outcome": "hidden", "horses": null}),
            &["Not drawn: the window was hidden"],
        ),
        (json!({"simulated_gpu_ms": 4.0}), &["Simulated GPU"]),
        (json!({"workload": "game-1"}), &[]),
    ] {
        let card = content(changes);
        assert_eq!(
            [&card.headline.number, &card.headline.interval],
            ["No score", ""]
        );
        assert_eq!(card.warnings, warnings);
    }
}

#[test]
fn each_reason_for_doubt_is_a_warning() {
    let warnings = |result| Content::of_result(&result).warnings;
    assert_eq!(warnings(samples::laptop()), ["On battery"]);
    assert_eq!(
        warnings(samples::virtual_machine()),
        [
            "Unstable: other programs took 14% of the CPU",
            "Virtual machine"
        ]
    );
    assert_eq!(
        warnings(samples::overloaded())[1..4],
        [
            "Limited by GPU, not CPU",
            "One thread unstable: other programs",
            "Software rendering"
        ]
    );
    for (changes, warning) in [
        (json!({"outcome": "unstable"}), "Unstable"),
        (
            json!({"outcome": "unstable", "cause": "other-programs", "interference": 0.01}),
            "Unstable: other programs",
        ),
        (
            json!({"outcome": "unstable", "cause": "falling-clock"}),
            "Unstable: falling clock",
        ),
        (
            json!({"outcome": "capped", "limited_by": "cap"}),
            "Capped: the true score is higher",
        ),
        (
            json!({"outcome": "debug-build"}),
            "Not optimised: a debug build",
        ),
    ] {
        assert_eq!(content(changes).warnings, [warning]);
    }
}

#[test]
fn only_work_that_is_not_the_default_is_custom() {
    let scene = content(json!({
        "horses_drawn": 1.0, "triangles_drawn": 1.0, "render_size": [1280, 720],
        "settings": {"work": {"skinning": "cpu", "far_field": "cpu", "full_detail": "false", "quality": "high"}},
    }));
    assert_eq!(scene.custom, None);
    assert!(scene.setup.ends_with("kernel · 1280×720 · quality high"));

    let fox = content(json!({
        "target_fps": 60.0, "settings": {"work": {"skinning": "gpu"}},
        "model": {"name": "fox", "vertices": 1, "joints": 1},
    }));
    assert_eq!(fox.headline.unit, "horses at 60 fps");
    assert_eq!(
        fox.custom.unwrap(),
        "Custom: 60 fps, GPU skinning, fox model"
    );

    let work =
        json!({"full_detail": "true", "overrides": "{}", "spine_bend": "false", "wind": "3"});
    let many = content(json!({"settings": {"work": work}}));
    assert_eq!(
        many.custom.unwrap(),
        "Custom: full detail, model overrides and 2 more"
    );
    assert!(many.setup.ends_with("no spine bend · wind 3"));
}

#[test]
fn a_cpu_is_named_as_in_a_review() {
    for (reported, shown) in [
        (
            "Intel(R) Core(TM) i7-9700K CPU @ 3.60GHz",
            "Intel Core i7-9700K",
        ),
        (
            "Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz",
            "Intel Xeon E5-2680 v4",
        ),
        (
            "AMD Ryzen Threadripper PRO 7995WX 96-Cores",
            "AMD Ryzen Threadripper PRO 7995WX",
        ),
        (
            "AMD Ryzen 7 5800H with Radeon Graphics",
            "AMD Ryzen 7 5800H",
        ),
        ("Apple M4 Max", "Apple M4 Max"),
        (" ", "Unnamed x86_64 CPU"),
    ] {
        let machine: Machine = serde_json::from_value(samples::machine(reported, 1, 1)).unwrap();
        assert_eq!(machine::cpu_name(&machine), shown);
    }
}

#[test]
fn a_sweep_has_its_best_score_its_ideal_line_and_its_marks() {
    let card = Content::of_sweep(&samples::hybrid_sweep());
    assert_eq!(
        card.cores,
        "24 cores (8 performance + 16 efficiency) · 32 threads"
    );
    assert_eq!(
        headline(&card)[..2],
        ["272,900", "horses at 30 fps on 32 threads"]
    );
    assert_eq!(
        figures(&card),
        ["15.7× speed-up over 1 thread", "17,400 on 1 thread"]
    );
    assert!(card.setup.contains("1 to 32 threads") && card.warnings.is_empty());
    let curve = curve(&card);
    assert_eq!(curve.reference.as_ref().unwrap().slope, 17_400.0);
    assert_eq!(
        curve.marks,
        [
            (8.5, "efficiency cores".into()),
            (24.5, "SMT siblings".into())
        ]
    );
}

#[test]
fn a_sweep_that_starts_above_one_thread_says_so() {
    let card = Content::of_sweep(&samples::sweep([2, 4], |_| ()));
    assert_eq!(
        figures(&card),
        ["1.97× speed-up over 2 threads", "33,900 on 2 threads"]
    );
    assert_eq!(curve(&card).reference.as_ref().unwrap().slope, 16_950.0);
}

#[test]
fn no_speedup_is_claimed_from_one_point_or_from_points_that_do_not_show_the_cpu() {
    let unsettled = samples::sweep([1, 2], |point| {
        (point.method, point.outcome) = (Method::Controller, Outcome::Unstable);
    });
    for (sweep, warnings, hollow_dots) in [
        (samples::sweep([1], |_| ()), &[][..], 0),
        (
            samples::gpu_bound_sweep(),
            &["4 of 8 points not limited by the CPU"],
            4,
        ),
        (unsettled, &["2 of 2 points unstable"], 2),
    ] {
        let card = Content::of_sweep(&sweep);
        assert_eq!(figures(&card), ["17,400 on 1 thread"]);
        assert_eq!(card.warnings, warnings);
        assert_eq!(
            curve(&card)
                .dots
                .iter()
                .filter(|dot| !dot.is_reliable)
                .count(),
            hollow_dots
        );
    }
}

#[test]
fn a_sweep_with_no_score_has_no_curve() {
    for counts in [0, 2] {
        let sweep = samples::sweep(1..=counts, |point| {
            (point.outcome, point.horses) = (Outcome::Unreachable, None);
        });
        let card = Content::of_sweep(&sweep);
        assert_eq!(card.headline.number, "No score");
        assert!(card.panel.is_none() && card.cores.starts_with("24 cores"));
    }
}
