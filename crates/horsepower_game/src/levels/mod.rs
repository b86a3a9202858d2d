//! The built-in levels. Stored times and ghosts hold only while a released level stays as it is.
//!
//! Each pen lies outside its field, at the end of a funnel, and each field's corners are cut off,
//! so that there is no pocket in which a horse can hide from the rider.

mod featured;
mod plain;
mod shorthand;

use self::{
    featured::{FORD, GOOD_DOG, GREAT_DRIVE, LAST_LIGHT, STALLION, SWING_GATE, WOLF_COUNTRY},
    plain::{HOME_PADDOCK, MILLPOND, NARROWS, TWO_BANDS, WILD_ONES},
};
use crate::level::Level;

impl Level {
    /// The five levels of version 0.1.0.
    #[deprecated(note = "there are more levels; use `Level::all`")]
    pub const ALL: [Self; 5] = [HOME_PADDOCK, MILLPOND, TWO_BANDS, NARROWS, WILD_ONES];

    /// Every level, in the order in which they are played.
    pub const fn all() -> &'static [Self] {
        &[
            HOME_PADDOCK,
            MILLPOND,
            TWO_BANDS,
            NARROWS,
            WILD_ONES,
            FORD,
            SWING_GATE,
            STALLION,
            GOOD_DOG,
            WOLF_COUNTRY,
            LAST_LIGHT,
            GREAT_DRIVE,
        ]
    }
}
