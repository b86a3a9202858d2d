//! The score search.

use horsepower_budget::{Effort, Estimate, ScoreSearch, Verdict};

use crate::{
    SEEDS, assert_in,
    machine::{Cost, Machine, Running, TARGET_S, Vsync},
};

const MOST_HORSES: u32 = 4_000_000;

/// Searches to the end, calling `disturb` before each frame. Returns the estimate and its seconds.
fn search_with(
    machine: Machine,
    fps: f64,
    effort: Effort,
    seed: u64,
    mut disturb: impl FnMut(&mut Running),
) -> (Estimate, f64) {
    let mut running = Running::new(machine, seed);
    let mut search = ScoreSearch::new(fps, effort, MOST_HORSES);
    loop {
        let progress = search.progress();
        disturb(&mut running);
        assert_in!(search.count(), 1..=MOST_HORSES, seed);
        search.observe(running.frame(search.count()).total);
        assert_in!(search.progress(), progress..=1.0, seed);
        if let Some(estimate) = search.finish() {
            assert_in!(
                estimate.count,
                estimate.interval[0]..=estimate.interval[1],
                seed
            );
            return (estimate, running.now_s);
        }
    }
}

fn search(machine: Machine, effort: Effort, seed: u64) -> Estimate {
    search_with(machine, 30.0, effort, seed, |_| {}).0
}

#[test]
fn a_quiet_machine_scores_its_capacity_in_the_time_promised() {
    let lagging_renderer = Machine {
        gpu: Cost::filling(10.0, 5000.0),
        ..Machine::holding(20_000.0)
    };
    let machines = [
        Machine::holding(50.0),
        Machine::holding(20_000.0),
        Machine::holding(2e6),
        lagging_renderer,
    ];
    for (effort, rounds, seconds) in [
        (Effort::Quick, 6, 9.0..12.0),
        (Effort::Full, 12, 29.0..32.0),
    ] {
        for (machine, seed) in machines
            .into_iter()
            .flat_map(|machine| SEEDS.map(move |seed| (machine, seed)))
        {
            let case = (effort, machine.capacity(), seed);
            let (estimate, took_s) = search_with(machine, 30.0, effort, seed, |_| {});
            assert_eq!(
                (estimate.verdict, estimate.rounds.len()),
                (Verdict::Ok, rounds),
                "{case:?}"
            );
            // Any three of these agree within 3%.
            assert_in!(
                f64::from(estimate.count) / machine.capacity(),
                0.99..1.01,
                case
            );
            assert_in!(
                estimate.frames.mean.as_secs_f64() / TARGET_S,
                0.98..1.02,
                case
            );
            assert_in!(
                estimate.frames.p99.div_duration_f64(estimate.frames.p50),
                1.02..1.1,
                case
            );
            assert_in!(took_s, seconds.clone(), case);
        }
    }
}

#[test]
fn the_interval_holds_the_true_count_about_nineteen_times_in_twenty() {
    let machine = Machine {
        noise: 0.05,
        ..Machine::holding(20_000.0)
    };
    for effort in [Effort::Quick, Effort::Full] {
        let covers = |&seed: &u64| {
            let [low, high] = search(machine, effort, seed).interval.map(f64::from);
            (low..=high).contains(&machine.capacity())
        };
        assert_in!((0..200).filter(covers).count(), 184..200, effort);
    }
}

#[test]
fn a_noisy_machine_is_called_unstable() {
    for seed in SEEDS {
        let machine = Machine {
            wander: 0.1,
            ..Machine::holding(20_000.0)
        };
        for effort in [Effort::Quick, Effort::Full] {
            assert_eq!(
                search(machine, effort, seed).verdict,
                Verdict::Unstable,
                "{seed}"
            );
        }
    }
}

#[test]
fn a_large_noisy_fixed_cost_does_not_mislead_the_bracket() {
    let machine = Machine::software_renderer(22.0, 600.0);
    for seed in 0..40 {
        assert_in!(
            f64::from(search(machine, Effort::Full, seed).count) / machine.capacity(),
            0.8..1.2,
            seed
        );
    }
}

#[test]
fn throttling_shows_as_drift() {
    let throttle = |running: &mut Running| {
        running.machine = Machine::holding(20_000.0 - 100.0 * running.now_s)
    };
    let (estimate, _) = search_with(Machine::default(), 30.0, Effort::Full, 0, throttle);
    assert_in!(estimate.drift, -0.16..-0.11, "15% in 30 s");
    assert_eq!(estimate.verdict, Verdict::Unstable);
}

#[test]
fn one_stall_at_any_moment_does_not_move_the_score() {
    for at_s in (0..60).map(|step| f64::from(step * step) / 130.0) {
        let mut stall_s = 1.0;
        let stall = |running: &mut Running| {
            if running.now_s >= at_s {
                running.stall_s = std::mem::take(&mut stall_s);
            }
        };
        let (estimate, _) = search_with(Machine::holding(20_000.0), 30.0, Effort::Full, 0, stall);
        assert_in!(estimate.count, 19_800..20_200, at_s);
    }
}

#[test]
fn frame_times_set_by_vsync_are_never_ok() {
    for seed in SEEDS {
        let machine = Machine {
            vsync: Vsync::Strict(60.0),
            ..Machine::holding(20_000.0)
        };
        assert_eq!(
            search(machine, Effort::Full, seed).verdict,
            Verdict::Unstable,
            "{seed}"
        );
    }
}

#[test]
fn the_ends_of_the_range_have_their_own_verdicts() {
    let capped = search(Machine::holding(9e6), Effort::Quick, 0);
    assert_eq!(
        (capped.verdict, capped.count),
        (Verdict::Capped, MOST_HORSES)
    );

    let cpu = Cost {
        fixed_s: 0.05,
        per_horse_s: 1e-6,
    };
    let (estimate, took_s) = search_with(
        Machine {
            cpu,
            ..Machine::default()
        },
        30.0,
        Effort::Full,
        0,
        |_| {},
    );
    assert_eq!(
        (estimate.verdict, estimate.count),
        (Verdict::Unreachable, 0)
    );
    assert_in!(took_s, ..3.0, "it gives up early");
}

#[test]
fn a_quick_search_is_quick_and_near_at_any_target() {
    let machine = Machine {
        cpu: Cost {
            fixed_s: 1e-4,
            per_horse_s: 5e-6,
        },
        noise: 0.01,
        ..Machine::default()
    };
    for fps in [0.2, 1.0, 3.0, 10.0, 144.0, 2000.0] {
        let (estimate, took_s) = search_with(machine, fps, Effort::Quick, 0, |_| {});
        assert_in!(took_s, ..12.0, fps);
        if fps < 1.0 {
            assert_eq!(
                estimate.verdict,
                Verdict::Unstable,
                "two frames make no score"
            );
            continue;
        }
        assert_in!(
            f64::from(estimate.count) / machine.count_in(fps.recip()),
            0.97..1.03,
            fps
        );
    }
}
