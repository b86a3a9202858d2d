//! The gallop through the ambient herd to a field. It is not timed, and has no effect on a round.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Breed, Clearance, Gait, Land, Motion, Threat};

use crate::{
    game::Game,
    level::Level,
    math::ramp,
    rider::{self, GALLOP_MPS},
    snapshot::interpolate,
    tick::{Backlog, TICK_S},
};

/// About ten seconds at the gallop.
const LENGTH_M: f32 = 110.0;
/// The horse starts to turn from a tree or a rock this far before it.
const SWERVES_M: f32 = 7.0;
const SWERVING_WEIGHT: f32 = 3.0;
/// The player's steering outweighs the way to the goal, but cannot turn the horse back.
const STEERING_WEIGHT: f32 = 1.3;
/// It has no effect within the first distance of the goal, and its full effect beyond the second.
const STEERING_M: (f32, f32) = (25.0, 50.0);
/// The horse pulls up over this distance, which takes this long.
const STOPPING_M: f32 = 4.0;
const STOPPING_S: f32 = 2.0 * STOPPING_M / GALLOP_MPS;
/// A jump starts this far from the fence, and is this high.
const TAKE_OFF_M: f32 = 3.2;
const JUMP_M: f32 = 1.1;
/// Threats lie along the rider's way, so that horses run to the sides and not ahead.
const THREATS_AHEAD_M: [f32; 4] = [0.0, 11.0, 22.0, 33.0];
const THREAT_RADIUS_M: f32 = 13.0;
/// Enough to make the nearest horses run, and too little to start a stampede.
const THREAT_STRENGTH: f32 = 0.6;

/// A rider who gallops to a level's field unbidden, jumps its fence, and stops where the round
/// begins. The player may steer to either side.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    level: Level,
    goal: Motion,
    motion: Motion,
    previous: Motion,
    /// Once it is pulling up: its motion when it began to, and its progress from 0 to 1.
    stopping: Option<(Motion, f32)>,
    backlog: Backlog,
}

impl Journey {
    /// The ride to the start of a game that has not begun.
    pub fn to(game: &Game) -> Self {
        let (level, goal) = (*game.level(), game.rider().motion);
        let side = goal.position.y.signum();
        let motion = Motion {
            position: goal
                .position
                .with_y(side * (level.half_size_m.y + LENGTH_M)),
            heading: Vec2::NEG_Y * side,
            speed_mps: GALLOP_MPS,
            gait: Gait::Gallop,
            ..goal
        };
        Self {
            level,
            goal,
            motion,
            previous: motion,
            stopping: None,
            backlog: Backlog::default(),
        }
    }

    /// Lets a frame's time pass. Only the part of `steering` that is across the way counts. `land`
    /// is the country around the field.
    pub fn advance(&mut self, elapsed: Duration, steering: Vec2, land: &impl Land) {
        let due;
        (due, self.backlog) = self.backlog.after(elapsed);
        let land = OpenNearField {
            land,
            half_size_m: self.level.reserved_half_size_m() + SWERVES_M,
        };
        for _ in 0..due {
            self.previous = self.motion;
            match self.stopping {
                Some((from, share)) => self.pull_up(from, (share + TICK_S / STOPPING_S).min(1.0)),
                None => self.gallop(steering, &land),
            }
        }
    }

    /// The rider's horse, as it should be drawn in this frame.
    pub fn rider(&self) -> Motion {
        interpolate(&self.previous, &self.motion, self.backlog.share_of_tick())
    }

    /// How far off the ground the horse is, as it jumps the fence.
    pub fn jump_m(&self) -> f32 {
        let rider = self.rider();
        let fence_m = self.level.fence_clearance(rider.position).distance_m;
        let speed_share = ramp(rider.speed_mps, 0.0, 0.7 * GALLOP_MPS);
        JUMP_M * speed_share * (1.0 - (fence_m / TAKE_OFF_M).powi(2)).max(0.0)
    }

    /// The threats that part the ambient herd.
    pub fn threats(&self) -> [Threat; 4] {
        let rider = self.rider();
        THREATS_AHEAD_M.map(|ahead_m| Threat {
            position: rider.position + rider.heading * ahead_m,
            radius_m: THREAT_RADIUS_M,
            strength: THREAT_STRENGTH,
        })
    }

    /// Whether the rider stands where the round begins.
    pub fn has_arrived(&self) -> bool {
        self.stopping.is_some_and(|(_, share)| share >= 1.0)
    }

    fn gallop(&mut self, steering: Vec2, land: &impl Land) {
        let (way, distance_m) = (self.goal.position - self.motion.position).normalize_and_length();
        let edge = land.clearance(self.motion.position);
        let danger = ramp(edge.distance_m, SWERVES_M, 0.0) * (-edge.away.dot(way)).max(0.0);
        let freedom = ramp(distance_m, STEERING_M.0, STEERING_M.1) * (1.0 - danger);
        let aside = STEERING_WEIGHT * freedom * way.perp_dot(steering.normalize_or_zero())
            + SWERVING_WEIGHT * danger * way.perp_dot(edge.away).signum();
        rider::ride(&mut self.motion, way + way.perp() * aside, GALLOP_MPS, land);
        if distance_m < STOPPING_M {
            self.stopping = Some((self.motion, 0.0));
        }
    }

    fn pull_up(&mut self, from: Motion, share: f32) {
        let speed_mps = from.speed_mps * (1.0 - share);
        let gait = Breed::HORSE.gait_at(speed_mps, self.motion.gait);
        self.motion = Motion {
            position: from
                .position
                .lerp(self.goal.position, share * (2.0 - share)),
            gait: gait.unwrap_or(Gait::Idle),
            ..interpolate(&from, &self.goal, share)
        };
        self.stopping = Some((from, share));
    }
}

/// The country may count the field as an obstacle, and the rider must not turn from that.
struct OpenNearField<'a, L> {
    land: &'a L,
    half_size_m: Vec2,
}

impl<L: Land> Land for OpenNearField<'_, L> {
    fn clearance(&self, at: Vec2) -> Clearance {
        if at.abs().cmplt(self.half_size_m).all() {
            Clearance::OPEN
        } else {
            self.land.clearance(at)
        }
    }
}
