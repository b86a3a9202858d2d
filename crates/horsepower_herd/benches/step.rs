//! What a herd step costs on one thread, grid included: `cargo bench -p horsepower_herd`.
//!
//! The cases are measured in turn, so that a change in the machine's speed affects them equally.
//! The benchmark fails if a ratio is over its limit.

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use glam::Vec2;
use horsepower_herd::{Agent, Breed, Herd, Motion, OpenLand, Serial, Territory, Threat};

const STEP_S: f32 = 1.0 / 30.0;
const ROUNDS: usize = 15;
const SMALL: u32 = 20_000;
/// A crush is slow to form, so it has fewer animals, and is compared with a calm herd of that size.
const CRUSHED: u32 = 2_000;
const YARD_M: f32 = 185.0;

struct Case {
    name: &'static str,
    herd: Herd,
    agents: Vec<Agent>,
    motions: Vec<Motion>,
    threats: Vec<Threat>,
    interval: u32,
    /// For each round, the nanoseconds per animal of the grid rebuild and of the whole step.
    rounds: Vec<[f64; 2]>,
}

impl Case {
    fn new(name: &'static str, territory: Territory, count: u32) -> Self {
        let herd = Herd::new(1, territory, [(Breed::HORSE, 1.0)]);
        let (agents, motions) = (0..count).map(|id| herd.spawn(id, &OpenLand)).unzip();
        Self {
            name,
            herd,
            agents,
            motions,
            threats: Vec::new(),
            interval: 1,
            rounds: Vec::new(),
        }
    }

    /// Frightens a whole yard from one corner into the opposite one, for `seconds`.
    fn stampeded(mut self, seconds: f32) -> Self {
        self.threats.push(Threat {
            position: Vec2::ZERO,
            radius_m: 4.0 * YARD_M,
            strength: 1.0,
        });
        for _ in 0..(seconds / STEP_S) as u32 {
            self.step();
        }
        self
    }

    fn step(&mut self) -> [Duration; 2] {
        let Self {
            herd,
            agents,
            motions,
            threats,
            ..
        } = self;
        let start = Instant::now();
        herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], STEP_S);
        let grid = start.elapsed();
        match self.interval {
            1 => herd.advance(agents, motions, &OpenLand, threats),
            steps => herd.advance_with_lod(agents, motions, &OpenLand, threats, |_, _| steps),
        }
        [grid, start.elapsed()]
    }

    fn round(&mut self) {
        const STEPS: usize = 4;
        // The other cases have emptied the cache.
        self.step();
        let times: [_; STEPS] = std::array::from_fn(|_| self.step());
        let mean_ns = |part: usize| {
            let total: Duration = times.iter().map(|time| time[part]).sum();
            total.as_secs_f64() * 1e9 / (STEPS * self.agents.len()) as f64
        };
        self.rounds.push([mean_ns(0), mean_ns(1)]);
    }

    fn report(&mut self) -> f64 {
        self.rounds.sort_by(|a, b| a[1].total_cmp(&b[1]));
        let [grid_ns, step_ns] = self.rounds[self.rounds.len() / 2];
        let count = self.agents.len();
        let bytes = self.herd.bytes() / count + size_of::<Agent>() + size_of::<Motion>();
        println!(
            "{:<28}{count:>9}{step_ns:>9.1}{grid_ns:>9.1}{bytes:>7}",
            self.name
        );
        step_ns
    }
}

fn main() -> ExitCode {
    let fan = Territory::fan(Vec2::ZERO, Vec2::NEG_Y, 0.5);
    let yard = Territory::rect(Vec2::ZERO, Vec2::splat(YARD_M));
    let mut cases = [
        Case::new("calm", fan, SMALL),
        Case::new("calm", fan, 10 * SMALL),
        Case {
            interval: 4,
            ..Case::new("calm, deciding every 4th", fan, SMALL)
        },
        Case::new("calm in a yard", yard, CRUSHED),
        Case::new("stampeding across it", yard, CRUSHED).stampeded(4.0),
        Case::new("crushed into its corner", yard, CRUSHED).stampeded(60.0),
    ];
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(Case::round);
    }
    // Nothing of this one fits in a cache.
    let mut huge = Case::new("calm", fan, 4_000_000);
    huge.round();

    println!(
        "{:<28}{:>9}{:>9}{:>9}{:>7}",
        "for each horse", "count", "step ns", "grid ns", "bytes"
    );
    let [small, large, _, calm, running, crushed] = cases.each_mut().map(Case::report);
    huge.report();
    let ratios = [
        ("stampede against calm", running / calm, 1.5),
        ("crush against calm", crushed / calm, 1.5),
    ];
    // Growth has no limit here, because `benches/targets` checks it for the whole frame.
    println!(
        "\n{:<28}{:>8.2}x",
        "200,000 against 20,000",
        10.0 * large / small
    );
    for (name, ratio, limit) in ratios {
        println!("{name:<28}{ratio:>8.2}x  (at most {limit}x)");
    }
    ExitCode::from(u8::from(
        ratios.iter().any(|(_, ratio, limit)| ratio > limit),
    ))
}
