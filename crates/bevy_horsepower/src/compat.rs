//! Names from earlier releases.

/// The earlier name of [`BakedModel`](horsepower_anim::BakedModel).
#[deprecated(note = "renamed to `BakedModel`")]
pub type Creature = horsepower_anim::BakedModel;
