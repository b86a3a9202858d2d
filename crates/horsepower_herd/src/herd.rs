//! [`Herd`]: the state that all animals share, and the two parts of a step.

use fearless_simd::Level;
use glam::Vec2;

use crate::{
    Agent, Breed, Executor, GridRecorder, Land, Motion, Territory, Threat, Wave,
    band::Band,
    environment::Environment,
    fear::Dangers,
    grid::Grid,
    math::{at_most, within},
    spawn,
    step::{self, Step},
};

/// The rules and shared state of a herd. The caller stores the animals.
///
/// The live ids must be exactly `0..count`: add at the end, and remove from the end. Otherwise
/// animals miss their neighbours, and the result may depend on job order.
/// [`begin_step`](Self::begin_step) allows gaps.
#[derive(Clone, Debug)]
pub struct Herd {
    seed: u64,
    territory: Territory,
    breeds: Vec<Breed>,
    /// The running total of the breeds' shares, ending at 1.
    share_ends: Vec<f32>,
    /// The slowest breed that has a share.
    slowest_breed: Breed,
    grid: Grid,
    simd: Level,
    clock_s: f64,
    steps: u32,
    dt_s: f32,
    destination: Option<Vec2>,
    is_circling: bool,
    waves: Vec<Wave>,
}

/// How long a herd has run. With its animals' state, it is all that changes from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clock {
    /// The sum of the steps' times.
    pub seconds: f64,
    /// The steps so far. It wraps.
    pub steps: u32,
}

impl Herd {
    /// The most breeds that a herd can mix.
    pub const MAX_BREEDS: usize = 256;
    /// The longest step, 0.25 s. A longer one is clamped, so the herd's clock falls behind in a
    /// stall.
    pub const MAX_STEP_S: f32 = step::MAX_STEP_S;

    /// A herd of the given breeds, each with its share of the bands.
    ///
    /// Shares need not sum to 1. One that is not a positive number counts as 0, and if all do, the
    /// first breed has every band. With no breeds the animals are horses; those past
    /// [`MAX_BREEDS`](Self::MAX_BREEDS) are left out.
    pub fn new(
        seed: u64,
        territory: Territory,
        breeds: impl IntoIterator<Item = (Breed, f32)>,
    ) -> Self {
        let mut total = 0.0;
        let (mut breeds, mut share_ends): (Vec<_>, Vec<_>) = breeds
            .into_iter()
            .take(Self::MAX_BREEDS)
            .map(|(breed, share)| {
                total += within(share, 0.0, 1e30);
                (breed, total)
            })
            .unzip();
        if breeds.is_empty() {
            breeds.push(Breed::HORSE);
        }
        for end in &mut share_ends {
            *end = if total > 0.0 { *end / total } else { 1.0 };
        }
        let starts = [0.0].iter().chain(&share_ends);
        let slowest_breed = (breeds.iter().zip(starts.zip(&share_ends)))
            .filter_map(|(&breed, (start, end))| (start < end).then_some(breed))
            .min_by(|a, b| a.speed_scale().total_cmp(&b.speed_scale()))
            .unwrap_or_default();
        let longest_m = breeds.iter().map(Breed::length_m).fold(0.0, f32::max);
        Self {
            seed,
            territory,
            breeds,
            share_ends,
            slowest_breed,
            grid: Grid::new(longest_m),
            simd: Level::new(),
            clock_s: 0.0,
            steps: 0,
            dt_s: 0.0,
            destination: None,
            is_circling: false,
            waves: Vec::new(),
        }
    }

    /// Where it lives.
    pub fn territory(&self) -> &Territory {
        &self.territory
    }

    /// How long it has run.
    pub fn clock(&self) -> Clock {
        Clock {
            seconds: self.clock_s,
            steps: self.steps,
        }
    }

    /// Takes up from another herd's clock, to replace that herd or to restore a saved one.
    pub fn set_clock(&mut self, clock: Clock) {
        (self.clock_s, self.steps) = (clock.seconds, clock.steps);
    }

