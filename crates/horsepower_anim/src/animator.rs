//! Poses a block of animals, and writes their vertices or joint matrices.

use bytemuck::{Pod, Zeroable};

use crate::kernel::{Palette, Sample, Workspace};
use crate::{Creature, Kernel, Level, MAX_LANES};

/// What one animal is playing: two clips and the mix between them. Every value is safe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Playback {
    /// From [`Creature::clip_for`], or indices into [`Model::clips`](crate::Model::clips).
    /// One that the creature lacks plays its first clip.
    pub clips: [u32; 2],
    /// How far through each clip, from 0 to 1. Other values wrap, and NaN is 0.
    pub phases: [f32; 2],
    /// The second clip's share, from 0 to 1. Other values are clamped, and NaN is 0.
    pub blend: f32,
}

/// One thread's working memory. It allocates only when it meets a larger rig or a wider kernel.
#[derive(Debug, Default)]
pub struct Animator {
    workspace: Workspace,
}

impl Animator {
    /// Poses one block of animals at one level of detail. Animal `n` takes lane `n`, and lanes
    /// left over hold an arbitrary pose. A `level` past the last means the last.
    ///
    /// # Panics
    ///
    /// If there are more `animals` than [`Kernel::lanes`].
    pub fn pose<'a>(
        &'a mut self,
        kernel: Kernel,
        creature: &'a Creature,
        level: usize,
        animals: &[Playback],
    ) -> Posed<'a> {
        assert!(
            animals.len() <= kernel.lanes(),
            "more animals than the kernel has lanes"
        );
        let levels = creature.levels();
        let mut samples = [Sample::default(); MAX_LANES];
        for (sample, animal) in samples.iter_mut().zip(animals) {
            sample.cursors[0] = creature.cursor(animal.clips[0], animal.phases[0]);
            sample.cursors[1] = creature.cursor(animal.clips[1], animal.phases[1]);
            sample.blend = if animal.blend > 0.0 {
                animal.blend.min(1.0)
            } else {
                0.0
            };
        }
        self.pose_samples(kernel, &levels[level.min(levels.len() - 1)], &samples)
    }

    pub(crate) fn pose_samples<'a>(
        &'a mut self,
        kernel: Kernel,
        level: &'a Level,
        samples: &[Sample],
    ) -> Posed<'a> {
        Posed {
            kernel,
            level,
            palette: kernel.pose(level, samples, &mut self.workspace),
        }
    }
}

/// The joint matrices of one block of animals.
///
/// Each method writes a whole block to the start of `out`, in order, and reads nothing back, so
/// `out` may be write-combined GPU memory. It needs no alignment, but is fastest on a cache line
/// (see [`Scratch`](crate::Scratch)). Each panics if `out` is shorter than the block.
#[derive(Debug)]
pub struct Posed<'a> {
    kernel: Kernel,
    level: &'a Level,
    palette: Palette<'a>,
}

impl Posed<'_> {
    /// Writes every vertex's position and normal in 16 bits a component: [`Level::block_words`]
    /// words, which `unpack_vertex` reads in [`UNPACK_WGSL`](crate::UNPACK_WGSL) and
    /// [in Rust](crate::unpack_vertex).
    pub fn skin(&self, out: &mut [u32]) {
        let out = &mut out[..self.level.block_words(self.kernel)];
        self.kernel.skin(self.level, self.palette, out);
    }

    /// Writes every vertex's position and normal as floats: [`Level::block_floats`] of them.
    ///
    /// Component `c` (position x, y, z, then normal x, y, z) of a vertex is at
    /// `(vertex * 6 + c) * lanes + lane`. Normals are not renormalised.
    pub fn skin_f32(&self, out: &mut [f32]) {
        let out = &mut out[..self.level.block_floats(self.kernel)];
        self.kernel.skin_f32(self.level, self.palette, out);
    }

    /// Writes the joint matrices, for skinning on the GPU: [`Level::palette_words`] words, which
    /// `unpack_joint` reads in [`UNPACK_WGSL`](crate::UNPACK_WGSL) and
    /// [in Rust](crate::unpack_joint).
    pub fn matrices(&self, out: &mut [u32]) {
        let out = &mut out[..self.level.palette_words(self.kernel)];
        self.kernel.matrices(self.level, self.palette, out);
    }
}
