//! Which modifiers are on, and how each fades in with an animal's size on screen.

use crate::math::smoothstep;

/// Each modifier begins at this height on screen, and is whole at twice that. The more of the
/// animal that it moves, the sooner it can be seen.
const SPINE_FROM_PX: f32 = 28.0;
const HEAD_FROM_PX: f32 = 32.0;
const HAIR_FROM_PX: f32 = 36.0;
const LEGS_FROM_PX: f32 = 44.0;

/// A switch for each modifier. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub struct Modifiers {
    /// Keeps the back level across a slope, and folds each leg so that its hoof meets the ground.
    pub leg_ik: bool,
    /// Bends the spine and neck into a turn, and leans the body.
    pub spine_bend: bool,
    /// Swings the mane and tail after a turn, a start or a stop.
    pub follow_through: bool,
    /// Turns the head and ears to a threat.
    pub look_at_threats: bool,
}

impl Modifiers {
    /// Every modifier.
    pub const ALL: Self = Self {
        leg_ik: true,
        spine_bend: true,
        follow_through: true,
        look_at_threats: true,
    };

    /// Whether any of them changes an animal that is this tall on screen.
    #[inline]
    pub fn affect(self, height_px: f32) -> bool {
        height_px > SPINE_FROM_PX && self != Self::default()
    }
}

/// How much of each modifier an animal has, from 0 to 1.
pub(crate) struct Weights {
    pub legs: f32,
    pub spine: f32,
    pub hair: f32,
    pub head: f32,
}

impl Weights {
    pub fn new(modifiers: Modifiers, height_px: f32) -> Self {
        let fade =
            |is_on, from_px| f32::from(is_on) * smoothstep(from_px, 2.0 * from_px, height_px);
        Self {
            legs: fade(modifiers.leg_ik, LEGS_FROM_PX),
            spine: fade(modifiers.spine_bend, SPINE_FROM_PX),
            hair: fade(modifiers.follow_through, HAIR_FROM_PX),
            head: fade(modifiers.look_at_threats, HEAD_FROM_PX),
        }
    }
}
