//! Sums an animal's neighbours into the values that steering and fear need.
//!
//! Each animal checks 24 neighbour candidates, eight at a time and without a branch, so a dense
//! crowd costs the same as a sparse one. The SIMD width is fixed and every operation is exactly
//! rounded (no fused multiply-add, no estimates), so all instruction sets give the same bits.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

use crate::{
    Motion,
    blocked_sectors::{BlockedSectors, SECTOR_OFFSET, SECTORS_PER_QUARTER},
    grid::Window,
    math::{at_least, at_most},
    neighbour::NeighbourLanes,
};

/// A body is a capsule. Both sizes are shares of its length.
const CAPSULE_HALF_LENGTH: f32 = 0.31;
const CAPSULE_RADIUS: f32 = 0.13;
/// The gap that it likes to keep around its body, in its own lengths.
const PERSONAL_SPACE: f32 = 0.2;
/// The gap that it leaves when it passes another, in its own lengths.
const PASSING_ROOM: f32 = 0.08;
/// It closes a gap ahead no faster than in this time.
const HEADWAY_S: f32 = 0.45;
/// It starts to swerve this long before it would touch.
const COLLISION_HORIZON_S: f32 = 1.0;
/// Added to every closing speed, so that a standing animal looks ahead too. In lengths a second.
const MIN_CLOSING_PER_S: f32 = 0.4;
/// The range of alignment, cohesion and avoidance, in its own lengths.
const FLOCKING_RADIUS: f32 = 3.3;

/// What an animal perceives of its neighbours. Vectors are in its own frame: x ahead, y along
/// `heading.perp()`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Perception {
    /// Separation: away from those within its personal space; about 1 long when they overlap.
    pub(crate) crowding: Vec2,
    /// The directions in which it would soon collide.
    pub(crate) blocked: BlockedSectors,
    /// The speed that would not run into anyone.
    pub(crate) safe_speed_mps: f32,
    /// Alignment: the mean velocity of the neighbours in range, weighted by nearness.
    pub(crate) alignment_mps: Vec2,
    /// Cohesion: the mean offset to them.
    pub(crate) cohesion_m: Vec2,
    /// The greatest fear of any neighbour that is near enough to pass it on.
    pub(crate) neighbour_fear: f32,
}

impl Perception {
    pub(crate) const ALONE: Self = Self {
        crowding: Vec2::ZERO,
        blocked: BlockedSectors(0),
        safe_speed_mps: f32::MAX,
        alignment_mps: Vec2::ZERO,
        cohesion_m: Vec2::ZERO,
        neighbour_fear: 0.0,
    };

    /// Makes an animal in a river ease off and sidestep where it would brake or turn away. In a
    /// dense stream, one that brakes hard starts a jam that grows backwards and never clears.
    pub(crate) fn keep_flowing(&mut self, wanted_mps: f32) {
        /// It slows to no less than this share of the speed that it wants.
        const LEAST_SPEED_SHARE: f32 = 0.8;
        /// How much harder it pushes sideways, to make up for that.
        const SIDESTEP: f32 = 1.6;
        self.safe_speed_mps = at_least(self.safe_speed_mps, LEAST_SPEED_SHARE * wanted_mps);
        self.blocked = BlockedSectors(0);
        self.crowding.y *= SIDESTEP;
    }

    /// The centre of the neighbour search. It moves ahead with speed, since a runner must avoid
    /// what is in front.
    #[inline(always)]
    pub(crate) fn focus(motion: &Motion, length_m: f32) -> Vec2 {
        motion.position + motion.heading * at_most(0.3 * motion.speed_mps, length_m)
    }

    /// `fear_radius` is how far fear carries, in its own lengths.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(
        simd: S,
        motion: &Motion,
        length_m: f32,
        windows: &[&Window; 3],
        longest_m: f32,
        fear_radius: f32,
    ) -> Self {
        let mut accumulator = Accumulator::new(simd);
        for window in windows {
            accumulator.add(
                simd,
                motion,
                length_m,
                fear_radius,
                NeighbourLanes::unpack(simd, window, longest_m),
            );
        }
        accumulator.total()
    }
}

/// Running totals, one for each lane.
struct Accumulator<S: Simd> {
    crowding: [f32x8<S>; 2],
    blocked: u32x8<S>,
    safe_speed_mps: f32x8<S>,
    weight: f32x8<S>,
    alignment_mps: [f32x8<S>; 2],
    cohesion_m: [f32x8<S>; 2],
    neighbour_fear: f32x8<S>,
}

