//! What an animal makes of its neighbours.
//!
//! It always weighs 24 entries of the grid, eight at a time and without a branch, so a crush costs what
//! open pasture does. The width is fixed and every operation is exactly rounded (no fused multiply-add,
//! no estimates), so all instruction sets give the same bits.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

use crate::{
    Motion,
    compass::{AHEAD, Blocked, SECTORS_PER_QUARTER},
    grid::Window,
    math::at_most,
    sighting::Sightings,
};

/// A body is a line with a thickness; both are shares of its length.
const HALF_SPINE: f32 = 0.31;
const HALF_WIDTH: f32 = 0.13;
/// The gap that it likes to keep around its body, in its own lengths.
const PERSONAL_SPACE: f32 = 0.2;
/// The gap that it leaves when it passes another, in its own lengths.
const PASSING_ROOM: f32 = 0.08;
/// It closes a gap ahead no faster than in this time.
const HEADWAY_S: f32 = 0.45;
/// It starts to swerve this long before it would touch.
const FORESIGHT_S: f32 = 1.0;
/// Even a standing animal looks as far ahead as it would at this speed, in lengths a second.
const READINESS_PER_S: f32 = 0.4;
/// How far fear and flocking carry, in its own lengths.
const EARSHOT: f32 = 3.3;

/// Vectors are in the animal's own frame: x ahead, y along `heading.perp()`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses {
    /// Separation: away from those within its personal space; about 1 long when they overlap.
    pub(crate) crowding: Vec2,
    /// The ways in which it would soon meet someone.
    pub(crate) blocked: Blocked,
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
    pub(crate) const ALONE: Self = Self {
        crowding: Vec2::ZERO,
        blocked: Blocked(0),
        safe_speed_mps: f32::MAX,
        flow_mps: Vec2::ZERO,
        company_m: Vec2::ZERO,
        alarm: 0.0,
    };

    /// The point whose neighbours matter. A runner cares more for what is ahead than behind.
    #[inline(always)]
    pub(crate) fn focus(motion: &Motion, length_m: f32) -> Vec2 {
        motion.position + motion.heading * at_most(0.3 * motion.speed_mps, length_m)
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        simd: S,
        motion: &Motion,
        length_m: f32,
        windows: &[&Window; 3],
        longest_m: f32,
    ) -> Self {
        let mut tally = Tally::new(simd);
        for window in windows {
            tally.add(
                simd,
                motion,
                length_m,
                Sightings::unpack(simd, window, longest_m),
            );
        }
        tally.total()
    }
}

