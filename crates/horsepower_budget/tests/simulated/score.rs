//! The score search.

use horsepower_budget::{Effort, Estimate, ScoreSearch, Verdict};

use crate::{
    SEEDS, assert_in,
    machine::{Cost, Machine, Simulation, TARGET_S, Vsync},
};

const MAX_HORSES: u32 = 4_000_000;

/// Searches to the end, calling `disturb` before each frame. Returns the estimate and its seconds.
fn search_with(
    machine: Machine,
    fps: f64,
    effort: Effort,
    seed: u64,
    mut disturb: impl FnMut(&mut Simulation),
) -> (Estimate, f64) {
    let mut simulation = Simulation::new(machine, seed);
    let mut search = ScoreSearch::new(fps, effort, MAX_HORSES);
    loop {
        let progress = search.progress();
        disturb(&mut simulation);
        assert_in!(search.count(), 1..=MAX_HORSES, seed);
        search.observe(simulation.frame(search.count()).total);
        assert_in!(search.progress(), progress..=1.0, seed);
        if let Some(estimate) = search.finish() {
            assert_in!(
                estimate.count,
                estimate.interval[0]..=estimate.interval[1],
                seed
            );
            return (estimate, simulation.now_s);
        }
    }
}

fn search(machine: Machine, effort: Effort, seed: u64) -> Estimate {
    search_with(machine, 30.0, effort, seed, |_| {}).0
}

