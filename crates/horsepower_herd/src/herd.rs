//! The herd as a whole: what all animals share, and the two halves of a step.

use fearless_simd::Level;
use glam::Vec2;

use crate::{
    Agent, Breed, Executor, Land, Motion, Territory, Threat, band::Band, breed::breed_of,
    grid::Grid, math::within, setting::Setting, sighting::Sighting, spawn, step::Step,
};

/// The rules and shared state of a herd. The animals themselves are the caller's.
///
/// The live ids must be exactly `0..count`: add at the end, and remove from the end. Otherwise animals
/// overlook each other, and the result may depend on job order.
#[derive(Clone, Debug)]
pub struct Herd {
    seed: u64,
    territory: Territory,
    breeds: Vec<Breed>,
    /// The running total of the breeds' shares, ending at 1.
    share_ends: Vec<f32>,
    /// The slowest breed that has a share.
    pacemaker: Breed,
    grid: Grid,
    simd: Level,
    clock_s: f64,
    steps: u32,
    dt_s: f32,
}

impl Herd {
    /// The most breeds that a herd can mix.
    pub const MAX_BREEDS: usize = 256;
    /// The longest step. A longer one is cut to this, so after a stall the herd has lost time.
    pub const MAX_STEP_S: f32 = 0.25;

    /// A herd of the given breeds, each with its share of the bands.
    ///
    /// Shares need not sum to 1. One that is not a positive number counts as 0, and if all do, the first
    /// breed has every band. With no breeds the animals are horses; those past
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
        let pacemaker = (breeds.iter().zip(starts.zip(&share_ends)))
            .filter_map(|(&breed, (start, end))| (start < end).then_some(breed))
            .min_by(|a, b| a.vigour().total_cmp(&b.vigour()))
            .unwrap_or_default();
        let longest_m = breeds.iter().map(Breed::length_m).fold(0.0, f32::max);
        Self {
            seed,
            territory,
            breeds,
            share_ends,
            pacemaker,
            grid: Grid::new(longest_m),
            simd: Level::new(),
            clock_s: 0.0,
            steps: 0,
            dt_s: 0.0,
        }
    }

    /// Where it lives.
    pub fn territory(&self) -> &Territory {
        &self.territory
    }

    /// The index, among the breeds given to [`new`](Self::new), of an id's species.
    pub fn species_of(&self, id: u32) -> usize {
        // An irrational step gives even a few bands their fair shares. This one, √2 − 1, is unrelated to
        // the golden one that deals out their places.
        let draw = Band::of(self.seed, id).index.wrapping_mul(0x6a09_e668) >> 8;
        let draw = draw as f32 / (1 << 24) as f32;
        self.share_ends.partition_point(|&end| end <= draw)
    }

    /// The animal with an id, already in the middle of grazing, wandering or running with its band.
    ///
    /// It depends on the seed, the id, the land and the herd's clock, and on no other animal.
    pub fn spawn(&self, id: u32, land: &dyn Land) -> (Agent, Motion) {
        let species = self.species_of(id);
        spawn::spawn(
            &self.setting(land),
            id,
            species as u8,
            &self.breeds[species],
        )
    }

    /// Starts a step of `dt_s` seconds by noting where every animal is.
    ///
    /// `tables` holds all of the animals, split and ordered in any way. This allocates only when there
    /// are more of them than ever before.
    pub fn rebuild_grid<'a, T>(&mut self, executor: &dyn Executor, tables: T, dt_s: f32)
    where
        T: IntoIterator<Item = (&'a [Agent], &'a [Motion]), IntoIter: Clone + Sync>,
    {
        self.dt_s = within(dt_s, 0.0, Self::MAX_STEP_S);
        self.clock_s += f64::from(self.dt_s);
        self.steps = self.steps.wrapping_add(1);

        let tables = tables.into_iter();
        let rows_in = |animals: &[Agent], motions: &[Motion]| animals.len().min(motions.len());
        let count = tables
            .clone()
            .map(|(animals, motions)| rows_in(animals, motions))
            .sum();
        let (breeds, per_longest_m) = (&self.breeds[..], 1.0 / self.grid.longest_m);
        self.grid.rebuild(executor, count, |rows, recorder| {
            let mut first = 0;
            for (animals, motions) in tables.clone() {
                let len = rows_in(animals, motions);
                let own = rows.start.saturating_sub(first).min(len)
                    ..rows.end.saturating_sub(first).min(len);
                for (animal, motion) in animals[own.clone()].iter().zip(&motions[own]) {
                    let length = breed_of(breeds, animal).length_m() * motion.size * per_longest_m;
                    recorder.record(animal.id, Sighting::of(animal, motion, length));
                }
                first += len;
            }
        });
    }

    /// Finishes the step for some of the animals. Call it once for each, in any slices, from any threads.
    pub fn advance(
        &self,
        animals: &mut [Agent],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
    ) {
        self.advance_with_lod(animals, motions, land, threats, |_, _| 1);
    }

    /// Like [`advance`](Self::advance), but an animal looks and thinks only every `interval(row, motion)`
    /// steps, and keeps its pace and turn in between. `row` indexes these slices.
    ///
    /// It is for animals that are far away or out of sight. An interval is cut to what fits in
    /// [`MAX_STEP_S`](Self::MAX_STEP_S), and an animal that nears an obstacle thinks at once.
    pub fn advance_with_lod(
        &self,
        animals: &mut [Agent],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        if let Some(step) = self.step(land, threats) {
            step.advance(animals, motions, interval);
        }
    }

    /// Finishes the step for one animal whose mind is the caller's, in place of
    /// [`advance`](Self::advance). It makes for `wanted_mps` as an animal would: it speeds up, turns,
    /// changes gait, and goes round neighbours and obstacles.
    ///
    /// The caller may have put it anywhere before the survey.
    pub fn steer(
        &self,
        animal: &mut Agent,
        motion: &mut Motion,
        land: &dyn Land,
        wanted_mps: Vec2,
    ) {
        if let Some(step) = self.step(land, &[]) {
            let is_sound = wanted_mps.length().is_finite();
            step.steer(
                animal,
                motion,
                if is_sound { wanted_mps } else { Vec2::ZERO },
            );
        }
    }

    /// The memory that the herd holds, apart from the caller's two columns.
    pub fn bytes(&self) -> usize {
        self.grid.bytes()
    }

    /// The step that the last survey began; `None` if no time passes in it.
    fn step<'a>(&'a self, land: &'a dyn Land, threats: &'a [Threat]) -> Option<Step<'a>> {
        (self.dt_s > 0.0).then(|| Step {
            setting: self.setting(land),
            grid: &self.grid,
            breeds: &self.breeds,
            threats,
            simd: self.simd,
            number: self.steps,
            dt_s: self.dt_s,
        })
    }

    fn setting<'a>(&'a self, land: &'a dyn Land) -> Setting<'a> {
        Setting {
            seed: self.seed,
            clock_s: self.clock_s,
            territory: &self.territory,
            pacemaker: &self.pacemaker,
            land,
        }
    }
}
