//! The pose and skinning kernels, and the choice between them.

mod correct;
mod corrections;
mod edit;
mod isa;
mod lanes;
mod palette;
mod pose;
pub(crate) mod reference;
mod skin_fixed;
mod skin_float;

use std::fmt;
use std::str::FromStr;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::corrections::Corrections;
use self::isa::{Isa, dispatch};
pub(crate) use self::palette::{JointEdit, Palette, PoseScratch};
use self::palette::{ReferencePalette, SimdPalette};
use crate::error::parse_name;
use crate::packed::{JOINT_WORDS, VERTEX_WORDS};
use crate::timeline::BlendSample;
use crate::{Lod, UnknownName, WriteOnlyWords};

/// The most animals that any kernel takes in a block.
pub const MAX_LANES: usize = 16;

/// An implementation of posing and skinning that this CPU can run.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Debug, PartialEq, Serialize, Deserialize)
)]
pub struct Kernel(Isa);

impl Kernel {
    /// Plain `glam` code, one animal at a time: the baseline, and the oracle of the tests.
    pub const REFERENCE: Self = Self(Isa::Reference);

    /// The widest kernel that this CPU runs.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::REFERENCE)
    }

    /// Every kernel that this CPU runs, from the widest to the reference.
    pub fn available() -> impl Iterator<Item = Self> {
        Isa::available().map(Self)
    }

    /// `avx512`, `avx2`, `sse4.2`, `neon` or `reference`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The number of animals in a block.
    #[inline]
    pub fn lanes(self) -> usize {
        self.0.lanes()
    }

    pub(crate) fn pose<'a>(
        self,
        lod: &Lod,
        samples: &[BlendSample],
        scratch: &'a mut PoseScratch,
    ) -> Palette<'a> {
        let PoseScratch {
            reference_slots: slots,
            reference_matrices: matrices,
            simd,
            edits,
        } = scratch;
        edits.applied.clear();
        let mut reference = ReferencePalette::default();
        let simd = dispatch!(self.0, pose::pose(lod, samples, simd), {
            reference::pose(&lod.rig, &samples[0], slots, matrices);
            reference = ReferencePalette { slots, matrices };
            SimdPalette::default()
        });
        Palette {
            reference,
            simd,
            edits,
        }
    }

    pub(crate) fn edit(self, lod: &Lod, palette: &mut Palette, edit: JointEdit) {
        let (pending, simd, edits) = (&edit, &mut palette.simd, &mut *palette.edits);
        dispatch!(self.0, edit::apply(lod, pending, simd, edits), {
            reference::edit(&lod.rig, pending, palette.reference.matrices)
        });
        palette.edits.applied.push(edit);
    }

    pub(crate) fn correct(self, lod: &Lod, palette: &mut Palette, corrections: &mut Corrections) {
        palette.edits.applied.clear();
        corrections.bind(&lod.rig);
        let simd = &mut palette.simd;
        dispatch!(self.0, correct::apply(lod, corrections, simd), {
            correct::apply_to_one(lod, corrections, &mut palette.reference)
        });
    }

    pub(crate) fn skin(self, lod: &Lod, palette: &Palette, out: WriteOnlyWords) {
        let fixed = &*palette.simd.fixed;
        dispatch!(self.0, skin_fixed::skin(lod, fixed, out), {
            reference::skin(lod, palette.reference.matrices, out)
        });
    }

    pub(crate) fn skin_f32(self, lod: &Lod, palette: &Palette, out: &mut [f32]) {
        let (bindings, slots) = if palette.edits.applied.is_empty() {
            (&lod.rig.bindings[..], &*palette.simd.slots)
        } else {
            (
                &lod.rig.identity_bindings[..],
                palette.edits.matrices.as_floats(),
            )
        };
        dispatch!(self.0, skin_float::skin(lod, bindings, slots, out), {
            reference::skin_f32(lod, palette.reference.matrices, out)
        });
    }

    pub(crate) fn matrices(self, lod: &Lod, palette: &Palette, out: WriteOnlyWords) {
        let fixed = &*palette.simd.fixed;
        dispatch!(self.0, skin_fixed::matrices(fixed, out), {
            reference::matrices(lod, palette.reference.matrices, out)
        });
    }
}

impl Lod {
    /// The words that [`Posed::skin`](crate::Posed::skin) writes for a block.
    pub fn block_words(&self, kernel: Kernel) -> usize {
        self.skin_vertices.len() * VERTEX_WORDS * kernel.lanes()
    }

    /// The floats that [`Posed::skin_f32`](crate::Posed::skin_f32) writes for a block.
    pub fn block_floats(&self, kernel: Kernel) -> usize {
        self.skin_vertices.len() * 6 * kernel.lanes()
    }

    /// The words that [`Posed::matrices`](crate::Posed::matrices) writes for a block.
    pub fn palette_words(&self, kernel: Kernel) -> usize {
        self.joint_count() * JOINT_WORDS * kernel.lanes()
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Kernel {}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes `auto` or the name of an available kernel.
impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A saved scene moves between machines, so a kernel that this one lacks reads as its best.
impl<'de> Deserialize<'de> for Kernel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Ok(name.parse().unwrap_or_default())
    }
}

impl FromStr for Kernel {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let named = Self::available().map(|kernel| (kernel.name(), kernel));
        parse_name(
            word,
            "a kernel that this CPU runs",
            [("auto", Self::best())].into_iter().chain(named),
        )
    }
}
