//! Finding and naming limits other than the CPU.

use horsepower_budget::Limit;

use crate::{
    SEEDS, assert_in,
    control_loop::ControlLoop,
    machine::{Cost, Machine, TARGET_S, Vsync},
};

fn gpu_bound(capacity: f64) -> Machine {
    Machine {
        gpu: Cost::with_capacity(3.0, capacity),
        ..Machine::with_capacity(20_000.0)
    }
}

#[test]
fn the_limit_is_found_and_named() {
    // The CPU sets the pace up to about 2,000 horses, and the GPU beyond that knee.
    let knee = Machine {
        cpu: Cost::with_capacity(14.0, 50_000.0),
        ..gpu_bound(5000.0)
    };
    let cases = [
        (gpu_bound(90_000.0), 20_000.0, Limit::Cpu),
        (gpu_bound(5000.0), 5000.0, Limit::Gpu),
        (knee, 5000.0, Limit::Gpu),
        (
            Machine {
                upload_share: 0.8,
                ..gpu_bound(5000.0)
            },
            5000.0,
            Limit::Upload,
        ),
        (
            Machine {
                cap: Some(3000),
                ..gpu_bound(5000.0)
            },
            3000.0,
            Limit::Cap,
        ),
    ];
    for (machine, count, limit) in cases {
        for seed in SEEDS {
            let mut control = ControlLoop::new(
                Machine {
                    reported_hz: Some(60.0),
                    ..machine
                },
                seed,
            );
            assert_in!(control.run(5.0).settling_s(count), ..3.0, (limit, seed));
            assert_in!(control.run(15.0).swing(), ..0.02, (limit, seed));
            assert_eq!(
                (control.controller.limit(), control.controller.shortfall()),
                (limit, None)
            );
        }
    }
}

/// A display, a target, and the rate that the display grants it.
const DISPLAYS: [(Vsync, f64, f64); 5] = [
    (Vsync::Strict(60.0), 30.0, 30.0),
    (Vsync::Strict(59.94), 60.0, 59.94),
    (Vsync::Strict(144.0), 30.0, 36.0),
    (Vsync::Queued(60.0), 30.0, 30.0),
    (Vsync::Queued(60.0), 60.0, 60.0),
];

#[test]
fn under_vsync_it_fills_the_slot() {
    for case @ (vsync, fps, granted_fps) in DISPLAYS {
        for seed in SEEDS {
            let (Vsync::Strict(hz) | Vsync::Queued(hz)) = vsync else {
                unreachable!()
            };
            let reported_hz = (seed % 2 == 0).then_some(hz);
            let machine = Machine {
                vsync,
                reported_hz,
                noise: 0.01,
                ..Machine::with_capacity(20_000.0)
            };
            let mut control = ControlLoop::at_fps(machine, fps, seed);
            control.run(3.0);
            let held = control.run(10.0);
            assert_in!(
                held.error(machine.count_in(granted_fps.recip())),
                ..0.05,
                (case, seed)
            );
            assert_in!(held.swing(), ..0.02, (case, seed));
            assert_in!(held.fps() / granted_fps, 0.97..1.01, (case, seed));
            assert_eq!(control.controller.limit(), Limit::Cpu);
        }
    }
}

#[test]
fn under_vsync_it_finds_a_gpu_limit_from_late_frames_alone() {
    for case @ (vsync, fps, granted_fps) in DISPLAYS {
        for seed in SEEDS {
            let machine = Machine {
                vsync,
                noise: 0.01,
                ..gpu_bound(5000.0)
            };
            let mut control = ControlLoop::at_fps(machine, fps, seed);
            control.run(4.0);
            let held = control.run(15.0);
            assert_in!(
                held.error(machine.count_in(granted_fps.recip())),
                ..0.08,
                (case, seed)
            );
            assert_in!(held.fps() / granted_fps, 0.96..1.01, (case, seed));
            assert_eq!(control.controller.limit(), Limit::Gpu, "{case:?}, {seed}");
        }
    }
}