    /// Gathers the bands about a point or, with `None`, sends them home. They go straight there,
    /// round small obstacles only. See [`replan`](Self::replan).
    pub fn set_destination(&mut self, destination: Option<Vec2>) {
        self.destination = destination.filter(|point| point.is_finite());
    }

    /// Makes each band circle its place and never rest, as birds and fish do.
    pub fn set_circling(&mut self, is_circling: bool) {
        self.is_circling = is_circling;
    }

    /// Replaces the waves of fear, which act in every step until they are replaced again.
    pub fn set_waves(&mut self, waves: impl IntoIterator<Item = Wave>) {
        self.waves.clear();
        self.waves.extend(waves);
    }

    /// Makes an animal act at once on a change to the herd, such as a new destination or new breeds.
    /// Otherwise a band may take 12 s to notice.
    pub fn replan(&self, agent: &mut Agent) {
        agent.species = self.species_of(agent.id) as u8;
        if agent.rank == 0 {
            agent.timer_s = at_most(agent.timer_s, 0.0);
        }
    }

    /// The ids of the members that were in a rectangle when the last step began.
    pub fn members_in(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = u32> {
        self.grid.members_in(min, max)
    }

    /// The index, among the breeds given to [`new`](Self::new), of an id's species.
    pub fn species_of(&self, id: u32) -> usize {
        // An irrational step gives each breed its fair share of even a few bands. It is √2 − 1, so
        // as not to correlate with the golden ratio that spreads bands over a pasture.
        let draw = Band::of(self.seed, id).index.wrapping_mul(0x6a09_e668) >> 8;
        let draw = draw as f32 / (1 << 24) as f32;
        self.share_ends.partition_point(|&end| end <= draw)
    }

    /// Creates the animal with this id, already grazing, wandering or running with its band.
    ///
    /// It depends on the seed, the id, the land and the herd's clock, and on no other animal.
    pub fn spawn(&self, id: u32, land: &dyn Land) -> (Agent, Motion) {
        let species = self.species_of(id);
        spawn::spawn(
            &self.environment(land),
            id,
            species as u8,
            &self.breeds[species],
        )
    }

    /// Starts a step of `dt_s` seconds: advances the clock, and sorts the animals into the
    /// neighbour grid.
    ///
    /// `tables` holds all of the animals, split and ordered in any way. This allocates only when
    /// there are more of them than ever before.
    pub fn rebuild_grid<'a, T>(&mut self, executor: &dyn Executor, tables: T, dt_s: f32)
    where
        T: IntoIterator<Item = (&'a [Agent], &'a [Motion]), IntoIter: Clone + Sync>,
    {
        let tables = tables.into_iter();
        let rows_in = |agents: &[Agent], motions: &[Motion]| agents.len().min(motions.len());
        let count: usize = tables
            .clone()
            .map(|(agents, motions)| rows_in(agents, motions))
            .sum();
        let recorder = self.begin_step(count as u32, 0, dt_s);
        recorder.writer.for_each_block(executor, |rows| {
            let mut first = 0;
            for (agents, motions) in tables.clone() {
                let len = rows_in(agents, motions);
                let own = rows.start.saturating_sub(first).min(len)
                    ..rows.end.saturating_sub(first).min(len);
                for (agent, motion) in agents[own.clone()].iter().zip(&motions[own]) {
                    recorder.member(agent, motion);
                }
                first += len;
            }
        });
        self.sort_grid(executor);
    }

    /// The first half of [`rebuild_grid`](Self::rebuild_grid), for a herd that has gaps among its
    /// ids `0..members`, or other animals to keep clear of. Fill the recorder, and then call
    /// [`sort_grid`](Self::sort_grid).
    pub fn begin_step(&mut self, members: u32, visitors: u32, dt_s: f32) -> GridRecorder<'_> {
        self.dt_s = within(dt_s, 0.0, Self::MAX_STEP_S);
        self.clock_s += f64::from(self.dt_s);
        self.steps = self.steps.wrapping_add(1);
        GridRecorder {
            per_longest_m: 1.0 / self.grid.longest_m,
            writer: self.grid.begin(members as usize, visitors as usize),
            breeds: &self.breeds,
            members,
        }
    }

