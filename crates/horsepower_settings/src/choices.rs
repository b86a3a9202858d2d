//! The settings that are one of a few words.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Where vertices are skinned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "lowercase")]
pub enum Skinning {
    /// On the pool.
    #[default]
    Cpu,
    /// In the vertex shader; the pool stops at joint matrices.
    Gpu,
}

/// Who draws the animals that are small on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FarField {
    /// The pool rasterises them, and the GPU blends that layer in.
    #[default]
    Cpu,
    /// The GPU draws them as it does the near ones.
    Gpu,
}

/// A graphics preset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// The one that suits the adapter.
    #[default]
    Auto,
    /// Cheap shaders and blob shadows.
    Low,
    /// Full lighting and near shadow maps.
    Medium,
    /// Far shadow maps and anti-aliasing as well.
    High,
}

/// A word that names no [`Skinning`], [`FarField`] or [`Quality`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown choice {given:?}; use one of {known}")]
pub struct UnknownChoice {
    given: String,
    known: String,
}

/// Gives each variant the name that flags, the saved file and the overlay use.
macro_rules! impl_names {
    ($choice:ty { $($variant:ident => $name:literal),+ }) => {
        impl $choice {
            /// Every choice, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The lower-case name that `Display`, `FromStr` and serde use.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $choice {
            type Err = UnknownChoice;

            fn from_str(name: &str) -> Result<Self, UnknownChoice> {
                let found = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| UnknownChoice {
                    given: name.to_owned(),
                    known: [$($name),+].join(", "),
                })
            }
        }
    };
}

impl_names!(Skinning { Cpu => "cpu", Gpu => "gpu" });
impl_names!(FarField { Cpu => "cpu", Gpu => "gpu" });
impl_names!(Quality { Auto => "auto", Low => "low", Medium => "medium", High => "high" });
