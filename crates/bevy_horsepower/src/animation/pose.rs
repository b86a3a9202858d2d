//! Poses one SIMD block of animals: it samples and blends their clips, then applies the modifiers.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use horsepower_anim::{Animator, BakedModel, Kernel, MAX_LANES, Playback, Posed, Scratch};
use horsepower_pool::PerThread;
use smallvec::SmallVec;

use super::modifiers::PoseModifiers;
use crate::core::{CrowdSettings, SpeciesTable};

/// The clips of one SIMD block of animals, by lane.
pub(crate) type Block = SmallVec<[Playback; MAX_LANES]>;

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct SkinScratch {
    pub animator: Animator,
    pub output: Scratch,
}

#[derive(Resource, Default, Deref)]
pub(crate) struct ThreadScratch(PerThread<SkinScratch>);

/// The resources that posing and skinning need.
#[derive(SystemParam)]
pub(crate) struct PoseContext<'w> {
    pub species: Res<'w, SpeciesTable>,
    pub settings: Res<'w, CrowdSettings>,
    pub scratch: Res<'w, ThreadScratch>,
    modifiers: Res<'w, PoseModifiers>,
}

impl PoseContext<'_> {
    pub fn job(&self, species: usize, lod: usize) -> PoseJob<'_> {
        PoseJob {
            kernel: self.settings.kernel,
            model: &self.species[species].model,
            lod,
            modifiers: &self.modifiers,
        }
    }
}

/// Poses blocks of one species at one level of detail.
#[derive(Clone, Copy)]
pub(crate) struct PoseJob<'a> {
    pub kernel: Kernel,
    pub model: &'a BakedModel,
    pub lod: usize,
    modifiers: &'a PoseModifiers,
}

impl<'a> PoseJob<'a> {
    /// `entities` are the animals of `block`, in the same order.
    pub fn run(
        self,
        animator: &'a mut Animator,
        block: &[Playback],
        entities: impl Iterator<Item = Entity>,
    ) -> Posed<'a> {
        let mut posed = self.pose(animator, block);
        self.modify(&mut posed, entities);
        posed
    }

    /// The first half of [`run`](Self::run): the clips alone.
    pub fn pose(self, animator: &'a mut Animator, block: &[Playback]) -> Posed<'a> {
        animator.pose(self.kernel, self.model, self.lod, block)
    }

    /// The second half: the game's modifiers.
    pub fn modify(self, posed: &mut Posed, entities: impl Iterator<Item = Entity>) {
        self.modifiers.apply(posed, self.model, entities);
    }
}
