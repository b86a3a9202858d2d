//! What an animal makes of its neighbours.
//!
//! It always weighs 24 entries of the grid, four at a time and without a branch, so a crush costs what
//! open pasture does. Only exactly rounded operations are used, in a fixed order.

use glam::{Vec2, Vec4};

use crate::{
    Motion,
    grid::{Grid, WINDOW},
};

/// A body is a line with a thickness; both are shares of its length.
const HALF_SPINE: f32 = 0.31;
const HALF_WIDTH: f32 = 0.14;
/// The gap that it likes to keep around its body, in its own lengths.
const PERSONAL_SPACE: f32 = 0.22;
/// The gap that it leaves when it passes another, in its own lengths.
const PASSING_ROOM: f32 = 0.06;
/// It closes a gap ahead no faster than in this time.
const HEADWAY_S: f32 = 0.45;
/// It starts to swerve this long before it would touch.
const FORESIGHT_S: f32 = 1.2;
/// How far fear and flocking carry, in its own lengths.
const EARSHOT: f32 = 3.3;

/// Vectors are in the animal's own frame: x ahead, y along `heading.perp()`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses {
    /// Separation: away from those within its personal space; about 1 long when they overlap.
    pub(crate) crowding: Vec2,
    /// Which way to turn, and how urgently, to miss those in its path.
    pub(crate) swerve: f32,
    /// The speed that would not run into anyone.
    pub(crate) safe_speed_mps: f32,
    /// Alignment: the mean velocity of those in earshot, nearest first.
    pub(crate) flow_mps: Vec2,
    /// Cohesion: the mean offset to them.
    pub(crate) company_m: Vec2,
    /// The greatest fear among them.
    pub(crate) alarm: f32,
}

impl Senses {
    const ALONE: Self = Self {
        crowding: Vec2::ZERO,
        swerve: 0.0,
        safe_speed_mps: f32::MAX,
        flow_mps: Vec2::ZERO,
        company_m: Vec2::ZERO,
        alarm: 0.0,
    };

    #[inline]
    pub(crate) fn of(motion: &Motion, length_m: f32, grid: &Grid) -> Self {
        // A runner cares more for what is ahead than behind.
        let focus =
            motion.position + motion.heading * (0.25 * motion.speed_mps).min(0.8 * length_m);
        let Some(windows) = grid.windows(focus) else {
            return Self::ALONE;
        };
        let mut tally = Tally::new();
        for start in windows {
            let columns = grid.window(start);
            for first in (0..WINDOW).step_by(4) {
                tally.add(
                    motion,
                    length_m,
                    columns.map(|column| Vec4::from_slice(&column[first..])),
                );
            }
        }
        tally.total()
    }
}

/// Running sums, one for each lane.
struct Tally {
    crowding: [Vec4; 2],
    swerve: Vec4,
    safe_speed_mps: Vec4,
    weight: Vec4,
    flow_mps: [Vec4; 2],
    company_m: [Vec4; 2],
    alarm: Vec4,
}

impl Tally {
    fn new() -> Self {
        Self {
            crowding: [Vec4::ZERO; 2],
            swerve: Vec4::ZERO,
            safe_speed_mps: Vec4::MAX,
            weight: Vec4::ZERO,
            flow_mps: [Vec4::ZERO; 2],
            company_m: [Vec4::ZERO; 2],
            alarm: Vec4::ZERO,
        }
    }

    #[inline(always)]
    fn add(&mut self, me: &Motion, my_length: f32, others: [Vec4; 7]) {
        let [x, y, heading_x, heading_y, speed, fear, length] = others;
        let zero = Vec4::ZERO;
        let to_my_frame = |x: Vec4, y: Vec4| {
            (
                x * me.heading.x + y * me.heading.y,
                y * me.heading.x - x * me.heading.y,
            )
        };
        let (ahead, aside) = to_my_frame(x - me.position.x, y - me.position.y);
        let (facing_ahead, facing_aside) = to_my_frame(heading_x, heading_y);
        let (speed_ahead, speed_aside) = (speed * facing_ahead, speed * facing_aside);

        let distance_squared = ahead * ahead + aside * aside;
        let earshot = EARSHOT * my_length;
        let nearness = (1.0 - distance_squared * (1.0 / (earshot * earshot))).max(zero);
        // The animal finds itself in the grid too.
        let nearness = Vec4::select(distance_squared.cmpgt(zero), nearness, zero);
        let heard = nearness.cmpgt(zero);
        self.weight += nearness;
        self.flow_mps[0] += nearness * speed_ahead;
        self.flow_mps[1] += nearness * speed_aside;
        self.company_m[0] += nearness * ahead;
        self.company_m[1] += nearness * aside;
        self.alarm = self.alarm.max(Vec4::select(heard, fear, zero));

        // The offsets at which the two bodies would touch.
        let widths = (length + my_length) * HALF_WIDTH;
        let spine = length * HALF_SPINE;
        let touch_ahead = widths + spine * facing_ahead.abs() + my_length * HALF_SPINE;
        let touch_aside = widths + spine * facing_aside.abs();

        let space = PERSONAL_SPACE * my_length;
        let (in_ahead, in_aside) = (ahead / (touch_ahead + space), aside / (touch_aside + space));
        let intrusion = (1.0 - in_ahead * in_ahead - in_aside * in_aside).max(zero) * 2.6;
        self.crowding[0] -= intrusion * in_ahead;
        self.crowding[1] -= intrusion * in_aside;

        // Where the other will be, sideways, when this one draws level.
        let gap = (ahead - touch_ahead).max(zero);
        let closing = (me.speed_mps - speed_ahead).max(zero) + 0.3 * my_length;
        let level_in_s = (gap / closing).min(Vec4::splat(FORESIGHT_S));
        let miss = aside + speed_aside * level_in_s;
        let lane = touch_aside + PASSING_ROOM * my_length;
        let in_front = heard & ahead.cmpgt(zero);
        let urgency = (1.0 - level_in_s * (1.0 / FORESIGHT_S))
            * ((lane + space - miss.abs()) * (0.5 / space)).clamp(zero, Vec4::ONE);
        let urgency = Vec4::select(miss.cmpgt(zero), -urgency, urgency);
        self.swerve += Vec4::select(in_front, urgency, zero);

        // One that it only grazes slows it less than one dead ahead.
        let spare = (miss.abs() - touch_aside).max(zero) * (4.0 / PASSING_ROOM);
        let safe =
            speed_ahead.max(zero) + (ahead - touch_ahead - space + spare) * (1.0 / HEADWAY_S);
        self.safe_speed_mps = self
            .safe_speed_mps
            .min(Vec4::select(in_front, safe, Vec4::MAX));
    }

    #[inline(always)]
    fn total(&self) -> Senses {
        // Not `element_sum`, whose order of additions differs between processors.
        let sum = |lanes: Vec4| (lanes.x + lanes.z) + (lanes.y + lanes.w);
        let pair = |[x, y]: [Vec4; 2]| Vec2::new(sum(x), sum(y));
        // The extra weight fades the means out as the last neighbour leaves.
        let share = 1.0 / (sum(self.weight) + 0.2);
        Senses {
            crowding: pair(self.crowding),
            swerve: sum(self.swerve),
            safe_speed_mps: self.safe_speed_mps.min_element(),
            flow_mps: pair(self.flow_mps) * share,
            company_m: pair(self.company_m) * share,
            alarm: self.alarm.max_element(),
        }
    }
}