#[test]
fn a_quiet_machine_scores_its_capacity_in_the_time_promised() {
    let lagging_renderer = Machine {
        gpu: Cost::with_capacity(10.0, 5000.0),
        ..Machine::with_capacity(20_000.0)
    };
    let machines = [
        Machine::with_capacity(50.0),
        Machine::with_capacity(20_000.0),
        Machine::with_capacity(2e6),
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
fn the_interval_holds_the_true_count_under_noise_in_each_frame() {
    let machine = Machine {
        noise: 0.05,
        ..Machine::with_capacity(20_000.0)
    };
    for effort in [Effort::Quick, Effort::Full] {
        let covers = |&seed: &u64| {
            let [low, high] = search(machine, effort, seed).interval.map(f64::from);
            (low..=high).contains(&machine.capacity())
        };
        assert_in!((0..200).filter(covers).count(), 190.., effort);
    }
}

#[test]
fn a_noisy_machine_is_called_unstable() {
    for seed in SEEDS {
        let machine = Machine {
            wander: 0.1,
            ..Machine::with_capacity(20_000.0)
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
    let throttle = |simulation: &mut Simulation| {
        simulation.machine = Machine::with_capacity(20_000.0 - 100.0 * simulation.now_s)
    };
    let (estimate, _) = search_with(Machine::default(), 30.0, Effort::Full, 0, throttle);
    assert_in!(estimate.drift, -0.16..-0.11, "15% in 30 s");
    assert_eq!(estimate.verdict, Verdict::Unstable);
}

#[test]
fn a_sudden_change_of_speed_is_unstable_and_not_incomplete() {
    for capacity in [10_000.0, 40_000.0] {
        let change = |simulation: &mut Simulation| {
            if simulation.now_s > 4.0 {
                simulation.machine = Machine::with_capacity(capacity);
            }
        };
        let (estimate, _) = search_with(
            Machine::with_capacity(20_000.0),
            30.0,
            Effort::Quick,
            0,
            change,
        );
        assert_eq!(
            (estimate.verdict, estimate.complete),
            (Verdict::Unstable, true)
        );
    }
}

#[test]
fn one_stall_at_any_moment_does_not_move_the_score() {
    for at_s in (0..60).map(|step| f64::from(step * step) / 130.0) {
        let mut stall_s = 1.0;
        let stall = |simulation: &mut Simulation| {
            if simulation.now_s >= at_s {
                simulation.stall_s = std::mem::take(&mut stall_s);
            }
        };
        let (estimate, _) = search_with(
            Machine::with_capacity(20_000.0),
            30.0,
            Effort::Full,
            0,
            stall,
        );
        assert_in!(estimate.count, 19_800..20_200, at_s);
    }
}

#[test]
fn frame_times_set_by_vsync_are_never_ok() {
    for seed in SEEDS {
        let machine = Machine {
            vsync: Vsync::Strict(60.0),
            ..Machine::with_capacity(20_000.0)
        };
        let estimate = search(machine, Effort::Full, seed);
        assert_eq!(
            (estimate.verdict, estimate.complete),
            (Verdict::Unstable, true),
            "{seed}"
        );
    }
}

#[test]
fn the_ends_of_the_range_have_their_own_verdicts() {
    let capped = search(Machine::with_capacity(9e6), Effort::Quick, 0);
    assert_eq!(
        (capped.verdict, capped.count),
        (Verdict::Capped, MAX_HORSES)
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
            assert!(!estimate.complete, "two frames make no score");
            continue;
        }
        assert!(estimate.complete, "{fps}");
        assert_in!(
            f64::from(estimate.count) / machine.count_in(fps.recip()),
            0.97..1.03,
            fps
        );
    }
}

#[test]
fn a_search_that_runs_out_of_time_gives_no_false_score() {
    let machine = Machine {
        cpu: Cost {
            fixed_s: 1e-4,
            per_horse_s: 5e-6,
        },
        noise: 0.01,
        ..Machine::default()
    };
    let slow_targets = (1..=40).map(|step| (0.05 * f64::from(step), 0.0));
    let early_stalls = (1..=20).map(|step| (30.0, 0.5 * f64::from(step)));
    let mut complete = 0;
    for case @ (fps, mut stall_s) in slow_targets.chain(early_stalls) {
        let stall = |simulation: &mut Simulation| {
            if simulation.now_s > 0.25 {
                simulation.stall_s = std::mem::take(&mut stall_s);
            }
        };
        let (estimate, _) = search_with(machine, fps, Effort::Quick, 0, stall);
        // A complete search's count takes the target time. Any other is one that was really timed.
        let time_s = if estimate.complete {
            complete += 1;
            fps.recip()
        } else {
            assert_eq!(
                (estimate.verdict, estimate.rounds.len()),
                (Verdict::Unstable, 0)
            );
            estimate.frames.p50.as_secs_f64()
        };
        let tolerance = if estimate.complete {
            0.95..1.05
        } else {
            0.9..1.1
        };
        assert_in!(
            machine.cpu.time_s(estimate.count) / time_s,
            tolerance,
            (case, &estimate)
        );
    }
    assert_in!(complete, 20..50, "both kinds occur");
}

/// Searches a machine that holds 20,000, lowering the maximum to `cap` of the time on every frame.
fn search_capped(seed: u64, cap: impl Fn(f64) -> u32) -> (Estimate, u32) {
    let mut simulation = Simulation::new(Machine::with_capacity(20_000.0), seed);
    let mut search = ScoreSearch::new(30.0, Effort::Quick, MAX_HORSES);
    let mut lowest = u32::MAX;
    loop {
        search.observe(simulation.frame(search.count()).total);
        search.lower_max(cap(simulation.now_s));
        lowest = lowest.min(cap(simulation.now_s)).max(1);
        assert_in!(search.count(), 1..=lowest, seed);
        if let Some(estimate) = search.finish() {
            assert!(estimate.complete, "{estimate:?}");
            return (estimate, lowest);
        }
    }
}

#[test]
fn a_cap_found_at_any_moment_caps_the_score_only_if_it_is_lower() {
    for step in 0..38 {
        let at_s = 0.25 * f64::from(step as u32);
        for cap in [0, 5000, 19_000, 21_000, 50_000] {
            let (estimate, lowest) =
                search_capped(step, |now_s| if now_s < at_s { u32::MAX } else { cap });
            if cap < 20_000 {
                assert_eq!(
                    (estimate.verdict, estimate.count),
                    (Verdict::Capped, lowest),
                    "{at_s}"
                );
            } else {
                assert_eq!(estimate.verdict, Verdict::Ok, "{at_s}, {cap}");
                assert_in!(estimate.count, 19_600..20_400, (at_s, cap));
            }
        }
    }
}

#[test]
fn a_cap_that_falls_on_every_frame_does_not_stop_the_search() {
    for seed in SEEDS {
        let (estimate, lowest) = search_capped(seed, |now_s| (15_000.0 - 200.0 * now_s) as u32);
        assert_eq!(
            (estimate.verdict, estimate.count, estimate.rounds.len()),
            (Verdict::Capped, lowest, 6)
        );
    }
}

#[test]
fn a_cap_found_after_the_last_frame_still_holds() {
    let mut simulation = Simulation::new(Machine::with_capacity(20_000.0), 0);
    let mut search = ScoreSearch::new(30.0, Effort::Quick, MAX_HORSES);
    while search.finish().is_none() {
        search.observe(simulation.frame(search.count()).total);
    }
    search.lower_max(5000);
    let estimate = search.finish().unwrap();
    assert_eq!((estimate.verdict, estimate.count), (Verdict::Capped, 5000));
}
