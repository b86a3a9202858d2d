//! The colour of an animal.

use bevy::prelude::*;

/// How an animal is painted, if its model has coat masks, as the built-in horse does.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Coat {
    /// The kind of coat.
    pub color: CoatColor,
    /// Chooses its shade, socks, blaze and patches.
    pub variation: u8,
}

/// A kind of coat.
// `coat.wgsl` numbers them in this order.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CoatColor {
    /// Brown, with black legs, mane and tail.
    #[default]
    Bay,
    /// Red all over.
    Chestnut,
    /// Black all over.
    Black,
    /// From steel to nearly white.
    Grey,
    /// Gold, with a pale mane and tail.
    Palomino,
    /// Sandy, with dark legs, mane and tail.
    Dun,
    /// Large white patches.
    Pinto,
}

impl CoatColor {
    pub(crate) const ALL: [Self; 7] = [
        Self::Bay,
        Self::Chestnut,
        Self::Black,
        Self::Grey,
        Self::Palomino,
        Self::Dun,
        Self::Pinto,
    ];
}

impl Coat {
    /// The coat that random `bits` choose. Bays and chestnuts are the commonest, as in real herds.
    pub(crate) fn from_random_bits(bits: u64) -> Self {
        use CoatColor::*;
        const WEIGHTED: [CoatColor; 16] = [
            Bay, Bay, Bay, Bay, Bay, Chestnut, Chestnut, Chestnut, Black, Black, Grey, Grey,
            Palomino, Dun, Pinto, Pinto,
        ];
        let [choice, variation, ..] = bits.to_le_bytes();
        Self {
            color: WEIGHTED[usize::from(choice) % WEIGHTED.len()],
            variation,
        }
    }
}
