//! Poses a block of animals, and writes their vertices or joint matrices.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

use crate::kernel::{JointEdit, Palette, PoseScratch};
use crate::rig::ModelJoint;
use crate::timeline::BlendSample;
use crate::{BakedModel, Corrections, Kernel, Lod, MAX_LANES, WriteOnlyWords};

/// What one animal is playing: two clips and the blend between them. No value can panic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[repr(C)]
pub struct Playback {
    /// From [`BakedModel::clip_for`], or indices into [`Model::clips`](crate::Model::clips).
    /// An index out of range plays the first clip.
    pub clips: [u32; 2],
    /// How far through each clip, from 0 to 1. Other values wrap, and NaN is 0.
    pub phases: [f32; 2],
    /// The second clip's weight, from 0 to 1. Other values are clamped, and NaN is 0.
    pub blend: f32,
}

/// Poses blocks of animals. Each thread needs its own.
///
/// It reuses its memory, and allocates only for a larger rig, a wider kernel, or more calls to
/// [`Posed::transform_joint`] in a block than it has seen before.
#[derive(Debug, Default)]
pub struct Animator {
    scratch: PoseScratch,
}

impl Animator {
    /// Poses one block of animals at one level of detail. Animal `n` takes lane `n`, and unused
    /// lanes hold an arbitrary pose. A `lod` past the last means the last.
    ///
    /// # Panics
    ///
    /// If there are more `animals` than [`Kernel::lanes`].
    pub fn pose<'a>(
        &'a mut self,
        kernel: Kernel,
        baked: &'a BakedModel,
        lod: usize,
        animals: &[Playback],
    ) -> Posed<'a> {
        assert!(
            animals.len() <= kernel.lanes(),
            "more animals than the kernel has lanes"
        );
        let lods = baked.lods();
        let mut samples = [BlendSample::default(); MAX_LANES];
        for (sample, animal) in samples.iter_mut().zip(animals) {
            sample.cursors[0] = baked.cursor(animal.clips[0], animal.phases[0]);
            sample.cursors[1] = baked.cursor(animal.clips[1], animal.phases[1]);
            sample.blend = if animal.blend > 0.0 {
                animal.blend.min(1.0)
            } else {
                0.0
            };
        }
        self.pose_samples(kernel, &lods[lod.min(lods.len() - 1)], &samples)
    }

    pub(crate) fn pose_samples<'a>(
        &'a mut self,
        kernel: Kernel,
        lod: &'a Lod,
        samples: &[BlendSample],
    ) -> Posed<'a> {
        Posed {
            kernel,
            lod,
            palette: kernel.pose(lod, samples, &mut self.scratch),
        }
    }
}

/// The joint matrices of one block of animals, ready to be modified and then written out.
///
/// Each output method writes a whole block to the start of `out`, and panics if `out` is too
/// short. Any alignment works, but a cache line's is fastest (see [`Scratch`](crate::Scratch)).
/// The `_into` methods write in order and never read, so they suit mapped GPU memory.
#[derive(Debug)]
pub struct Posed<'a> {
    kernel: Kernel,
    lod: &'a Lod,
    palette: Palette<'a>,
}

