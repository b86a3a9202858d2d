//! The score search on machines that are shared, stopped or hot, and over many passes.

use horsepower_budget::{Cause, CpuReading, Effort, Estimate, ScoreSearch, Verdict};

use crate::{
    SEEDS, assert_in,
    machine::{Machine, Simulation},
};

const CAPACITY: f64 = 20_000.0;

/// What is happening to the machine at one moment.
#[derive(Clone, Copy, Default)]
struct Trouble {
    /// The share of the CPUs that other programs have.
    taken: f64,
    /// The share by which the clock has fallen.
    throttled: f64,
}

struct Run {
    simulation: Simulation,
    search: ScoreSearch,
    tells_clock: bool,
}

impl Run {
    fn new(effort: Effort, seed: u64) -> Self {
        Self {
            simulation: Simulation::new(Machine::with_capacity(CAPACITY), seed),
            search: ScoreSearch::new(30.0, effort, 4_000_000),
            tells_clock: true,
        }
    }

    fn finish(&mut self, mut trouble: impl FnMut(&mut Simulation) -> Trouble) -> Estimate {
        let (mut taken_s, mut since_s) = (0.0, self.simulation.now_s);
        loop {
            let Trouble { taken, throttled } = trouble(&mut self.simulation);
            let alone = self.simulation.frame(self.search.count()).total;
            let time = alone.div_f64((1.0 - taken) * (1.0 - throttled));
            self.simulation.now_s += time.as_secs_f64() - alone.as_secs_f64();
            taken_s += taken * time.as_secs_f64();
            self.search.observe_with(time, || {
                let share = taken_s / (self.simulation.now_s - since_s);
                (taken_s, since_s) = (0.0, self.simulation.now_s);
                let clock_mhz = self.tells_clock.then_some(4000.0 * (1.0 - throttled));
                CpuReading::new(Some(share), clock_mhz)
            });
            if let Some(estimate) = self.search.finish() {
                return estimate;
            }
        }
    }

    fn finish_alone(&mut self) -> Estimate {
        self.finish(|_| Trouble::default())
    }

    fn wandering(mut self, deviation: f64, seconds: f64) -> Self {
        self.simulation.machine.wander = deviation;
        self.simulation.wander_for(seconds);
        self
    }
}

fn taken(taken: f64) -> Trouble {
    Trouble {
        taken,
        ..Trouble::default()
    }
}

fn throttled(throttled: f64) -> Trouble {
    Trouble {
        throttled,
        ..Trouble::default()
    }
}

#[test]
fn the_interval_holds_the_true_count_under_noise_that_lasts_seconds() {
    const RUNS: u64 = 300;
    for effort in [Effort::Quick, Effort::Full] {
        for (deviation, seconds) in [
            (0.01, 5.0),
            (0.03, 1.0),
            (0.03, 3.0),
            (0.03, 5.0),
            (0.08, 3.0),
        ] {
            let covers = |&seed: &u64| {
                let mut run = Run::new(effort, seed).wandering(deviation, seconds);
                let [low, high] = run.finish_alone().interval.map(f64::from);
                (low..=high).contains(&run.simulation.machine.capacity())
            };
            let share = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
            println!("{effort:?}, {deviation} for {seconds} s: {share:.3}");
            assert_in!(share, 0.9.., (effort, deviation, seconds));
        }
    }
}

#[test]
fn five_runs_on_a_quiet_machine_agree_within_one_percent_and_have_narrow_intervals() {
    for first in (0..50).step_by(5) {
        let runs = (first..first + 5).map(|seed| Run::new(Effort::Full, seed).finish_alone());
        let runs: Vec<_> = runs.collect();
        let counts = || runs.iter().map(|run| run.count);
        let spread = f64::from(counts().max().unwrap()) / f64::from(counts().min().unwrap());
        assert_in!(spread, 1.0..1.01, first);
        for run in &runs {
            assert_in!(run.interval[1] - run.interval[0], ..400, first);
        }
    }
}

#[test]
fn a_steady_neighbour_is_named_although_the_rounds_agree() {
    for (effort, longest_s) in [(Effort::Quick, 13.6), (Effort::Full, 60.1)] {
        let mut run = Run::new(effort, 0);
        let estimate = run.finish(|_| taken(0.2));
        assert_eq!(
            (estimate.verdict, estimate.cause),
            (Verdict::Unstable, Some(Cause::OtherPrograms))
        );
        assert_in!(estimate.cpus.interference.unwrap(), 0.199..0.201, effort);
        assert_in!(run.simulation.now_s, ..longest_s, effort);
    }
    let slight = Run::new(Effort::Full, 0).finish(|_| taken(0.04));
    assert_eq!((slight.verdict, slight.repeated_rounds), (Verdict::Ok, 0));
}

