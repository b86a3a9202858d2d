//! The components of an animal. It has no `Transform`, children or render entity.

use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_anim::Playback;
use horsepower_herd::Motion;

use crate::GaitBlend;

/// An entity that the crowd poses and draws.
///
/// The plugin spawns the ambient ones. A game may add components to them; one that it despawns is
/// replaced.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Movement, Clips, GaitBlend, Coat)]
pub struct Animal {
    id: u32,
    species: u8,
}

impl Animal {
    /// Above every ambient id.
    const OWNED_BY_GAME: u32 = u32::MAX;

    /// An animal that belongs to the game. It is posed and drawn with the crowd, but never counted,
    /// steered or removed. `species` counts the [`Crowd`](crate::Crowd)'s species from 0; an animal
    /// of none of them is not drawn.
    pub fn new(species: u8) -> Self {
        Self {
            id: Self::OWNED_BY_GAME,
            species,
        }
    }

    pub(crate) fn ambient(id: u32, species: u8) -> Self {
        Self { id, species }
    }

    /// An ambient animal's number, from 0 up. The highest leave first.
    pub fn id(&self) -> Option<u32> {
        (self.id != Self::OWNED_BY_GAME).then_some(self.id)
    }

    /// Which of the [`Crowd`](crate::Crowd)'s species it is, from 0.
    pub fn species(&self) -> u8 {
        self.species
    }
}

/// Where an animal is and how it moves. The herd's writes do not trigger change detection.
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, TransparentWrapper,
)]
#[repr(transparent)]
pub struct Movement(pub Motion);

/// The two clips that an animal shows. [`GaitBlend`] drives it, until the game removes that.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Clips(pub Playback);

/// An ambient animal's intentions.
#[derive(Component, Clone, Copy, TransparentWrapper)]
#[repr(transparent)]
pub(crate) struct Mind(pub horsepower_herd::Animal);

/// How an animal is painted, if its model has coat masks, as the built-in horse does.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coat {
    /// The kind of coat.
    pub color: CoatColor,
    /// Chooses its shade, socks, blaze and patches.
    pub variation: u8,
}

/// A kind of coat.
// `coat.wgsl` numbers them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl Coat {
    /// The coat that random `bits` choose. Bays and chestnuts are the commonest, as in real herds.
    pub(crate) fn drawn(bits: u64) -> Self {
        use CoatColor::*;
        const BAG: [CoatColor; 16] = [
            Bay, Bay, Bay, Bay, Bay, Chestnut, Chestnut, Chestnut, Black, Black, Grey, Grey,
            Palomino, Dun, Pinto, Pinto,
        ];
        let [lot, variation, ..] = bits.to_le_bytes();
        Self {
            color: BAG[usize::from(lot) % BAG.len()],
            variation,
        }
    }
}
