//! The state that the modifiers keep for one animal from frame to frame.

use glam::{Vec2, vec2};

use crate::attention::Attention;
use crate::math::{limit, smoothstep};

const GRAVITY_MPS2: f32 = 9.81;
/// A longer step is taken as this, which keeps the hair's springs stable.
const MAX_STEP_S: f32 = 0.1;
/// No animal turns or changes speed faster. A game that moves one by hand may.
const MAX_TURN_RAD_PER_S: f32 = 2.5;
const MAX_ACCELERATION_MPS2: f32 = 8.0;

/// How long each part takes to go most of the way to a new angle.
const TURN_LAG_S: f32 = 0.22;
const HEAD_LAG_S: f32 = 0.3;
const EAR_LAG_S: f32 = 0.08;
/// The furthest that the head turns to a threat. The ears go on from there.
const MAX_HEAD_RAD: f32 = 1.1;
const MAX_EAR_RAD: f32 = 1.2;
/// A galloping animal keeps its head to the front, and turns it by only this share.
const RUNNING_HEAD_SHARE: f32 = 0.3;

/// Hair swings about once a second, and overshoots.
const HAIR_RAD_PER_S: f32 = 7.5;
const HAIR_DAMPING: f32 = 0.35;

/// A damped spring in the ground's plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Swing {
    /// To the animal's left, and ahead, as a share of gravity.
    pub offset: Vec2,
    velocity: Vec2,
}

impl Swing {
    fn follow(&mut self, target: Vec2, dt_s: f32) {
        let pull = (target - self.offset) * HAIR_RAD_PER_S - self.velocity * (2.0 * HAIR_DAMPING);
        self.velocity += pull * (HAIR_RAD_PER_S * dt_s);
        self.offset += self.velocity * dt_s;
    }
}

/// One animal's smoothed turn, the swing of its hair, and where its head and ears point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Springs {
    heading: Vec2,
    pub(crate) speed_mps: f32,
    /// Angles are positive to the left.
    pub(crate) turn_rad_per_s: f32,
    pub(crate) head_rad: f32,
    pub(crate) ears_rad: f32,
    /// The hair's root, and its tip, which follows the root.
    pub(crate) hair: [Swing; 2],
}

impl Springs {
    /// At rest, for an animal with this heading, as (x, z), and speed.
    pub fn new(heading: Vec2, speed_mps: f32) -> Self {
        Self {
            heading,
            speed_mps,
            turn_rad_per_s: 0.0,
            head_rad: 0.0,
            ears_rad: 0.0,
            hair: Default::default(),
        }
    }

    /// Follows the animal through one frame. A value that is not finite puts the springs at rest.
    pub fn update(&mut self, heading: Vec2, speed_mps: f32, threat: Option<Attention>, dt_s: f32) {
        if dt_s <= 0.0 {
            return;
        }
        let turn = limit(heading.perp_dot(self.heading) / dt_s, MAX_TURN_RAD_PER_S);
        let acceleration = limit((speed_mps - self.speed_mps) / dt_s, MAX_ACCELERATION_MPS2);
        (self.heading, self.speed_mps) = (heading, speed_mps);
        let dt_s = dt_s.min(MAX_STEP_S);
        let ease = |value: &mut f32, target: f32, lag_s: f32| {
            *value += (target - *value) * dt_s / (lag_s + dt_s);
        };
        ease(&mut self.turn_rad_per_s, turn, TURN_LAG_S);

        let (bearing_rad, weight) = threat.map_or((0.0, 0.0), |threat| {
            let (left, ahead) = (threat.offset.perp_dot(heading), threat.offset.dot(heading));
            (left.atan2(ahead), threat.weight)
        });
        let freedom = 1.0 - (1.0 - RUNNING_HEAD_SHARE) * smoothstep(1.5, 7.0, speed_mps);
        let head_rad = weight * freedom * limit(bearing_rad, MAX_HEAD_RAD);
        ease(&mut self.head_rad, head_rad, HEAD_LAG_S);
        let ears_rad = weight * limit(bearing_rad - self.head_rad, MAX_EAR_RAD);
        ease(&mut self.ears_rad, ears_rad, EAR_LAG_S);

        // Hair is thrown against the body's acceleration, and so to the outside of a turn.
        let inward = limit(turn * speed_mps, MAX_ACCELERATION_MPS2);
        let [root, tip] = &mut self.hair;
        root.follow(-vec2(inward, acceleration) / GRAVITY_MPS2, dt_s);
        tip.follow(root.offset, dt_s);
        if !(tip.offset + self.ears_rad).is_finite() {
            *self = Self::new(heading, speed_mps);
        }
    }

    /// The sideways acceleration of its turn, as a share of gravity.
    pub(crate) fn cornering(&self) -> f32 {
        self.turn_rad_per_s * self.speed_mps / GRAVITY_MPS2
    }
}
