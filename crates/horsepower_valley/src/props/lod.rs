//! The levels of detail of trees and rocks.

/// A prop's level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PropLod {
    Fine,
    Near,
    Middle,
    Far,
}

impl PropLod {
    /// The one of four values, from fine to far, that is for this level.
    pub(super) fn pick<T: Copy>(self, values: [T; 4]) -> T {
        values[self as usize]
    }

    /// The level that is enough for the outline of its shadow.
    pub(crate) fn for_shadow(self) -> Self {
        self.pick([Self::Middle, Self::Middle, Self::Far, Self::Far])
    }
}