#[test]
fn under_vsync_it_follows_a_gpu_limit_that_moves_unannounced() {
    for seed in SEEDS {
        let machine = |capacity| Machine {
            vsync: Vsync::Strict(60.0),
            noise: 0.01,
            ..gpu_bound(capacity)
        };
        let mut control = ControlLoop::new(machine(5000.0), seed);
        control.run(4.0);
        for (capacity, seconds) in [(2500.0, 5.0), (5000.0, 40.0)] {
            control.simulation.machine = machine(capacity);
            control.run(seconds);
            assert_in!(control.run(2.0).error(capacity), ..0.08, (capacity, seed));
        }
    }
}

#[test]
fn a_target_above_the_display_keeps_the_herd_and_names_the_display() {
    let machine = Machine {
        vsync: Vsync::Strict(60.0),
        noise: 0.01,
        ..Machine::with_capacity(20_000.0)
    };
    let mut control = ControlLoop::at_fps(machine, 144.0, 0);
    control.run(3.0);
    assert_in!(
        control.run(5.0).error(machine.count_in(TARGET_S / 2.0)),
        ..0.05,
        "a period's worth"
    );
    assert_eq!(control.controller.limit(), Limit::Display);
    let shortfall = control.controller.shortfall().unwrap();
    assert_eq!(
        shortfall.to_string(),
        "The display shows 60 fps, short of the 144 asked for."
    );
}

#[test]
fn a_machine_too_slow_for_any_count_keeps_the_minimum_says_why_and_recovers() {
    for (fixed_s, sentence) in [(0.05, "takes 50.0 ms"), (0.58, "takes 580.0 ms")] {
        let gpu = Cost {
            fixed_s,
            per_horse_s: 1e-9,
        };
        let mut control = ControlLoop::new(
            Machine {
                gpu,
                noise: 0.0,
                ..Machine::with_capacity(20_000.0)
            },
            0,
        );
        control.run(5.0);
        assert_eq!(control.run(5.0).max_count(), 8.0);
        let expected =
            format!("Even a herd of 8 {sentence} of the 33.3 ms allowed; the limit is the GPU.");
        assert_eq!(
            control.controller.shortfall().unwrap().to_string(),
            expected
        );

        control.simulation.machine = gpu_bound(5000.0);
        assert_in!(control.run(6.0).settling_s(5000.0), ..3.0, fixed_s);
        assert_eq!(control.controller.shortfall(), None);
    }
}

#[test]
fn a_renderer_that_copies_and_then_draws_is_named_for_the_longer_part() {
    let shares = [
        (0.1, Limit::Gpu),
        (0.4, Limit::Gpu),
        (0.6, Limit::Upload),
        (1.0, Limit::Upload),
    ];
    for (vsync, fps, _) in [(Vsync::Off, 30.0, 30.0)].into_iter().chain(DISPLAYS) {
        for (upload_share, limit) in shares {
            for seed in SEEDS {
                let machine = Machine {
                    vsync,
                    upload_share,
                    noise: 0.01,
                    ..gpu_bound(5000.0)
                };
                let mut control = ControlLoop::at_fps(machine, fps, seed);
                control.run(10.0);
                assert_eq!(
                    control.controller.limit(),
                    limit,
                    "{vsync:?}, {fps}, {upload_share}, {seed}"
                );
            }
        }
    }
}

#[test]
fn a_busy_bus_with_time_to_spare_is_not_the_limit() {
    for vsync in [Vsync::Off, Vsync::Strict(60.0)] {
        // The upload takes longer than the crowd's systems, but only two thirds of the frame.
        let machine = Machine {
            cpu: Cost::with_capacity(18.0, 20_000.0),
            gpu: Cost::with_capacity(0.0, 30_000.0),
            upload_share: 1.0,
            vsync,
            noise: 0.01,
            ..Machine::default()
        };
        let mut control = ControlLoop::new(machine, 0);
        control.run(10.0);
        assert_eq!(control.controller.limit(), Limit::Cpu, "{vsync:?}");
    }
}
