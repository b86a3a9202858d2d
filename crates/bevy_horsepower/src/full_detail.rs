//! The CPU score's work: every animal's own pose and whole mesh, into a small reused buffer.

use std::hint::black_box;

use bevy::ecs::system::{NonSendMarker, SystemParam};
use bevy::prelude::*;
use horsepower_anim::{Animator, Kernel, Level, MAX_LANES, Playback, Posed, Scratch};
use horsepower_pool::{Chunked, PerThread, Stage};
use smallvec::SmallVec;

use crate::cast::Cast;
use crate::pacing::Timings;
use crate::{Animal, Clips, CrowdPool, CrowdSettings, Skinning};

/// The clips of one SIMD block of animals.
pub(crate) type Block = SmallVec<[Playback; MAX_LANES]>;

/// One thread's scratch space.
#[derive(Default)]
pub(crate) struct Workbench {
    pub animator: Animator,
    output: Scratch,
}

#[derive(Resource, Default, Deref)]
pub(crate) struct Workbenches(PerThread<Workbench>);

/// What is made of a posed block.
#[derive(Clone, Copy)]
pub(crate) enum Product {
    PackedVertices,
    FloatVertices,
    Matrices,
}

impl Product {
    /// What the vertex shader reads.
    pub fn for_gpu(skinning: Skinning) -> Self {
        match skinning {
            Skinning::Cpu => Self::PackedVertices,
            Skinning::Gpu => Self::Matrices,
        }
    }

    /// The reference is scored as ordinary code is written, without the cost of packing.
    fn for_score(settings: &CrowdSettings) -> Self {
        match settings.skinning {
            Skinning::Cpu if settings.kernel == Kernel::REFERENCE => Self::FloatVertices,
            skinning => Self::for_gpu(skinning),
        }
    }

    pub fn block_words(self, level: &Level, kernel: Kernel) -> usize {
        match self {
            Self::PackedVertices => level.block_words(kernel),
            Self::FloatVertices => level.block_floats(kernel),
            Self::Matrices => level.palette_words(kernel),
        }
    }

    pub fn write(self, posed: Posed, words: &mut [u32]) {
        match self {
            Self::PackedVertices => posed.skin(words),
            Self::FloatVertices => posed.skin_f32(bytemuck::cast_slice_mut(words)),
            Self::Matrices => posed.matrices(words),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct FullDetail<'w, 's> {
    pool: Res<'w, CrowdPool>,
    cast: Res<'w, Cast>,
    settings: Res<'w, CrowdSettings>,
    workbenches: Res<'w, Workbenches>,
    animals: Query<'w, 's, (&'static Animal, &'static Clips)>,
}

impl FullDetail<'_, '_> {
    /// Shows each block's output to `consume`. Blocks do not depend on how jobs are cut.
    pub fn animate(&self, consume: impl Fn(&[u32]) + Sync) -> Result {
        static ANIMATE: Stage = Stage::new("animate");
        let (kernel, product) = (self.settings.kernel, Product::for_score(&self.settings));
        let lanes = kernel.lanes();
        let animate = |bench: &mut Workbench, animals: &[Animal], clips: &[Clips]| {
            for (index, species) in self.cast.species.iter().enumerate() {
                let own = animals
                    .iter()
                    .zip(clips)
                    .filter(|(animal, _)| usize::from(animal.species()) == index);
                let block: Block = own.map(|(_, clips)| clips.0).collect();
                if !block.is_empty() {
                    let output = bench
                        .output
                        .words(product.block_words(&species.model.levels()[0], kernel));
                    product.write(
                        bench.animator.pose(kernel, &species.model, 0, &block),
                        output,
                    );
                    consume(output);
                }
            }
        };
        for table in self.animals.contiguous_iter()? {
            self.pool.for_each_mut(
                &ANIMATE,
                Chunked::new(table, lanes),
                |_, (animals, clips)| {
                    self.workbenches.with(|bench| {
                        for (animals, clips) in animals.chunks(lanes).zip(clips.chunks(lanes)) {
                            animate(bench, animals, clips);
                        }
                    });
                },
            );
        }
        Ok(())
    }
}

pub(crate) fn animate_in_full(
    _main_thread: NonSendMarker,
    mut timings: ResMut<Timings>,
    full_detail: FullDetail,
) -> Result {
    let _timer = timings.animate.time("full detail");
    // Nothing reads the output, and the compiler must not notice.
    full_detail.animate(|output| {
        black_box(output);
    })
}