/// Running totals, one for each lane.
struct Tally<S: Simd> {
    crowding: [f32x8<S>; 2],
    blocked: u32x8<S>,
    safe_speed_mps: f32x8<S>,
    weight: f32x8<S>,
    flow_mps: [f32x8<S>; 2],
    company_m: [f32x8<S>; 2],
    alarm: f32x8<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self {
            crowding: [zero; 2],
            blocked: u32x8::splat(simd, 0),
            safe_speed_mps: f32x8::splat(simd, f32::MAX),
            weight: zero,
            flow_mps: [zero; 2],
            company_m: [zero; 2],
            alarm: zero,
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, me: &Motion, my_length: f32, others: Sightings<S>) {
        let Sightings {
            position: [x, y],
            heading: [heading_x, heading_y],
            speed_mps: speed,
            fear,
            length_m: length,
        } = others;
        let zero = f32x8::splat(simd, 0.0);
        let (ahead, aside) = in_frame(me.heading, x - me.position.x, y - me.position.y);
        let (facing_ahead, facing_aside) = in_frame(me.heading, heading_x, heading_y);
        let (speed_ahead, speed_aside) = (speed * facing_ahead, speed * facing_aside);

        let distance_squared = ahead * ahead + aside * aside;
        let earshot_squared = (EARSHOT * my_length) * (EARSHOT * my_length);
        // The animal finds itself in the grid too.
        let heard = distance_squared.simd_gt(0.0) & distance_squared.simd_lt(earshot_squared);
        let nearness = heard.select(1.0 - distance_squared * (1.0 / earshot_squared), zero);
        self.weight += nearness;
        self.flow_mps[0] += nearness * speed_ahead;
        self.flow_mps[1] += nearness * speed_aside;
        self.company_m[0] += nearness * ahead;
        self.company_m[1] += nearness * aside;
        self.alarm = self.alarm.max(heard.select(fear, zero));

        // The offsets at which the two bodies would touch.
        let widths = (length + my_length) * HALF_WIDTH;
        let spine = length * HALF_SPINE;
        let (spine_ahead, spine_aside) = (spine * facing_ahead, spine * facing_aside);
        let touch_ahead = widths + spine_ahead.abs() + my_length * HALF_SPINE;
        let touch_aside = widths + spine_aside.abs();

        let space = PERSONAL_SPACE * my_length;
        let (in_ahead, in_aside) = (ahead / (touch_ahead + space), aside / (touch_aside + space));
        let intrusion = (1.0 - in_ahead * in_ahead - in_aside * in_aside).max(0.0) * 2.6;
        self.crowding[0] -= intrusion * in_ahead;
        self.crowding[1] -= intrusion * in_aside;

        // Where the other will be, sideways, when this one draws level.
        let gap_ahead = (ahead.abs() - touch_ahead).max(0.0);
        let closing = (me.speed_mps - speed_ahead).max(0.0) + READINESS_PER_S * my_length;
        let miss = aside + speed_aside * (gap_ahead / closing).min(FORESIGHT_S);
        let gap_aside = (miss.abs() - touch_aside).max(0.0);

        // One that it only grazes slows it less than one dead ahead.
        let spare = ahead - touch_ahead - space + gap_aside * (2.0 / PASSING_ROOM);
        let safe = speed_ahead.max(0.0) + spare * (1.0 / HEADWAY_S);
        let in_front = heard & ahead.simd_gt(0.0);
        self.safe_speed_mps = in_front.select(self.safe_speed_mps.min(safe), self.safe_speed_mps);

        // The other hides the sectors between its two ends.
        let radius = widths + PASSING_ROOM * my_length;
        let (head, head_span) = bearing(ahead + spine_ahead, miss + spine_aside, radius);
        let (tail, tail_span) = bearing(ahead - spine_ahead, miss - spine_aside, radius);
        let first = sector((head - head_span).min(tail - tail_span));
        let last = sector((head + head_span).max(tail + tail_span));
        let all = u32x8::splat(simd, u32::MAX);
        let hidden = (all << first) & (all >> (last ^ 31));
        let soon = (gap_ahead + gap_aside).simd_lt(closing * FORESIGHT_S);
        // Ends on either side of dead astern would seem to enclose everything in front.
        let astern = (head - tail).abs().simd_gt(2.0);
        self.blocked = (heard & soon & !astern).select(self.blocked | hidden, self.blocked);
    }

    #[inline(always)]
    fn total(&self) -> Senses {
        // The extra weight fades the means out as the last neighbour leaves.
        let share = 1.0 / (self.weight.reduce_sum() + 0.2);
        Senses {
            crowding: sum(self.crowding),
            blocked: Blocked(
                self.blocked
                    .to_array()
                    .into_iter()
                    .fold(0, |all, lane| all | lane),
            ),
            safe_speed_mps: self.safe_speed_mps.reduce_min(),
            flow_mps: sum(self.flow_mps) * share,
            company_m: sum(self.company_m) * share,
            alarm: self.alarm.reduce_max(),
        }
    }
}

#[inline(always)]
fn sum<S: Simd>([x, y]: [f32x8<S>; 2]) -> Vec2 {
    Vec2::new(x.reduce_sum(), y.reduce_sum())
}

#[inline(always)]
fn in_frame<S: Simd>(heading: Vec2, x: f32x8<S>, y: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    (x * heading.x + y * heading.y, y * heading.x - x * heading.y)
}

/// A disc's bearing and half its span, in quarter turns. Even one that is touched leaves a way past.
#[inline(always)]
fn bearing<S: Simd>(x: f32x8<S>, y: f32x8<S>, radius: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let per_m = 1.0 / (x.abs() + y.abs() + 1e-6);
    let quarters = x
        .simd_lt(0.0)
        .select(2.0 - y.abs() * per_m, y.abs() * per_m);
    (
        y.simd_lt(0.0).select(-quarters, quarters),
        (radius * per_m).min(0.8),
    )
}

#[inline(always)]
fn sector<S: Simd>(quarters: f32x8<S>) -> u32x8<S> {
    let sector = (quarters * SECTORS_PER_QUARTER + AHEAD).max(0.0).min(31.0);
    sector.to_int::<i32x8<S>>().cast_unsigned()
}
