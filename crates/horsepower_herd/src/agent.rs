//! The state of one animal: its [`Agent`] and its [`Motion`].

use glam::Vec2;

use crate::{Clearance, obstacle_cache::ObstacleCache, rng::AgentRng};

/// The animation clip that an animal should play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Gait {
    /// Standing at ease.
    #[default]
    Idle,
    /// Standing with its head down.
    Graze,
    /// Standing with its head up, watching.
    Alert,
    /// Walking.
    Walk,
    /// Trotting.
    Trot,
    /// Cantering.
    Canter,
    /// Galloping.
    Gallop,
}

impl Gait {
    /// Every gait, in order.
    pub const ALL: [Self; 7] = [
        Self::Idle,
        Self::Graze,
        Self::Alert,
        Self::Walk,
        Self::Trot,
        Self::Canter,
        Self::Gallop,
    ];
}

/// Where an animal is and how it moves: all that is needed to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Motion {
    /// The middle of the body on the ground plane, (x, z) in metres.
    pub position: Vec2,
    /// The unit vector that it faces and moves along.
    pub heading: Vec2,
    /// Ground speed, never negative.
    pub speed_mps: f32,
    /// The clip that suits that speed.
    pub gait: Gait,
    /// Its scale, where an average adult is 1.
    pub size: f32,
}

impl Default for Motion {
    /// An adult that stands at the origin and faces +z.
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            heading: Vec2::Y,
            speed_mps: 0.0,
            gait: Gait::Idle,
            size: 1.0,
        }
    }
}

impl Motion {
    /// Every field's bits, for a state hash.
    pub fn state_words(&self) -> [u32; 7] {
        [
            self.position.x.to_bits(),
            self.position.y.to_bits(),
            self.heading.x.to_bits(),
            self.heading.y.to_bits(),
            self.speed_mps.to_bits(),
            self.gait as u32,
            self.size.to_bits(),
        ]
    }

    /// The motion that gave these [`state_words`](Self::state_words), if any could.
    pub fn from_state_words(words: [u32; 7]) -> Option<Self> {
        let [x, z, heading_x, heading_z, speed_mps, _, size] = words.map(f32::from_bits);
        Some(Self {
            position: Vec2::new(x, z),
            heading: Vec2::new(heading_x, heading_z),
            speed_mps,
            gait: *Gait::ALL.get(words[5] as usize)?,
            size,
        })
    }

    /// Whether none of its numbers is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        ((self.position + self.heading).element_sum() + self.speed_mps + self.size).is_finite()
    }
}

/// An animal's current behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Graze,
    Idle,
    /// A few steps to fresh grass.
    Wander,
    /// A leader taking its band along its trail, or back home.
    Travel,
    /// Keeping up with a leader or mother.
    Follow,
    Flee,
}

impl Activity {
    const ALL: [Self; 6] = [
        Self::Graze,
        Self::Idle,
        Self::Wander,
        Self::Travel,
        Self::Follow,
        Self::Flee,
    ];

    /// Whether a leader with this activity makes its band follow.
    pub(crate) fn is_travelling(self) -> bool {
        matches!(self, Self::Travel | Self::Flee)
    }
}

/// One animal's AI state, made by [`Herd::spawn`](crate::Herd::spawn). It fits in 64 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub(crate) id: u32,
    pub(crate) rng: AgentRng,
    /// Its id minus its leader's id.
    pub(crate) rank: u8,
    pub(crate) species: u8,
    pub(crate) is_foal: bool,
    pub(crate) activity: Activity,
    pub(crate) fear: f32,
    /// The time left in the current activity.
    pub(crate) timer_s: f32,
    /// For a follower, its offset in the band's frame from the animal that it follows. For a
    /// leader, the direction that the band faces, which defines that frame.
    pub(crate) place: Vec2,
    /// Depends on the activity. `Wander`: the destination. `Travel`: the velocity. `Follow`: a
    /// random offset from its place. `Flee`: the direction.
    pub(crate) goal: Vec2,
    pub(crate) turn_rad_per_s: f32,
    pub(crate) obstacles: ObstacleCache,
    /// The rounding error of the last move. Adding it to the next lets slow animals move far from
    /// the origin, where `f32` positions are coarse.
    pub(crate) carry_m: Vec2,
}

const _: () = assert!(size_of::<Agent>() == 64);

impl Agent {
    /// The id that it was spawned with.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// How frightened it is, from 0 to 1.
    pub fn fear(&self) -> f32 {
        self.fear
    }

    /// The id of the animal that it follows: a foal's mother or an adult's leader. A leader has
    /// none.
    pub fn follows(&self) -> Option<u32> {
        (self.rank > 0).then(|| {
            self.id
                - if self.is_foal {
                    1
                } else {
                    u32::from(self.rank)
                }
        })
    }

    /// The id of its band's leader, which may be its own.
    pub fn leader(&self) -> u32 {
        self.id - u32::from(self.rank)
    }

    /// How fast it is turning to its right.
    pub fn turn_rad_per_s(&self) -> f32 {
        self.turn_rad_per_s
    }

    /// Whether it is a foal.
    pub fn is_foal(&self) -> bool {
        self.is_foal
    }

    /// Its own random stream, for behaviour that the caller adds. Using it keeps that behaviour
    /// independent of threads and job order. It also changes the animal's later choices.
    pub fn rng_mut(&mut self) -> &mut AgentRng {
        &mut self.rng
    }

    /// Every field's bits, for a state hash.
    pub fn state_words(&self) -> [u32; 16] {
        let packed = [
            self.rank,
            self.species,
            self.is_foal.into(),
            self.activity as u8,
        ];
        [
            self.id,
            self.rng.state(),
            u32::from_le_bytes(packed),
            self.fear.to_bits(),
            self.timer_s.to_bits(),
            self.place.x.to_bits(),
            self.place.y.to_bits(),
            self.goal.x.to_bits(),
            self.goal.y.to_bits(),
            self.turn_rad_per_s.to_bits(),
            self.obstacles.nearest.distance_m.to_bits(),
            self.obstacles.nearest.away.x.to_bits(),
            self.obstacles.nearest.away.y.to_bits(),
            self.obstacles.valid_for_m.to_bits(),
            self.carry_m.x.to_bits(),
            self.carry_m.y.to_bits(),
        ]
    }

    /// The agent that gave these [`state_words`](Self::state_words), if any could.
    pub fn from_state_words(words: [u32; 16]) -> Option<Self> {
        let [rank, species, is_foal, activity] = words[2].to_le_bytes();
        let number = |index: usize| f32::from_bits(words[index]);
        let vector = |index| Vec2::new(number(index), number(index + 1));
        (u32::from(rank) <= words[0]).then_some(Self {
            id: words[0],
            rng: AgentRng::from_state(words[1]),
            rank,
            species,
            is_foal: is_foal != 0,
            activity: *Activity::ALL.get(usize::from(activity))?,
            fear: number(3),
            timer_s: number(4),
            place: vector(5),
            goal: vector(7),
            turn_rad_per_s: number(9),
            obstacles: ObstacleCache {
                nearest: Clearance {
                    distance_m: number(10),
                    away: vector(11),
                },
                valid_for_m: number(13),
            },
            carry_m: vector(14),
        })
    }
}