impl Posed<'_> {
    /// Rotates many joints of every animal in one pass, which costs about as much as posing them.
    ///
    /// It undoes the calls to [`transform_joint`](Self::transform_joint) so far, so call it first.
    /// The range that is stated there applies here too.
    pub fn correct(&mut self, corrections: &mut Corrections) {
        self.kernel
            .correct(self.lod, &mut self.palette, corrections);
    }

    /// Moves one animal's joint, and all its descendants, by a transform in model space: the space
    /// of the skinned vertices, in metres. Calls add up, in order.
    ///
    /// `joint` comes from [`BakedModel::find_joint`]. The call does nothing if the joint has no
    /// [position](Self::joint_position).
    ///
    /// ```
    /// # use glam::Affine3A;
    /// # use horsepower_anim::Posed;
    /// fn turn_head(posed: &mut Posed, lane: usize, head: usize, radians: f32) {
    ///     if let Some(pivot) = posed.joint_position(lane, head) {
    ///         let turn = Affine3A::from_translation(pivot)
    ///             * Affine3A::from_rotation_y(radians)
    ///             * Affine3A::from_translation(-pivot);
    ///         posed.transform_joint(lane, head, turn);
    ///     }
    /// }
    /// ```
    ///
    /// # Range
    ///
    /// [`skin_f32`](Self::skin_f32) takes any transform. The packed outputs hold 32,767 steps of
    /// [`BakedModel::unpack_scale`] each way from the origin, which is at least a fifth more than
    /// the clips need. That must hold each vertex, each joint matrix's translation, and the
    /// difference between the translations of two joints that share a vertex. Enlarging a joint can
    /// overflow too. A number that overflows wraps or saturates, depending on the kernel, and
    /// misplaces the moved vertices. Nothing panics, and no other animal is affected.
    ///
    /// [`BakedModel::bounds`] does not grow to hold a moved joint.
    pub fn transform_joint(&mut self, lane: usize, joint: usize, transform: Affine3A) {
        if let Some(joint) = self.joint(lane, joint) {
            let edit = JointEdit {
                lane,
                nodes: joint.nodes.clone(),
                transform,
            };
            self.kernel.edit(self.lod, &mut self.palette, edit);
        }
    }

    /// Where one animal's joint is in model space, in metres, after any
    /// [`transform_joint`](Self::transform_joint) so far.
    ///
    /// It is `None` if `lane` or `joint` is out of range, or if this LOD has merged the joint away:
    /// that is, neither it nor any of its descendants moves a vertex.
    #[inline]
    pub fn joint_position(&self, lane: usize, joint: usize) -> Option<Vec3> {
        let joint = self.joint(lane, joint)?;
        Some(
            self.palette
                .joint_position(self.kernel.lanes(), lane, joint),
        )
    }

    /// The same joint's whole transform. Its axes are those of its node in the file, and its scale
    /// includes the one that brought the model to metres.
    pub fn joint_transform(&self, lane: usize, joint: usize) -> Option<Affine3A> {
        let joint = self.joint(lane, joint)?;
        Some(
            self.palette
                .joint_transform(self.kernel.lanes(), lane, joint),
        )
    }

    #[inline]
    fn joint(&self, lane: usize, joint: usize) -> Option<&ModelJoint> {
        let joint = self.lod.rig.model_joints.get(joint)?.as_ref();
        joint.filter(|_| lane < self.kernel.lanes())
    }

    /// Writes every vertex's position and normal in 16 bits a component: [`Lod::block_words`]
    /// words. Read them with `unpack_vertex`, [in WGSL](crate::UNPACK_WGSL) or
    /// [in Rust](crate::unpack_vertex).
    #[inline]
    pub fn skin(&self, out: &mut [u32]) {
        self.skin_into(out.into());
    }

    /// Does what [`skin`](Self::skin) does, into memory that must not be read.
    pub fn skin_into(&self, out: WriteOnlyWords<'_>) {
        self.kernel.skin(self.lod, &self.palette, out);
    }

    /// Writes every vertex's position and normal as floats: [`Lod::block_floats`] of them.
    ///
    /// Component `c` (position x, y, z, then normal x, y, z) of a vertex is at
    /// `(vertex * 6 + c) * lanes + lane`. Normals are not renormalised.
    pub fn skin_f32(&self, out: &mut [f32]) {
        let out = &mut out[..self.lod.block_floats(self.kernel)];
        self.kernel.skin_f32(self.lod, &self.palette, out);
    }

    /// Writes the joint matrices, for skinning on the GPU: [`Lod::palette_words`] words. Read them
    /// with `unpack_joint`, [in WGSL](crate::UNPACK_WGSL) or [in Rust](crate::unpack_joint).
    #[inline]
    pub fn matrices(&self, out: &mut [u32]) {
        self.matrices_into(out.into());
    }

    /// Does what [`matrices`](Self::matrices) does, into memory that must not be read.
    pub fn matrices_into(&self, out: WriteOnlyWords<'_>) {
        self.kernel.matrices(self.lod, &self.palette, out);
    }
}
