//! The second half of a step: each animal senses, decides and moves, reading only the survey.
//!
//! A block of animals goes through one stage at a time. One animal's work is a long chain of dependent
//! operations, and short loops let the processor overlap several animals' chains.

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use crate::{
    Agent, Breed, Herd, Motion, Threat,
    band::DEPTH,
    body,
    breed::breed_of,
    fear,
    grid::{self, Grid},
    land::Lookout,
    math::at_most,
    routine::Routine,
    senses::Senses,
    setting::Setting,
    sighting::Kin,
};

/// The animals that go through the stages together.
const BLOCK: usize = 64;
/// Every animal looks at the land at least once in this many steps, in case it has changed.
const STEPS_BETWEEN_LOOKS: u32 = 32;

/// What all animals share in one step.
pub(crate) struct Step<'a> {
    pub(crate) setting: Setting<'a>,
    pub(crate) grid: &'a Grid,
    pub(crate) breeds: &'a [Breed],
    pub(crate) threats: &'a [Threat],
    pub(crate) simd: Level,
    pub(crate) number: u32,
    pub(crate) dt_s: f32,
}

/// An animal that thinks in this step.
#[derive(Clone, Copy, Default)]
struct Thinker {
    row: usize,
    /// The time that its thought covers.
    dt_s: f32,
}

impl Step<'_> {
    /// Moves animals, of which each thinks every `interval(row, motion)` steps.
    pub(crate) fn advance(
        &self,
        animals: &mut [Agent],
        motions: &mut [Motion],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        let longest = ((Herd::MAX_STEP_S / self.dt_s) as u32).max(1);
        let blocks = animals.chunks_mut(BLOCK).zip(motions.chunks_mut(BLOCK));
        for (block, (animals, motions)) in blocks.enumerate() {
            let mut thinkers = [Thinker::default(); BLOCK];
            let mut count = 0;
            for (row, (animal, motion)) in animals.iter_mut().zip(&*motions).enumerate() {
                let interval = interval(block * BLOCK + row, motion).clamp(1, longest);
                let turn = animal.id.wrapping_add(self.number);
                let uneasy = animal.lookout.good_for_m < motion.speed_mps * self.dt_s;
                if uneasy | turn.is_multiple_of(STEPS_BETWEEN_LOOKS) {
                    self.look(animal, motion);
                }
                let due = turn.is_multiple_of(interval);
                let steps = if due { interval } else { 1 };
                thinkers[count] = Thinker {
                    row,
                    dt_s: steps as f32 * self.dt_s,
                };
                count += usize::from(due | uneasy);
            }
            self.advance_block(animals, motions, &thinkers[..count]);
        }
    }

    /// Moves one animal that wants what it is told to.
    pub(crate) fn steer(&self, animal: &mut Agent, motion: &mut Motion, wanted_mps: Vec2) {
        let mut senses = [Senses::ALONE];
        self.look(animal, motion);
        self.sense(&[*animal], &[*motion], &[Thinker::default()], &mut senses);
        body::steer(
            animal,
            motion,
            breed_of(self.breeds, animal),
            &senses[0],
            wanted_mps,
            self.dt_s,
        );
        body::travel(animal, motion, self.dt_s);
    }

    fn advance_block(&self, animals: &mut [Agent], motions: &mut [Motion], thinkers: &[Thinker]) {
        let mut senses = [Senses::ALONE; BLOCK];
        self.sense(animals, motions, thinkers, &mut senses);

        let mut wishes_mps = [Vec2::ZERO; BLOCK];
        for ((&Thinker { row, dt_s }, senses), wanted_mps) in
            thinkers.iter().zip(&senses).zip(&mut wishes_mps)
        {
            *wanted_mps = self.decide(&mut animals[row], &motions[row], senses, dt_s);
        }
        for ((&Thinker { row, dt_s }, senses), wanted_mps) in
            thinkers.iter().zip(&senses).zip(wishes_mps)
        {
            let (animal, motion) = (&mut animals[row], &mut motions[row]);
            body::steer(
                animal,
                motion,
                breed_of(self.breeds, animal),
                senses,
                wanted_mps,
                dt_s,
            );
        }
        for (animal, motion) in animals.iter_mut().zip(motions) {
            body::travel(animal, motion, self.dt_s);
        }
    }

    #[cold]
    fn look(&self, animal: &mut Agent, motion: &Motion) {
        animal.lookout = Lookout::new(&self.setting, motion.position);
    }

    fn sense<const N: usize>(
        &self,
        animals: &[Agent],
        motions: &[Motion],
        thinkers: &[Thinker],
        senses: &mut [Senses; N],
    ) {
        let length_m =
            |row: usize| breed_of(self.breeds, &animals[row]).length_m() * motions[row].size;
        let mut neighbourhoods = [[&grid::EMPTY; 3]; N];
        for (&Thinker { row, .. }, windows) in thinkers.iter().zip(&mut neighbourhoods) {
            *windows = self
                .grid
                .windows(Senses::focus(&motions[row], length_m(row)));
        }
        // Touching them all first lets their cache misses overlap.
        for window in neighbourhoods[..thinkers.len()].as_flattened() {
            black_box(window[0].position.x + window[4].position.x + window[7].position.x);
        }
        dispatch!(self.simd, simd => {
            for ((&Thinker { row, .. }, windows), senses) in thinkers.iter().zip(&neighbourhoods).zip(senses) {
                *senses = Senses::of(simd, &motions[row], length_m(row), windows, self.grid.longest_m);
            }
        });
    }

    /// The velocity that an animal wants. Fear comes before routine.
    #[inline]
    fn decide(&self, animal: &mut Agent, motion: &Motion, senses: &Senses, dt_s: f32) -> Vec2 {
        let (breed, setting) = (breed_of(self.breeds, animal), &self.setting);
        let kin = animal.follows().and_then(|guide| {
            Some(Kin {
                leader: self.grid.sighting(animal.leader())?,
                guide: self.grid.sighting(guide)?,
            })
        });
        if kin.is_none() && animal.activity.is_under_way() {
            // The band swings round behind its leader as a trailer does.
            let swing = at_most(
                motion.speed_mps * dt_s / (0.5 * DEPTH * breed.length_m()),
                0.4,
            );
            animal.place = animal
                .place
                .lerp(motion.heading, swing)
                .normalize_or(motion.heading);
        }
        fear::react(
            animal,
            motion,
            breed,
            senses,
            kin.map(|kin| kin.guide),
            self.threats,
            dt_s,
        )
        .unwrap_or_else(|| {
            Routine {
                animal,
                motion,
                breed,
                setting,
            }
            .decide(senses, kin, dt_s)
        })
    }
}
