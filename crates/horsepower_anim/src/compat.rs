//! Earlier names, kept so that older programs compile.

use std::panic::UnwindSafe;

use crate::{BakedModel, Lod, LodReport, MAX_LODS, Posed};

/// The earlier name of [`BakedModel`].
#[deprecated(note = "renamed to `BakedModel`")]
pub type Creature = BakedModel;

/// The earlier name of [`Lod`].
#[deprecated(note = "renamed to `Lod`")]
pub type Level = Lod;

/// The earlier name of [`LodReport`].
#[deprecated(note = "renamed to `LodReport`")]
pub type LevelReport = LodReport;

/// The earlier name of [`MAX_LODS`].
#[deprecated(note = "renamed to `MAX_LODS`")]
pub const MAX_LEVELS: usize = MAX_LODS;

impl BakedModel {
    /// The earlier name of [`lods`](Self::lods).
    #[deprecated(note = "renamed to `lods`")]
    #[inline]
    pub fn levels(&self) -> &[Lod] {
        self.lods()
    }
}

// It was automatic while `Posed` held only shared references. It still holds, because the next
// `Animator::pose` overwrites whatever a panic left half done.
impl UnwindSafe for Posed<'_> {}