impl<S: Simd> Accumulator<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self {
            crowding: [zero; 2],
            blocked: u32x8::splat(simd, 0),
            safe_speed_mps: f32x8::splat(simd, f32::MAX),
            weight: zero,
            alignment_mps: [zero; 2],
            cohesion_m: [zero; 2],
            neighbour_fear: zero,
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        simd: S,
        me: &Motion,
        my_length: f32,
        fear_radius: f32,
        others: NeighbourLanes<S>,
    ) {
        let NeighbourLanes {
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
        let squared_m = |lengths: f32| (lengths * my_length) * (lengths * my_length);
        let radius_squared = squared_m(FLOCKING_RADIUS);
        // The animal finds itself in the grid too.
        let is_other = distance_squared.simd_gt(0.0);
        let in_range = is_other & distance_squared.simd_lt(radius_squared);
        let in_fear_range = is_other & distance_squared.simd_lt(squared_m(fear_radius));
        let nearness = in_range.select(1.0 - distance_squared * (1.0 / radius_squared), zero);
        self.weight += nearness;
        self.alignment_mps[0] += nearness * speed_ahead;
        self.alignment_mps[1] += nearness * speed_aside;
        self.cohesion_m[0] += nearness * ahead;
        self.cohesion_m[1] += nearness * aside;
        self.neighbour_fear = self.neighbour_fear.max(in_fear_range.select(fear, zero));

        // The offsets at which the two bodies would touch.
        let widths = (length + my_length) * CAPSULE_RADIUS;
        let spine = length * CAPSULE_HALF_LENGTH;
        let (spine_ahead, spine_aside) = (spine * facing_ahead, spine * facing_aside);
        let touch_ahead = widths + spine_ahead.abs() + my_length * CAPSULE_HALF_LENGTH;
        let touch_aside = widths + spine_aside.abs();

        let space = PERSONAL_SPACE * my_length;
        let (in_ahead, in_aside) = (ahead / (touch_ahead + space), aside / (touch_aside + space));
        let intrusion = (1.0 - in_ahead * in_ahead - in_aside * in_aside).max(0.0) * 2.6;
        self.crowding[0] -= intrusion * in_ahead;
        self.crowding[1] -= intrusion * in_aside;

        // Where the other will be, sideways, when this one draws level.
        let gap_ahead = (ahead.abs() - touch_ahead).max(0.0);
        let closing = (me.speed_mps - speed_ahead).max(0.0) + MIN_CLOSING_PER_S * my_length;
        let miss = aside + speed_aside * (gap_ahead / closing).min(COLLISION_HORIZON_S);
        let gap_aside = (miss.abs() - touch_aside).max(0.0);

        // A neighbour that is off to one side slows it less than one straight ahead.
        let spare = ahead - touch_ahead - space + gap_aside * (2.0 / PASSING_ROOM);
        let safe = speed_ahead.max(0.0) + spare * (1.0 / HEADWAY_S);
        let in_front = in_range & ahead.simd_gt(0.0);
        self.safe_speed_mps = in_front.select(self.safe_speed_mps.min(safe), self.safe_speed_mps);

        // The neighbour blocks the sectors between its two ends.
        let radius = widths + PASSING_ROOM * my_length;
        let (head, head_span) = bearing(ahead + spine_ahead, miss + spine_aside, radius);
        let (tail, tail_span) = bearing(ahead - spine_ahead, miss - spine_aside, radius);
        let first = sector((head - head_span).min(tail - tail_span));
        let last = sector((head + head_span).max(tail + tail_span));
        let all = u32x8::splat(simd, u32::MAX);
        let hidden = (all << first) & (all >> (last ^ 31));
        let soon = (gap_ahead + gap_aside).simd_lt(closing * COLLISION_HORIZON_S);
        // Ends on either side of straight behind would wrongly block everything in front.
        let astern = (head - tail).abs().simd_gt(2.0);
        self.blocked = (in_range & soon & !astern).select(self.blocked | hidden, self.blocked);
    }

    #[inline(always)]
    fn total(&self) -> Perception {
        // The extra weight fades the means out as the last neighbour leaves.
        let share = 1.0 / (self.weight.reduce_sum() + 0.2);
        Perception {
            crowding: sum(self.crowding),
            blocked: BlockedSectors(
                self.blocked
                    .to_array()
                    .into_iter()
                    .fold(0, |all, lane| all | lane),
            ),
            safe_speed_mps: self.safe_speed_mps.reduce_min(),
            alignment_mps: sum(self.alignment_mps) * share,
            cohesion_m: sum(self.cohesion_m) * share,
            neighbour_fear: self.neighbour_fear.reduce_max(),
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

/// A disc's bearing and half its angular width, in quarter turns. The width is capped, so that even
/// a touching disc leaves a way past.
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
    let sector = (quarters * SECTORS_PER_QUARTER + SECTOR_OFFSET)
        .max(0.0)
        .min(31.0);
    sector.to_int::<i32x8<S>>().cast_unsigned()
}
