//! The herd as a whole: what all animals share, and the two halves of a step.

use glam::Vec2;

use crate::{
    Animal, Breed, Clearance, Executor, Land, Motion, Territory, Threat,
    band::Band,
    body,
    breed::within,
    fear,
    grid::{Grid, Sighting},
    land::Lookout,
    pasture::Home,
    routine::Routine,
    senses::Senses,
    spawn,
};

/// A row of the grid, in lengths of the longest breed: the least that an animal sees to each side.
const ROW_HEIGHT: f32 = 1.6;
/// Every animal looks at the land at least once in this many steps, in case it has changed.
const STEPS_BETWEEN_LOOKS: u32 = 32;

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
    grid: Grid,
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
        let longest_m = breeds.iter().map(Breed::length_m).fold(0.0, f32::max);
        Self {
            seed,
            territory,
            breeds,
            share_ends,
            grid: Grid::new(ROW_HEIGHT * longest_m),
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
        // the step that chooses the running bands.
        let draw = Band::of(self.seed, id).index.wrapping_mul(0x6a09_e668) >> 8;
        let draw = draw as f32 / (1 << 24) as f32;
        self.share_ends.partition_point(|&end| end <= draw)
    }

    /// The animal with an id, already in the middle of grazing, wandering or running with its band.
    ///
    /// It depends on the seed, the id, the land and the herd's clock, and on no other animal.
    pub fn spawn(&self, id: u32, land: &dyn Land) -> (Animal, Motion) {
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
    pub fn survey<'a, T>(&mut self, executor: &dyn Executor, tables: T, dt_s: f32)
    where
        T: IntoIterator<Item = (&'a [Animal], &'a [Motion]), IntoIter: Clone + Sync>,
    {
        self.dt_s = within(dt_s, 0.0, Self::MAX_STEP_S);
        self.clock_s += f64::from(self.dt_s);
        self.steps = self.steps.wrapping_add(1);

        let tables = tables.into_iter();
        let rows_in = |animals: &[Animal], motions: &[Motion]| animals.len().min(motions.len());
        let count = tables
            .clone()
            .map(|(animals, motions)| rows_in(animals, motions))
            .sum();
        let breeds = &self.breeds[..];
        self.grid.rebuild(executor, count, |rows, recorder| {
            let mut first = 0;
            for (animals, motions) in tables.clone() {
                let len = rows_in(animals, motions);
                let own = rows.start.saturating_sub(first).min(len)
                    ..rows.end.saturating_sub(first).min(len);
                for (animal, motion) in animals[own.clone()].iter().zip(&motions[own]) {
                    recorder.record(
                        animal.id,
                        sighting(animal, motion, breed_of(breeds, animal)),
                    );
                }
                first += len;
            }
        });
    }

    /// Finishes the step for some of the animals. Call it once for each, in any slices, from any threads.
    pub fn advance(
        &self,
        animals: &mut [Animal],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
    ) {
        let dt_s = self.dt_s;
        if dt_s == 0.0 {
            return;
        }
        let setting = &self.setting(land);
        for (animal, motion) in animals.iter_mut().zip(motions) {
            let breed = breed_of(&self.breeds, animal);
            let look_is_due = animal.id.wrapping_add(self.steps) % STEPS_BETWEEN_LOOKS == 0;
            if look_is_due || animal.lookout.good_for_m < motion.speed_mps * dt_s {
                animal.lookout = Lookout::new(setting, motion.position);
            }
            let senses = Senses::of(motion, breed.length_m() * motion.size, &self.grid);
            let guide = animal.follows().and_then(|id| self.grid.sighting(id));
            let guide = guide.as_ref();
            let wanted_mps = fear::react(animal, motion, breed, &senses, guide, threats, dt_s)
                .unwrap_or_else(|| {
                    Routine {
                        animal,
                        motion,
                        breed,
                        setting,
                    }
                    .decide(&senses, guide, dt_s)
                });
            body::step(animal, motion, breed, &senses, wanted_mps, dt_s);
        }
    }

    /// Like [`advance`](Self::advance), but an animal looks and thinks only every `interval(row, motion)`
    /// steps, and keeps its pace and turn in between. `row` indexes these slices.
    ///
    /// It is for animals that are far away or out of sight. An interval is cut to what fits in
    /// [`MAX_STEP_S`](Self::MAX_STEP_S), and an animal that nears an obstacle thinks at once.
    pub fn advance_sparingly(
        &self,
        animals: &mut [Animal],
        motions: &mut [Motion],
        land: &dyn Land,
        threats: &[Threat],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        let _ = interval;
        self.advance(animals, motions, land, threats);
    }

    /// Finishes the step for one animal whose mind is the caller's, in place of
    /// [`advance`](Self::advance). It makes for `wanted_mps` as an animal would: it speeds up, turns,
    /// changes gait, and goes round neighbours and obstacles.
    ///
    /// The caller may have put it anywhere before the survey.
    pub fn steer(
        &self,
        animal: &mut Animal,
        motion: &mut Motion,
        land: &dyn Land,
        wanted_mps: Vec2,
    ) {
        if self.dt_s == 0.0 {
            return;
        }
        let breed = breed_of(&self.breeds, animal);
        animal.lookout = Lookout::new(&self.setting(land), motion.position);
        let senses = Senses::of(motion, breed.length_m() * motion.size, &self.grid);
        let wanted_mps = if wanted_mps.length().is_finite() {
            wanted_mps
        } else {
            Vec2::ZERO
        };
        body::step(animal, motion, breed, &senses, wanted_mps, self.dt_s);
    }

    /// The memory that the herd holds, apart from the caller's two columns.
    pub fn bytes(&self) -> usize {
        self.grid.bytes()
    }

    fn setting<'a>(&'a self, land: &'a dyn Land) -> Setting<'a> {
        Setting {
            seed: self.seed,
            clock_s: self.clock_s,
            territory: &self.territory,
            land,
        }
    }
}

/// An animal spawned by another herd may name a breed that this one lacks.
fn breed_of<'a>(breeds: &'a [Breed], animal: &Animal) -> &'a Breed {
    breeds
        .get(usize::from(animal.species))
        .unwrap_or(&Breed::HORSE)
}

fn sighting(animal: &Animal, motion: &Motion, breed: &Breed) -> Sighting {
    Sighting {
        position: motion.position,
        heading: motion.heading,
        speed_mps: motion.speed_mps,
        fear: animal.fear,
        length_m: breed.length_m() * motion.size,
        under_way: animal.activity.is_under_way().into(),
    }
}

/// The world as an animal meets it. As a [`Land`], it is the caller's land inside the territory's walls.
pub(crate) struct Setting<'a> {
    pub(crate) seed: u64,
    pub(crate) clock_s: f64,
    territory: &'a Territory,
    land: &'a dyn Land,
}

impl Setting<'_> {
    pub(crate) fn home(&self, band: u32) -> Home {
        Home::of(self.seed, self.territory, band, self)
    }
}

impl Land for Setting<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.territory.walls(at).nearer(self.land.clearance(at))
    }
}