#[test]
fn rounds_that_another_program_disturbed_are_measured_again() {
    for (effort, busy_s, rounds) in [(Effort::Quick, 5.0..6.0, 6), (Effort::Full, 8.0..24.0, 12)] {
        for seed in SEEDS {
            let estimate = Run::new(effort, seed).finish(|now| {
                taken(if busy_s.contains(&now.now_s) {
                    0.4
                } else {
                    0.0
                })
            });
            let case = (effort, seed, &estimate);
            assert_eq!(estimate.verdict, Verdict::Ok, "{case:?}");
            assert_in!(estimate.rounds.len(), rounds.., case);
            assert_in!(estimate.repeated_rounds, 1.., case);
            assert_in!(estimate.count, 19_800..20_200, case);
            assert_in!(estimate.frames.mean.as_millis(), 32..=35, case);
        }
    }
}

#[test]
fn stopping_a_quick_search_for_four_seconds_does_not_move_its_score() {
    for at_s in (0..48).map(|step| 0.2 * f64::from(step)) {
        let mut stall_s = 4.0;
        let estimate = Run::new(Effort::Quick, 0).finish(|simulation| {
            if simulation.now_s >= at_s {
                simulation.stall_s = std::mem::take(&mut stall_s);
            }
            Trouble::default()
        });
        assert_eq!(estimate.verdict, Verdict::Ok, "{at_s}");
        assert_in!(estimate.count, 19_800..20_200, at_s);
    }
}

#[test]
fn slow_frames_of_the_machines_own_lower_the_score() {
    let mut run = Run::new(Effort::Full, 0);
    run.simulation.machine.hitches = 0.1;
    let expected = run.simulation.machine.capacity();
    assert_in!(expected / CAPACITY, ..0.87, "the hitches matter");
    assert_in!(
        f64::from(run.finish_alone().count) / expected,
        0.96..1.04,
        "hitches"
    );

    let mut next_s = 5.0;
    let estimate = Run::new(Effort::Full, 0).finish(|simulation| {
        if simulation.now_s >= next_s {
            (simulation.stall_s, next_s) = (0.5, next_s + 2.0);
        }
        Trouble::default()
    });
    assert_in!(estimate.count, ..17_000, "stalls that keep coming");
}

#[test]
fn only_a_full_search_goes_on_while_its_interval_is_wide() {
    for (effort, seconds) in [(Effort::Quick, 9.0..12.0), (Effort::Full, 55.0..60.1)] {
        let mut run = Run::new(effort, 1).wandering(0.1, 1.0);
        let estimate = run.finish_alone();
        assert_eq!(estimate.cause, Some(Cause::Noise), "{effort:?}");
        assert_in!(run.simulation.now_s, seconds, effort);
    }
    let ends_early_and_ok = |&seed: &u64| {
        let mut run = Run::new(Effort::Full, seed).wandering(0.02, 1.0);
        run.finish_alone().verdict == Verdict::Ok && (33.0..55.0).contains(&run.simulation.now_s)
    };
    assert_in!(
        (0..20).filter(ends_early_and_ok).count(),
        5..,
        "it stops once narrow"
    );
}

#[test]
fn a_falling_clock_is_named_whether_or_not_the_os_shows_it() {
    for tells_clock in [true, false] {
        for effort in [Effort::Quick, Effort::Full] {
            let mut run = Run::new(effort, 0);
            run.tells_clock = tells_clock;
            let estimate = run.finish(|now| throttled(0.01 * now.now_s.min(30.0)));
            assert_eq!(estimate.cause, Some(Cause::FallingClock), "{estimate:?}");
        }
    }
}

#[test]
fn passes_follow_a_machine_that_throttles_and_give_what_it_sustains() {
    let mut run = Run::new(Effort::Pass, 0);
    let mut passes = Vec::new();
    for pass in 1..=18 {
        passes.push(run.finish(|now| throttled(((now.now_s - 15.0) / 100.0).clamp(0.0, 0.3))));
        assert_in!(run.simulation.now_s / f64::from(pass), 9.5..10.5, pass);
        run.search = run.search.next_pass();
        assert_in!(run.search.count(), 11_000.., "the load never drops");
    }
    assert_in!(passes[0].count, 19_800..20_200, "the first");
    let sustained = Estimate::sustained(&passes).unwrap();
    let hot = run.simulation.machine.count_in(0.7 / 30.0);
    assert_in!(f64::from(sustained.count) / hot, 0.99..1.01, "sustained");
    assert_eq!(
        (sustained.verdict, sustained.rounds.len()),
        (Verdict::Ok, 12)
    );

    let still_falling = Estimate::sustained(&passes[..4]).unwrap();
    assert_eq!(still_falling.cause, Some(Cause::FallingClock));
    assert_eq!(Estimate::sustained(&passes[..1]).unwrap(), passes[0]);
    assert_eq!(Estimate::sustained(&[]), None);
}
