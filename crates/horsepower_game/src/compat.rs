//! Deprecated names, kept so that programs written for version 0.1.0 still compile.

use crate::snapshot::HorseSnapshot;

/// The old name of [`HorseSnapshot`].
#[deprecated(note = "renamed to `HorseSnapshot`")]
pub type Figure = HorseSnapshot;
