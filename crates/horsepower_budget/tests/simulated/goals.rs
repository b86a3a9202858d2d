//! Budgets and ranges, sensible or not.

use std::time::Duration;

use horsepower_budget::{Budget, Controller, Frame, Goal, Limit};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::{
    SEEDS, assert_in,
    control_loop::ControlLoop,
    machine::{Cost, Machine},
};

#[test]
fn any_frame_rate_is_held() {
    for fps in [0.5, 5.0, 24.0, 59.94, 240.0, 2000.0] {
        let cpu = Cost {
            fixed_s: 1e-4,
            per_horse_s: 1e-6,
        };
        let mut control = ControlLoop::at_fps(
            Machine {
                cpu,
                noise: 0.02,
                ..Machine::default()
            },
            fps,
            0,
        );
        control.run(3_f64.max(30.0 / fps));
        assert_in!(control.run(300.0 / fps).fps() / fps, 0.98..1.02, fps);
    }
}

#[test]
fn a_crowd_budget_ignores_the_rest_of_the_frame() {
    let goal = Goal {
        budget: Budget::CrowdTime(Duration::from_millis(2)),
        ..Goal::default()
    };
    for seed in SEEDS {
        let cpu = Cost {
            fixed_s: 0.014,
            per_horse_s: 1e-6,
        };
        let mut control = ControlLoop::with_goal(
            Machine {
                cpu,
                ..Machine::with_capacity(1e4)
            },
            goal,
            seed,
        );
        assert_in!(control.run(5.0).settling_s(2000.0), ..3.0, seed);
        control.simulation.machine.cpu.fixed_s = 0.1;
        assert_in!(control.run(10.0).error(2000.0), ..0.03, seed);
        control.simulation.machine.cpu = Cost {
            per_horse_s: 2e-6,
            ..cpu
        };
        assert_in!(control.run(5.0).settling_s(1000.0), ..2.0, seed);
    }
}

#[test]
fn the_range_wins_over_the_budget() {
    let held = |min, max| {
        let mut control = ControlLoop::with_goal(
            Machine::with_capacity(1000.0),
            Goal {
                min,
                max,
                ..Goal::default()
            },
            0,
        );
        control.run(5.0);
        (
            control.count,
            control.controller.limit(),
            control.controller.shortfall().is_some(),
        )
    };
    assert_eq!(held(10, 300), (300, Limit::Cap, false));
    assert_eq!(held(2000, 3000), (2000, Limit::Cpu, true));
    assert_eq!(held(500, 300), (300, Limit::Cap, false));
    assert_eq!(held(0, 0), (0, Limit::Cap, false));
}

#[test]
fn a_new_goal_is_met_in_two_seconds_even_if_it_is_set_every_frame() {
    let machine = Machine::with_capacity(20_000.0);
    let mut control = ControlLoop::new(machine, 0);
    control.run(4.0);
    for fps in [90.0, 20.0] {
        let end_s = control.simulation.now_s + 2.0;
        while control.simulation.now_s < end_s {
            control.controller.set_goal(Goal {
                budget: Budget::FrameRate(fps),
                ..Goal::default()
            });
            control.run(1e-9);
        }
        assert_in!(
            control.run(2.0).error(machine.count_in(fps.recip())),
            ..0.05,
            fps
        );
    }
}

#[test]
fn absurd_input_gives_no_panic_and_a_count_in_range() {
    let times =
        [0, 1, 1_000, 16_666_667, 33_333_333, 40_000_000, u64::MAX].map(Duration::from_nanos);
    let times = [times.as_slice(), &[Duration::MAX]].concat();
    let counts = [0, 1, 8, 1000, u32::MAX];
    let rates = [f64::NAN, -1.0, 0.0, 1e-300, 30.0, 60.0, f64::INFINITY];
    for seed in 0..400 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let budget = match seed % 3 {
            0 => Budget::CrowdTime(*times.choose(random).unwrap()),
            _ => Budget::FrameRate(*rates.choose(random).unwrap()),
        };
        let [min, max] = [(); 2].map(|()| *counts.choose(random).unwrap());
        let (mut controller, mut frame) =
            (Controller::new(Goal { budget, min, max }), Frame::default());
        for _ in 0..300 {
            if random.random_bool(0.1) {
                let [total, crowd, spawning, upload, render_wait, refresh] =
                    [(); 6].map(|()| *times.choose(random).unwrap());
                let refresh = random.random_bool(0.5).then_some(refresh);
                frame = Frame {
                    total,
                    crowd,
                    spawning,
                    upload,
                    render_wait,
                    refresh,
                    ..frame
                };
            }
            frame.count = controller.observe(frame);
            assert_in!(frame.count, min.min(max)..=max, seed);
        }
    }
}
