//! Judging one result against another.

use horsepower_records::{GateFailure, Outcome, Rendered, RunResult, Standing, Workload, compare};

use crate::samples::{frame, score, setup};

#[test]
fn results_differ_only_beyond_their_intervals() {
    let cases = [
        (10_000, Standing::Same, 0.0, "No clear difference"),
        (9_850, Standing::Same, -1.5, "B is -1.5%"),
        (10_300, Standing::Faster, 3.0, "3.0% faster"),
        (8_000, Standing::Slower, -20.0, "20.0% slower"),
    ];
    for (horses, standing, percent, text) in cases {
        let comparison = compare(&score(10_000), &score(horses));
        assert_eq!(
            (comparison.standing, comparison.change_percent),
            (standing, Some(percent))
        );
        assert!(comparison.to_string().contains(text), "{comparison}");
        assert!(!comparison.to_string().contains("Warning"), "{comparison}");
    }
}

#[test]
fn the_gate_fails_only_on_a_clear_drop_past_the_threshold() {
    let gate = |horses, percent| compare(&score(10_000), &score(horses)).gate(percent);
    assert_eq!(gate(20_000, 0.0), Ok(()));
    assert_eq!(gate(9_900, 0.0), Ok(()));
    assert_eq!(gate(9_500, 5.0), Ok(()));
    assert_eq!(
        gate(9_400, 5.0).unwrap_err().to_string(),
        "B is 6.0% slower than A, past the 5% allowed"
    );
}

#[test]
fn fixed_counts_are_judged_by_frame_time() {
    let fixed = |horses, ms: f64| {
        RunResult::fixed(
            setup(),
            horses,
            &[frame(horses, ms - 0.5), frame(horses, ms + 0.5)],
        )
    };
    let halved = compare(&fixed(2000, 10.0), &fixed(2000, 20.0));
    assert_eq!(
        (halved.standing, halved.change_percent),
        (Standing::Slower, Some(-50.0))
    );
    assert_eq!(
        compare(&fixed(2000, 10.0), &fixed(2000, 10.8)).standing,
        Standing::Same
    );
    assert!(!compare(&fixed(2000, 10.0), &fixed(3000, 15.0)).comparable);

    let mixed = compare(&fixed(2000, 10.0), &score(2000));
    assert_eq!(
        (mixed.standing, mixed.comparable),
        (Standing::Unknown, false)
    );
}

#[test]
fn different_work_is_not_comparable() {
    let changes: [(&str, fn(&mut RunResult)); _] = [
        ("workload", |b| b.setup.workload = Workload::Cpu(2)),
        ("workload", |b| b.setup.workload = Workload::Scene(1)),
        ("model", |b| b.setup.model.vertices += 1),
        ("target fps", |b| b.setup.target_fps = 60.0),
        ("build", |b| b.setup.debug_build = true),
        ("skinning", |b| {
            b.setup.settings = setup().settings.work("skinning", "gpu")
        }),
        ("full_detail", |b| {
            b.setup.settings = setup().settings.work("full_detail", true)
        }),
        ("render size", |b| {
            b.rendered = Some(Rendered {
                horses_drawn: 1.0,
                triangles_drawn: 1.0,
                render_size: [8, 8],
            })
        }),
    ];
    for (name, change) in changes {
        let mut b = score(10_000);
        change(&mut b);
        let comparison = compare(&score(10_000), &b);
        let names: Vec<_> = comparison
            .mismatches
            .iter()
            .map(|mismatch| &mismatch.name)
            .collect();
        assert_eq!(names, [name]);
        assert!(comparison.to_string().contains("not comparable"));
        assert_eq!(comparison.gate(5.0), Err(GateFailure::NotComparable));
    }
}

#[test]
fn different_setups_are_comparable_and_listed() {
    let mut b = score(20_000);
    b.setup.threads = 4;
    b.setup.settings = setup().settings.tuning("placement", "pinned");
    let comparison = compare(&score(10_000), &b);
    let differences: Vec<_> = comparison
        .differences
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        differences,
        [
            "placement: float in A, pinned in B",
            "threads: 2 in A, 4 in B"
        ]
    );
    assert_eq!(comparison.gate(0.0), Ok(()));
}

#[test]
fn a_doubtful_or_missing_score_is_pointed_out() {
    let mut unstable = score(10_000);
    unstable.outcome = Outcome::Unstable;
    assert!(
        compare(&score(10_000), &unstable)
            .to_string()
            .contains("B is marked unstable")
    );

    let comparison = compare(&score(10_000), &RunResult::hidden(setup()));
    assert_eq!(
        (comparison.standing, comparison.gate(5.0)),
        (Standing::Unknown, Err(GateFailure::NoScore))
    );
}

#[test]
fn the_gate_never_passes_a_count_that_is_no_score() {
    let changes: [fn(&mut RunResult); _] = [RunResult::mark_partly_drawn, |result| {
        result.require_enough_frames(1)
    }];
    for sound in [
        score(10_000),
        RunResult::fixed(setup(), 2000, &[frame(2000, 10.0)]),
    ] {
        for change in changes {
            let mut flawed = sound.clone();
            change(&mut flawed);
            for comparison in [compare(&sound, &flawed), compare(&flawed, &sound)] {
                assert_eq!(comparison.gate(100.0), Err(GateFailure::NoScore));
            }
        }
    }
    let mut game = score(10_000);
    game.setup.workload = Workload::Game(1);
    assert_eq!(compare(&game, &game).gate(100.0), Err(GateFailure::NoScore));
}
