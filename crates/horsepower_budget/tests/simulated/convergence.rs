//! Finding the count, holding it, and following the machine.

use crate::{
    SEEDS, assert_in,
    control_loop::ControlLoop,
    machine::{Cost, Machine, TARGET_S},
};

const CAPACITIES: [f64; 5] = [50.0, 700.0, 20_000.0, 300_000.0, 2e6];

fn cases() -> impl Iterator<Item = (f64, u64)> {
    CAPACITIES
        .into_iter()
        .flat_map(|capacity| SEEDS.map(move |seed| (capacity, seed)))
}

fn settled(machine: Machine, seed: u64) -> ControlLoop {
    let mut control = ControlLoop::new(machine, seed);
    control.run(4.0);
    control
}

#[test]
fn it_arrives_within_three_seconds_and_then_holds_still() {
    for case @ (capacity, seed) in cases() {
        for noise in [0.0, 0.04] {
            let mut control = ControlLoop::new(
                Machine {
                    noise,
                    ..Machine::with_capacity(capacity)
                },
                seed,
            );
            assert_in!(control.run(5.0).settling_s(capacity), ..3.0, case);
            let held = control.run(20.0);
            assert_in!(held.error(capacity), ..0.05, case);
            assert_in!(held.swing(), ..0.02, case);
            assert_in!(held.reversals(), ..=1, case);
        }
    }
}

#[test]
fn it_follows_halved_and_doubled_threads_in_two_seconds_and_sheds_faster() {
    for case @ (capacity, seed) in cases() {
        for told in [true, false] {
            let mut control = settled(Machine::with_capacity(capacity), seed);
            let [shedding_s, growing_s] = [capacity / 2.0, capacity].map(|capacity| {
                control.simulation.machine = Machine::with_capacity(capacity);
                if told {
                    control.controller.capacity_changed();
                }
                control.run(4.0).settling_s(capacity)
            });
            assert_in!(growing_s, ..2.0, (case, told));
            assert_in!(shedding_s, ..growing_s, (case, told));
        }
    }
}

#[test]
fn it_learns_the_fixed_cost_and_the_cost_per_horse() {
    for seed in SEEDS {
        let cpu = Cost::with_capacity(25.0, 2000.0);
        let mut control = ControlLoop::new(
            Machine {
                cpu,
                noise: 0.01,
                ..Machine::default()
            },
            seed,
        );
        assert_in!(control.run(5.0).settling_s(2000.0), ..3.0, seed);
        assert_in!(
            control.controller.fixed_cost().as_secs_f64() / cpu.fixed_s,
            0.9..1.1,
            seed
        );
        assert_in!(
            control.controller.cost_per_horse().as_secs_f64() / cpu.per_horse_s,
            0.8..1.2,
            seed
        );
    }
}

#[test]
fn a_one_second_stall_leaves_the_herd_alone() {
    // A shader compile, a dragged window, and a process that was stopped in mid-batch.
    let stalls = [(1, 1.0, 0.0), (8, 0.09, 0.0), (1, 0.0, 1.0)];
    for case @ (capacity, seed) in cases() {
        for stall @ (frames, outside_s, inside_s) in stalls {
            let mut control = settled(Machine::with_capacity(capacity), seed);
            for _ in 0..frames {
                (control.simulation.stall_s, control.simulation.crowd_stall_s) =
                    (outside_s, inside_s);
                assert_in!(control.run(1e-3).error(capacity), ..0.03, (case, stall));
            }
            assert_in!(control.run(9.0).error(capacity), ..0.03, (case, stall));
        }
    }
}

#[test]
fn a_stall_at_any_moment_of_the_start_costs_only_its_own_time() {
    for frame in 0..40 {
        let mut control = ControlLoop::new(Machine::with_capacity(20_000.0), frame);
        for _ in 0..frame {
            control.run(1e-9);
        }
        control.simulation.stall_s = 1.0;
        assert_in!(control.run(6.0).settling_s(20_000.0), ..3.0, frame);
    }
}

#[test]
fn a_machine_that_stays_slow_is_no_stall() {
    for seed in SEEDS {
        let gpu_bound = |capacity| Machine {
            gpu: Cost::with_capacity(2.0, capacity),
            ..Machine::with_capacity(1e6)
        };
        let mut control = settled(gpu_bound(20_000.0), seed);
        control.simulation.machine = gpu_bound(2000.0);
        assert_in!(control.run(8.0).settling_s(2000.0), ..6.5, seed);
    }
}

#[test]
fn it_pauses_while_the_window_is_hidden() {
    let machine = Machine {
        gpu: Cost::with_capacity(2.0, 5000.0),
        ..Machine::with_capacity(1e5)
    };
    let mut control = settled(machine, 0);
    let count = f64::from(control.count);
    control.simulation.hidden = true;
    let hidden = control.run(10.0);
    assert_in!(hidden.fps(), 100.0.., "nothing is drawn");
    assert_eq!((hidden.min_count(), hidden.max_count()), (count, count));
    control.simulation.hidden = false;
    assert_in!(control.run(5.0).error(count), ..0.02, "shown again");
}

#[test]
fn it_follows_thermal_drift_downwards_only() {
    for seed in SEEDS {
        let mut control = settled(Machine::with_capacity(20_000.0), seed);
        let mut before = f64::from(control.count);
        for second in 1..=60 {
            let capacity = 20_000.0 - 80.0 * f64::from(second);
            control.simulation.machine = Machine::with_capacity(capacity);
            let trace = control.run(1.0);
            assert_in!(trace.error(capacity), ..0.05, (seed, second));
            assert_in!(trace.max_count(), ..=before, (seed, second));
            before = trace.min_count();
        }
    }
}

#[test]
fn costly_spawning_is_spread_over_frames() {
    for seed in SEEDS {
        // All at once, these horses would take half a second to add.
        let mut control = ControlLoop::new(
            Machine {
                spawn_s: 0.25e-6,
                ..Machine::with_capacity(2e6)
            },
            seed,
        );
        let start = control.run(5.0);
        assert_in!(start.slowest_s() / TARGET_S, ..1.2, seed);
        assert_in!(start.settling_s(2e6), ..3.0, seed);
    }
}

#[test]
fn a_noisy_software_renderer_holds_the_mean_rate() {
    for case @ (fixed_ms, seed) in [20.0, 25.0]
        .into_iter()
        .flat_map(|ms| SEEDS.map(move |seed| (ms, seed)))
    {
        let machine = Machine {
            reported_hz: Some(60.0),
            ..Machine::software_renderer(fixed_ms, 600.0)
        };
        let mut control = ControlLoop::new(machine, seed);
        control.run(5.0);
        for _ in 0..4 {
            let trace = control.run(10.0);
            assert_in!(trace.fps(), 28.0..32.0, case);
            assert_in!(trace.min_count(), 200.0.., case);
        }
    }
}

#[test]
fn hitches_that_recur_count_towards_the_mean() {
    for seed in SEEDS {
        let mut control = ControlLoop::new(
            Machine {
                hitches: 0.06,
                ..Machine::with_capacity(20_000.0)
            },
            seed,
        );
        control.run(10.0);
        assert_in!(control.run(60.0).fps(), 29.0..31.0, seed);
    }
}
