//! Caps that are estimated anew on every frame.

use horsepower_budget::Limit;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    SEEDS, assert_in,
    control_loop::{ControlLoop, Trace},
    machine::Machine,
};

/// Runs with `cap` of the time, give or take `jitter`. Returns the frames and each one's limit.
fn run_capped(
    control: &mut ControlLoop,
    seconds: f64,
    jitter: f64,
    cap: impl Fn(f64) -> f64,
) -> (Trace, Vec<Limit>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(control.simulation.now_s.to_bits());
    let (start_s, mut frames, mut limits) = (control.simulation.now_s, Vec::new(), Vec::new());
    while control.simulation.now_s < start_s + seconds {
        let error = jitter * random.random_range(-1.0..1.0);
        let cap = (cap(control.simulation.now_s - start_s) * (1.0 + error)) as u32;
        control.simulation.machine.cap = Some(cap);
        frames.extend(control.run(1e-9).0);
        assert_in!(control.count, ..=cap, "the frame's own cap");
        limits.push(control.controller.limit());
    }
    (Trace(frames), limits)
}

#[test]
fn a_changing_cap_above_the_count_changes_nothing() {
    for seed in SEEDS {
        let machine = Machine::with_capacity(20_000.0);
        let counts = |trace: Trace| Vec::from_iter(trace.0.iter().map(|frame| frame.count));
        let (capped, _) = run_capped(&mut ControlLoop::new(machine, seed), 15.0, 0.03, |_| {
            30_000.0
        });
        assert_in!(capped.settling_s(20_000.0), ..3.0, seed);
        assert_eq!(
            counts(capped),
            counts(ControlLoop::new(machine, seed).run(15.0))
        );
    }
}

#[test]
fn the_count_holds_still_under_a_cap_that_jitters() {
    for seed in SEEDS {
        for jitter in [0.001, 0.03] {
            let mut control = ControlLoop::new(Machine::with_capacity(20_000.0), seed);
            run_capped(&mut control, 3.0, jitter, |_| 15_000.0);
            let (held, limits) = run_capped(&mut control, 20.0, jitter, |_| 15_000.0);
            assert_in!(held.error(15_000.0), ..jitter + 0.001, (jitter, seed));
            assert_in!(held.swing(), ..0.02, (jitter, seed));
            assert!(limits.iter().all(|&limit| limit == Limit::Cap));
        }
    }
}

#[test]
fn the_count_follows_a_cap_that_drifts() {
    for seed in SEEDS {
        for per_s in [-300.0, 300.0] {
            let mut control = ControlLoop::new(Machine::with_capacity(20_000.0), seed);
            run_capped(&mut control, 3.0, 0.0, |_| 12_000.0);
            let (_, limits) =
                run_capped(&mut control, 10.0, 0.0, |time_s| 12_000.0 + per_s * time_s);
            assert_in!(
                f64::from(control.count) / (12_000.0 + per_s * 10.0),
                0.94..1.01,
                (per_s, seed)
            );
            assert!(
                limits.iter().all(|&limit| limit == Limit::Cap),
                "{per_s}, {seed}"
            );
        }
    }
}

#[test]
fn a_slowdown_is_seen_while_the_cap_falls_on_every_frame() {
    for seed in SEEDS {
        let mut control = ControlLoop::new(Machine::with_capacity(20_000.0), seed);
        run_capped(&mut control, 3.0, 0.0, |_| 15_000.0);
        control.simulation.machine = Machine::with_capacity(8000.0);
        let (trace, _) = run_capped(&mut control, 5.0, 0.0, |time_s| 15_000.0 - 300.0 * time_s);
        assert_in!(trace.settling_s(8000.0), ..2.0, seed);
        assert_eq!(control.controller.limit(), Limit::Cpu);
    }
}

#[test]
fn the_herd_grows_again_when_its_cap_is_lifted() {
    for seed in SEEDS {
        for (announced, seconds) in [(true, 2.0), (false, 3.0)] {
            let mut control = ControlLoop::new(Machine::with_capacity(20_000.0), seed);
            run_capped(&mut control, 3.0, 0.01, |_| 10_000.0);
            control.simulation.machine.cap = None;
            if announced {
                control.controller.capacity_changed();
            }
            assert_in!(
                control.run(6.0).settling_s(20_000.0),
                ..seconds,
                (announced, seed)
            );
            assert_eq!(control.controller.limit(), Limit::Cpu);
        }
    }
}
