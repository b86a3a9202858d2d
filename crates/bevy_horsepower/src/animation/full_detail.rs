//! The CPU score's work: every animal's own pose and whole mesh, into a small reused buffer.

use std::hint::black_box;

use bevy::ecs::system::{NonSendMarker, SystemParam};
use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_pool::{Chunked, Stage};
use horsepower_settings::Skinning;

use super::pose::{Block, PoseContext, SkinScratch};
use super::skin;
use crate::core::{Animal, Clips, CrowdPool, FrameTimings};

const FINEST_LOD: usize = 0;

#[derive(SystemParam)]
pub(super) struct FullDetail<'w, 's> {
    pool: Res<'w, CrowdPool>,
    context: PoseContext<'w>,
    animals: Query<'w, 's, (Entity, &'static Animal, &'static Clips)>,
}

impl FullDetail<'_, '_> {
    /// Passes each block's output to `consume`. Blocks do not depend on how jobs are cut.
    pub fn skin_all(&self, consume: impl Fn(&[u32]) + Sync) -> Result {
        static ANIMATE: Stage = Stage::new("animate");
        let context = &self.context;
        let lanes = context.settings.kernel.lanes();
        for table in self.animals.contiguous_iter()? {
            let blocks = Chunked::new(table, lanes);
            self.pool
                .for_each_mut(&ANIMATE, blocks, |_, (entities, animals, clips)| {
                    let columns = entities.chunks(lanes).zip(animals.chunks(lanes));
                    context.scratch.with(|scratch| {
                        for ((entities, animals), clips) in columns.zip(clips.chunks(lanes)) {
                            skin_block(context, scratch, entities, animals, clips, &consume);
                        }
                    });
                });
        }
        Ok(())
    }
}

/// Skins the animals of each species in the block together.
fn skin_block(
    context: &PoseContext,
    scratch: &mut SkinScratch,
    entities: &[Entity],
    animals: &[Animal],
    clips: &[Clips],
    consume: impl Fn(&[u32]),
) {
    let skinning = context.settings.skinning;
    for species in 0..context.species.len() {
        let rows = (0..animals.len()).filter(|&row| usize::from(animals[row].species()) == species);
        let block: Block = rows.clone().map(|row| clips[row].0).collect();
        if block.is_empty() {
            continue;
        }
        let job = context.job(species, FINEST_LOD);
        let posed = job.run(&mut scratch.animator, &block, rows.map(|row| entities[row]));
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
    full_detail: FullDetail,
) -> Result {
    let _timer = timings.animate.time("full detail");
    // Nothing reads the output, and the compiler must not notice.
    full_detail.skin_all(|output| {
        black_box(output);
    })
}