    /// The second half of [`rebuild_grid`](Self::rebuild_grid).
    pub fn sort_grid(&mut self, executor: &dyn Executor) {
        self.grid.sort(executor);
    }

    /// Finishes the step for some of the animals. Call it once for each, in any slices, from any
    /// threads.
    pub fn advance(
        &self,
        agents: &mut [Agent],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
    ) {
        self.advance_with_lod(agents, motions, land, threats, |_, _| 1);
    }

    /// Like [`advance`](Self::advance), but an animal checks its neighbours and decides only every
    /// `interval(row, motion)` steps. In between it keeps its speed and rate of turn. `row` indexes
    /// these slices.
    ///
    /// Use it for animals that are far away or out of sight. An interval is clamped to what fits in
    /// [`MAX_STEP_S`](Self::MAX_STEP_S), and an animal that nears an obstacle decides at once.
    pub fn advance_with_lod(
        &self,
        agents: &mut [Agent],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        if let Some(step) = self.step(land, threats) {
            step.advance(agents, motions, interval);
        }
    }

    /// Finishes the step for one animal that the caller controls, in place of
    /// [`advance`](Self::advance). The animal steers towards `wanted_mps` under the usual rules: it
    /// speeds up, turns, changes gait, and avoids neighbours and obstacles.
    ///
    /// The caller may move it anywhere before [`rebuild_grid`](Self::rebuild_grid).
    pub fn steer(&self, agent: &mut Agent, motion: &mut Motion, land: &dyn Land, wanted_mps: Vec2) {
        if let Some(step) = self.step(land, &[]) {
            let is_finite = wanted_mps.length().is_finite();
            step.steer(
                agent,
                motion,
                if is_finite { wanted_mps } else { Vec2::ZERO },
            );
        }
    }

    /// The bytes that the herd's grid holds. The caller's agents and motions are not counted.
    pub fn bytes(&self) -> usize {
        self.grid.bytes()
    }

    /// The step that the last `rebuild_grid` began; `None` if no time passes in it.
    fn step<'a>(&'a self, land: &'a dyn Land, threats: &'a [Threat]) -> Option<Step<'a>> {
        (self.dt_s > 0.0).then(|| Step {
            environment: self.environment(land),
            grid: &self.grid,
            breeds: &self.breeds,
            dangers: Dangers {
                threats,
                waves: &self.waves,
            },
            simd: self.simd,
            number: self.steps,
            dt_s: self.dt_s,
        })
    }

    fn environment<'a>(&'a self, land: &'a dyn Land) -> Environment<'a> {
        Environment {
            seed: self.seed,
            clock_s: self.clock_s,
            territory: &self.territory,
            slowest_breed: &self.slowest_breed,
            destination: self.destination,
            is_circling: self.is_circling,
            land,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{OpenLand, Serial};

    #[test]
    fn the_best_and_the_baseline_instruction_set_give_the_same_bits() {
        let state_with = |simd| {
            let mut herd = Herd::new(1, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
            herd.simd = simd;
            let (mut agents, mut motions): (Vec<_>, Vec<_>) =
                (0..500).map(|id| herd.spawn(id, &OpenLand)).unzip();
            let threat = Threat {
                position: Vec2::ZERO,
                radius_m: 30.0,
                strength: 1.0,
            };
            for _ in 0..150 {
                herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], 1.0 / 30.0);
                herd.advance(&mut agents, &mut motions, &OpenLand, &[threat]);
            }
            let agent_words = agents.iter().flat_map(Agent::state_words);
            Vec::from_iter(agent_words.chain(motions.iter().flat_map(Motion::state_words)))
        };
        assert!(state_with(Level::new()) == state_with(Level::baseline()));
    }
}
