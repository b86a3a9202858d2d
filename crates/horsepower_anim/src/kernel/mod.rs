//! The pose and skinning kernels, and the choice between them.

mod isa;
mod lanes;
mod packed;
mod pose;
pub(crate) mod reference;
mod skin_fixed;
mod skin_float;

use std::fmt;
use std::str::FromStr;

use glam::{Affine3A, Mat4};

use self::isa::{Isa, dispatch};
pub(crate) use self::packed::{JOINT_WORDS, LINEAR_STEPS, RANGE_STEPS, VERTEX_WORDS};
pub use self::packed::{UNPACK_WGSL, unpack_joint, unpack_vertex};
pub(crate) use self::skin_fixed::fixed_operands;
use crate::error::choose;
use crate::timeline::Cursor;
use crate::{Level, Scratch, UnknownName};

/// The most animals that any kernel takes in a block.
pub const MAX_LANES: usize = 16;

/// A [`Playback`](crate::Playback) that has been checked and looked up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub cursors: [Cursor; 2],
    pub blend: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Workspace {
    slots: Vec<Affine3A>,
    matrices: Vec<Mat4>,
    lanes: Scratch,
}

/// A block's joint matrices. A kernel fills only the fields that it will read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Palette<'a> {
    plain: &'a [Mat4],
    /// The posed bones, from which `f32` matrices are made only if they are asked for.
    slots: &'a [f32],
    fixed: &'a [u32],
}

/// An implementation of posing and skinning that this CPU can run.
#[derive(Clone, Copy)]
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
        level: &Level,
        samples: &[Sample],
        workspace: &'a mut Workspace,
    ) -> Palette<'a> {
        let Workspace {
            slots,
            matrices,
            lanes,
        } = workspace;
        dispatch!(self.0, pose::pose(level, samples, lanes), {
            reference::pose(&level.rig, &samples[0], slots, matrices);
            Palette {
                plain: matrices,
                ..Palette::default()
            }
        })
    }

    pub(crate) fn skin(self, level: &Level, palette: Palette, out: &mut [u32]) {
        dispatch!(self.0, skin_fixed::skin(level, palette.fixed, out), {
            reference::skin(level, palette.plain, out)
        });
    }

    pub(crate) fn skin_f32(self, level: &Level, palette: Palette, out: &mut [f32]) {
        dispatch!(self.0, skin_float::skin(level, palette.slots, out), {
            reference::skin_f32(level, palette.plain, out)
        });
    }

    pub(crate) fn matrices(self, level: &Level, palette: Palette, out: &mut [u32]) {
        dispatch!(self.0, skin_fixed::matrices(palette.fixed, out), {
            reference::matrices(level, palette.plain, out)
        });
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
impl FromStr for Kernel {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let named = Self::available().map(|kernel| (kernel.name(), kernel));
        choose(
            word,
            "a kernel that this CPU runs",
            [("auto", Self::best())].into_iter().chain(named),
        )
    }
}
