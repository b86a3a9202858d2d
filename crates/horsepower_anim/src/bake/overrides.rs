//! Settings that replace what would be estimated from a model.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::parse_name;
use crate::{ImportError, Role, UnknownName};

const HEIGHTS_M: RangeInclusive<f32> = 0.01..=100.0;
const SPEEDS_MPS: RangeInclusive<f32> = 0.01..=1000.0;

/// Replacements for what [`BakedModel::new`](crate::BakedModel::new) would estimate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Overrides {
    /// From the ground to the standing animal's highest point, from 0.01 to 100 metres.
    pub height_m: Option<f32>,
    /// The way that the animal faces in the file.
    pub facing: Option<Facing>,
    /// The clip for a role, as [`Model::find_clip`](crate::Model::find_clip) takes it.
    pub clips: BTreeMap<Role, String>,
    /// The ground speed that a role's clip shows at normal speed, from 0.01 to 1,000.
    pub speeds_mps: BTreeMap<Role, f32>,
    /// Keeps root motion in the gait clips. By default they play in place.
    pub keep_root_motion: bool,
    /// Files of more clips, for whatever loads the model to open as [`ClipFile`](crate::ClipFile)s.
    /// Baking does not read them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clip_files: Vec<PathBuf>,
}

impl Overrides {
    /// Checks the numbers' ranges, which needs no model.
    pub fn check(&self) -> Result<(), ImportError> {
        let check = |what: &str, value: f32, range: RangeInclusive<f32>, unit: &str| {
            let (least, most) = (range.start(), range.end());
            let problem =
                || format!("the {what} must be from {least} to {most} {unit}, not {value}");
            range
                .contains(&value)
                .then_some(())
                .ok_or_else(|| ImportError::BadOverride(problem()))
        };
        self.height_m
            .map_or(Ok(()), |height| check("height", height, HEIGHTS_M, "m"))?;
        (self.speeds_mps.iter()).try_for_each(|(role, &speed)| {
            check(&format!("{role} speed"), speed, SPEEDS_MPS, "m/s")
        })
    }
}

/// A horizontal axis of a glTF file, written `+z`, `-z`, `+x` or `-x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    /// The front of a model by glTF's convention.
    #[default]
    #[serde(rename = "+z")]
    PositiveZ,
    /// Forward in Bevy, Godot and three.js cameras.
    #[serde(rename = "-z")]
    NegativeZ,
    /// The left side of a model that faces +z.
    #[serde(rename = "+x")]
    PositiveX,
    /// The right side of a model that faces +z.
    #[serde(rename = "-x")]
    NegativeX,
}

impl Facing {
    /// Every facing.
    pub const ALL: [Self; 4] = [
        Self::PositiveZ,
        Self::NegativeZ,
        Self::PositiveX,
        Self::NegativeX,
    ];

    fn name(self) -> &'static str {
        ["+z", "-z", "+x", "-x"][self as usize]
    }

    /// The rotation that takes this direction to +Z.
    pub(super) fn correction(self) -> Quat {
        let (sin, cos) = libm::sincosf(0.5 * [0.0, PI, -FRAC_PI_2, FRAC_PI_2][self as usize]);
        Quat::from_xyzw(0.0, sin, 0.0, cos)
    }

    pub(super) fn nearest(direction: Vec3) -> Self {
        let along = |facing: Self| (facing.correction() * direction).z;
        Self::ALL
            .into_iter()
            .max_by(|&a, &b| along(a).total_cmp(&along(b)))
            .unwrap_or_default()
    }
}

impl fmt::Display for Facing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Facing {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let named = Self::ALL.into_iter().map(|facing| (facing.name(), facing));
        parse_name(
            word,
            "a facing",
            named.chain([("z", Self::PositiveZ), ("x", Self::PositiveX)]),
        )
    }
}
