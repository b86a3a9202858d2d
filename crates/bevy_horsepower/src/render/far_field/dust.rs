//! The dust of the far field: a few long plumes, which the GPU draws over the pool's layer.
//!
//! Only some of the running animals trail one. With distance they grow fewer and larger, so a river
//! of any size has a haze of dust for a few thousand quads.

use bevy::prelude::*;
use horsepower_herd::Gait;
use horsepower_pool::PerThread;

use crate::core::{Shading, Species};
use crate::render::cascades::CascadeMask;
use crate::render::layout::Instance;
use crate::render::mapped::MappedWords;
use crate::render::upload::Draw;
use crate::render::visible::{Bin, Table};

/// The share of running animals that trail a plume, up to a distance in their own heights.
const NEAR_SHARE: f32 = 0.25;
const THINS_FROM_HEIGHTS: f32 = 100.0;
/// A plume fades over this last part of its range.
const FADING_SHARE: f32 = 0.25;

struct Plume {
    /// The species, and the group of layers.
    draw: (usize, u8),
    entity: Entity,
    instance: Instance,
}

#[derive(Default)]
pub(super) struct FarDust {
    /// The camera, if there is dust.
    eye: Option<Vec3>,
    puffs: u32,
    by_thread: PerThread<Vec<Plume>>,
    plumes: Vec<Plume>,
}

impl FarDust {
    pub fn begin(&mut self, eye: Option<Vec3>, shading: Shading) {
        self.eye = eye;
        self.puffs = if shading == Shading::Simple { 1 } else { 2 };
    }

    /// Gives one far animal a plume, if it is among those that have one.
    pub fn offer(&self, bin: &Bin, species: &Species, table: &Table, row: usize) {
        let movement = &table.movements[row];
        let Some(eye) = self.eye.filter(|_| movement.gait >= Gait::Canter) else {
            return;
        };
        let entity = table.entities[row];
        let distance_m = eye.xz().distance(movement.position);
        let thinning = (distance_m / (THINS_FROM_HEIGHTS * species.model.height_m())).max(1.0);
        let room = 1.0 - spread(entity) * thinning / NEAR_SHARE;
        if room > 0.0 {
            let opacity = (room / FADING_SHARE).min(1.0);
            let plume = Plume {
                draw: (bin.species, bin.group),
                entity,
                instance: Instance::plume(species, table, row, thinning.sqrt(), opacity),
            };
            self.by_thread.with(|plumes| plumes.push(plume));
        }
    }

    /// Joins the threads' lists, in an order that does not depend on them.
    pub fn finish(&mut self) {
        self.plumes.clear();
        for plumes in self.by_thread.iter_mut() {
            self.plumes.append(plumes);
        }
        (self.plumes).sort_unstable_by_key(|plume| (plume.draw, plume.entity));
    }

    pub fn words(&self) -> usize {
        self.plumes.len() * Instance::WORDS
    }

    pub fn write(&self, mut out: MappedWords) {
        for plume in &self.plumes {
            out.push(&plume.instance);
        }
    }

    /// `first_word` is where they were written in the frame's buffer.
    pub fn draws(&self, first_word: usize) -> impl Iterator<Item = Draw> {
        let runs = self.plumes.chunk_by(|a, b| a.draw == b.draw);
        runs.scan(first_word, |next_word, run| {
            let (species, group) = run[0].draw;
            let instances_at = (*next_word * size_of::<u32>()) as u64;
            *next_word += run.len() * Instance::WORDS;
            Some(Draw {
                species,
                group,
                lod: 0,
                cascades: CascadeMask::NONE,
                puffs: self.puffs,
                instances_at,
                instances: run.len() as u32,
            })
        })
    }
}

/// A number from 0 to 1. Those of consecutive entities are evenly spread.
fn spread(entity: Entity) -> f32 {
    const GOLDEN_RATIO_BITS: u32 = 0x9e37_79b9;
    entity.index_u32().wrapping_mul(GOLDEN_RATIO_BITS) as f32 / u32::MAX as f32
}
