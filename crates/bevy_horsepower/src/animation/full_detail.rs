//! The CPU score's work: every animal's own pose and whole mesh, into a small reused buffer.

use std::hint::black_box;

use bevy::ecs::system::{NonSendMarker, SystemParam};
use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_pool::{Chunked, Stage};
use horsepower_settings::Skinning;

use super::pose::{Block, PoseContext, SkinScratch};
use super::skin;
use crate::core::{Animal, AnimalInfo, Clips, CrowdPool, FrameTimings};

const FINEST_LOD: usize = 0;

#[derive(SystemParam)]
pub(super) struct FullDetail<'w, 's> {
    pool: Res<'w, CrowdPool>,
    context: PoseContext<'w>,
    animals: Query<'w, 's, (Entity, &'static AnimalInfo, &'static Clips), With<Animal>>,
    /// One table's rows of each species, so that mixed species still fill their blocks.
    rows: Local<'s, Vec<Vec<u32>>>,
}

impl FullDetail<'_, '_> {
    /// Passes each block's output to `consume`. Blocks do not depend on how jobs are cut.
    pub fn skin_all(&mut self, consume: impl Fn(&[u32]) + Sync) -> Result {
        static ANIMATE: Stage = Stage::new("animate");
        let (context, pool) = (&self.context, &self.pool);
        let lanes = context.settings.kernel.lanes();
        for (entities, infos, clips) in self.animals.contiguous_iter()? {
            let table = Table {
                context,
                entities,
                clips,
            };
            if context.species.len() == 1 {
                pool.for_each_mut(&ANIMATE, Chunked::new(infos, lanes), |first, infos| {
                    context.scratch.with(|scratch| {
                        for (infos, block) in infos.chunks(lanes).zip(first..) {
                            let drawn = (0..infos.len()).filter(|&lane| infos[lane].species == 0);
                            table.skin(
                                scratch,
                                0,
                                drawn.map(|lane| block * lanes + lane),
                                &consume,
                            );
                        }
                    });
                });
                continue;
            }
            sort_by_species(&mut self.rows, infos, context.species.len());
            for (species, rows) in self.rows.iter().enumerate() {
                pool.for_each_mut(&ANIMATE, Chunked::new(&rows[..], lanes), |_, rows| {
                    context.scratch.with(|scratch| {
                        for rows in rows.chunks(lanes) {
                            table.skin(
                                scratch,
                                species,
                                rows.iter().map(|&row| row as usize),
                                &consume,
                            );
                        }
                    });
                });
            }
        }
        Ok(())
    }
}

fn sort_by_species(rows: &mut Vec<Vec<u32>>, infos: &[AnimalInfo], species: usize) {
    rows.resize_with(species, Vec::new);
    rows.iter_mut().for_each(Vec::clear);
    for (info, row) in infos.iter().zip(0..) {
        if let Some(rows) = rows.get_mut(usize::from(info.species)) {
            rows.push(row);
        }
    }
}

struct Table<'a> {
    context: &'a PoseContext<'a>,
    entities: &'a [Entity],
    clips: &'a [Clips],
}

impl Table<'_> {
    /// Skins up to one block of rows of a species.
    fn skin(
        &self,
        scratch: &mut SkinScratch,
        species: usize,
        rows: impl Iterator<Item = usize> + Clone,
        consume: impl Fn(&[u32]),
    ) {
        let skinning = self.context.settings.skinning;
        let block: Block = rows.clone().map(|row| self.clips[row].0).collect();
        if block.is_empty() {
            return;
        }
        let job = self.context.job(species, FINEST_LOD);
        let posed = job.run(
            &mut scratch.animator,
            &block,
            rows.map(|row| self.entities[row]),
        );
        // The reference is scored as ordinary code is written, without the cost of packing.
        if skinning == Skinning::Cpu && job.kernel == Kernel::REFERENCE {
            let floats = job.model.lods()[FINEST_LOD].block_floats(job.kernel);
            let output = scratch.output.words(floats);
            posed.skin_f32(bytemuck::cast_slice_mut(output));
            consume(output);
        } else {
            let output = scratch.output.words(skin::block_words(job, skinning));
            skin::write(&posed, skinning, (&mut *output).into());
            consume(output);
        }
    }
}

pub(super) fn skin_full_detail(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut full_detail: FullDetail,
) -> Result {
    let _timer = timings.animate.time("full detail");
    // Nothing reads the output, and the compiler must not notice.
    full_detail.skin_all(|output| {
        black_box(output);
    })
}
