//! What one neighbour adds to an animal's perception, in each SIMD lane.

use fearless_simd::prelude::*;

use crate::{
    blocked_sectors::{SECTOR_OFFSET, SECTORS_PER_QUARTER},
    fear::CONTAGION_RADIUS,
    grid::WINDOW,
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

/// The animal that perceives, in each lane.
pub(crate) struct ObserverLanes<S: Simd> {
    position: [S::f32s; 2],
    heading: [S::f32s; 2],
    speed_mps: S::f32s,
    length_m: S::f32s,
}

impl<S: Simd> ObserverLanes<S> {
    /// `fields` are in the order above.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(simd: S, fields: &[[f32; N]; 6]) -> Self {
        let mut loaded = [S::f32s::splat(simd, 0.0); 6];
        for (loaded, field) in loaded.iter_mut().zip(fields) {
            *loaded = S::f32s::from_slice(simd, &field[..S::f32s::LEN]);
        }
        let [x, y, cos, sin, speed_mps, length_m] = loaded;
        Self {
            position: [x, y],
            heading: [cos, sin],
            speed_mps,
            length_m,
        }
    }
}

/// A neighbour in the observer's own frame: x ahead, y aside.
#[derive(Clone, Copy)]
pub(crate) struct RelativeLanes<S: Simd> {
    offset_m: [S::f32s; 2],
    distance_squared: S::f32s,
    velocity_mps: [S::f32s; 2],
    /// From its middle to its head.
    spine_m: [S::f32s; 2],
    /// The sum of the two bodies' radii.
    widths_m: S::f32s,
    fear: S::f32s,
}

impl<S: Simd> RelativeLanes<S> {
    #[inline(always)]
    pub(crate) fn new(me: &ObserverLanes<S>, other: NeighbourLanes<S>) -> Self {
        let ([x, y], [heading_x, heading_y]) = (other.position, other.heading);
        let (ahead, aside) = in_frame::<S>(me.heading, x - me.position[0], y - me.position[1]);
        let (facing_ahead, facing_aside) = in_frame::<S>(me.heading, heading_x, heading_y);
        let spine = other.length_m * CAPSULE_HALF_LENGTH;
        Self {
            offset_m: [ahead, aside],
            distance_squared: ahead * ahead + aside * aside,
            velocity_mps: [
                other.speed_mps * facing_ahead,
                other.speed_mps * facing_aside,
            ],
            spine_m: [spine * facing_ahead, spine * facing_aside],
            widths_m: (other.length_m + me.length_m) * CAPSULE_RADIUS,
            fear: other.fear,
        }
    }

    /// The animal finds itself in the grid too, at no distance.
    #[inline(always)]
    fn is_within(&self, radius_m: S::f32s) -> S::mask32s {
        self.distance_squared.simd_gt(0.0) & self.distance_squared.simd_lt(radius_m * radius_m)
    }
}

/// How the observer and a neighbour will pass.
#[derive(Clone, Copy)]
pub(crate) struct Approach<S: Simd> {
    /// Where the neighbour will be, sideways, when the observer draws level.
    miss_m: S::f32s,
    is_soon: S::mask32s,
}

impl<S: Simd> Approach<S> {
    #[inline(always)]
    pub(crate) fn never(simd: S) -> Self {
        Self {
            miss_m: S::f32s::splat(simd, 0.0),
            is_soon: S::mask32s::splat(simd, false),
        }
    }
}

/// Running totals, one for each lane. [`Perception`](crate::perception::Perception) describes them.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourSums<S: Simd> {
    pub(crate) crowding: [S::f32s; 2],
    pub(crate) blocked: S::u32s,
    pub(crate) safe_speed_mps: S::f32s,
    weight: S::f32s,
    pub(crate) alignment_mps: [S::f32s; 2],
    pub(crate) cohesion_m: [S::f32s; 2],
    pub(crate) neighbour_fear: S::f32s,
}

impl<S: Simd> NeighbourSums<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self {
            crowding: [zero; 2],
            blocked: S::u32s::splat(simd, 0),
            safe_speed_mps: S::f32s::splat(simd, f32::MAX),
            weight: zero,
            alignment_mps: [zero; 2],
            cohesion_m: [zero; 2],
            neighbour_fear: zero,
        }
    }

    /// Alignment, cohesion and fear.
    #[inline(always)]
    pub(crate) fn add_flocking(
        &mut self,
        simd: S,
        me: &ObserverLanes<S>,
        other: &RelativeLanes<S>,
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let radius = me.length_m * FLOCKING_RADIUS;
        let nearness = one - other.distance_squared * (one / (radius * radius));
        let nearness = other.is_within(radius).select(nearness, zero);
        self.weight += nearness;
        for axis in 0..2 {
            self.alignment_mps[axis] += nearness * other.velocity_mps[axis];
            self.cohesion_m[axis] += nearness * other.offset_m[axis];
        }
        let is_near = other.is_within(me.length_m * CONTAGION_RADIUS);
        self.neighbour_fear = self.neighbour_fear.max(is_near.select(other.fear, zero));
    }

    /// Crowding, and the safe speed.
    #[inline(always)]
    pub(crate) fn add_spacing(
        &mut self,
        simd: S,
        me: &ObserverLanes<S>,
        other: &RelativeLanes<S>,
    ) -> Approach<S> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let ([ahead, aside], [speed_ahead, speed_aside]) = (other.offset_m, other.velocity_mps);
        // The offsets at which the two bodies would touch.
        let touch_ahead =
            other.widths_m + other.spine_m[0].abs() + me.length_m * CAPSULE_HALF_LENGTH;
        let touch_aside = other.widths_m + other.spine_m[1].abs();

        let space = me.length_m * PERSONAL_SPACE;
        let (in_ahead, in_aside) = (ahead / (touch_ahead + space), aside / (touch_aside + space));
        let intrusion = (one - in_ahead * in_ahead - in_aside * in_aside).max(0.0) * 2.6;
        self.crowding[0] -= intrusion * in_ahead;
        self.crowding[1] -= intrusion * in_aside;

        let gap_ahead = (ahead.abs() - touch_ahead).max(0.0);
        let closing = (me.speed_mps - speed_ahead).max(0.0) + me.length_m * MIN_CLOSING_PER_S;
        let miss_m = aside + speed_aside * (gap_ahead / closing).min(COLLISION_HORIZON_S);
        let gap_aside = (miss_m.abs() - touch_aside).max(0.0);

        // A neighbour that is off to one side slows it less than one straight ahead.
        let spare = ahead - touch_ahead - space + gap_aside * (2.0 / PASSING_ROOM);
        let safe = speed_ahead.max(zero) + spare * (1.0 / HEADWAY_S);
        let in_range = other.is_within(me.length_m * FLOCKING_RADIUS);
        let in_front = in_range & ahead.simd_gt(0.0);
        self.safe_speed_mps = in_front.select(self.safe_speed_mps.min(safe), self.safe_speed_mps);

        let is_soon = in_range & (gap_ahead + gap_aside).simd_lt(closing * COLLISION_HORIZON_S);
        Approach { miss_m, is_soon }
    }

    /// A neighbour blocks the sectors between its two ends.
    #[inline(always)]
    pub(crate) fn add_blocking(
        &mut self,
        simd: S,
        me: &ObserverLanes<S>,
        other: &RelativeLanes<S>,
        approach: &Approach<S>,
    ) {
        let ([spine_ahead, spine_aside], ahead, miss) =
            (other.spine_m, other.offset_m[0], approach.miss_m);
        let radius = other.widths_m + me.length_m * PASSING_ROOM;
        let (head, head_span) = bearing(simd, ahead + spine_ahead, miss + spine_aside, radius);
        let (tail, tail_span) = bearing(simd, ahead - spine_ahead, miss - spine_aside, radius);
        let first = sector::<S>((head - head_span).min(tail - tail_span));
        let last = sector::<S>((head + head_span).max(tail + tail_span));
        let all = S::u32s::splat(simd, u32::MAX);
        let hidden = (all << first) & (all >> (last ^ 31));
        // Ends on either side of straight behind would wrongly block everything in front.
        let astern = (head - tail).abs().simd_gt(2.0);
        self.blocked = (approach.is_soon & !astern).select(self.blocked | hidden, self.blocked);
    }

    /// One lane's sums, in every lane.
    #[inline(always)]
    pub(crate) fn splat_lane(&self, simd: S, lane: usize) -> Self {
        let [crowding, alignment_mps, cohesion_m] =
            [self.crowding, self.alignment_mps, self.cohesion_m];
        Self {
            crowding: [
                crowding[0][lane].simd_into(simd),
                crowding[1][lane].simd_into(simd),
            ],
            blocked: self.blocked[lane].simd_into(simd),
            safe_speed_mps: self.safe_speed_mps[lane].simd_into(simd),
            weight: self.weight[lane].simd_into(simd),
            alignment_mps: [
                alignment_mps[0][lane].simd_into(simd),
                alignment_mps[1][lane].simd_into(simd),
            ],
            cohesion_m: [
                cohesion_m[0][lane].simd_into(simd),
                cohesion_m[1][lane].simd_into(simd),
            ],
            neighbour_fear: self.neighbour_fear[lane].simd_into(simd),
        }
    }

    /// Joins the slots, and turns alignment and cohesion into means.
    #[inline(always)]
    pub(crate) fn total(simd: S, [a, b, c, d, e, f, g, h]: &[Self; WINDOW]) -> Self {
        let mut total = a.join(e).join(&b.join(f)).join(&c.join(g).join(&d.join(h)));
        // The extra weight fades the means out as the last neighbour leaves.
        let share = S::f32s::splat(simd, 1.0) / (total.weight + 0.2);
        for axis in 0..2 {
            total.alignment_mps[axis] *= share;
            total.cohesion_m[axis] *= share;
        }
        total
    }

    #[inline(always)]
    fn join(mut self, other: &Self) -> Self {
        for axis in 0..2 {
            self.crowding[axis] += other.crowding[axis];
            self.alignment_mps[axis] += other.alignment_mps[axis];
            self.cohesion_m[axis] += other.cohesion_m[axis];
        }
        self.blocked |= other.blocked;
        self.safe_speed_mps = self.safe_speed_mps.min(other.safe_speed_mps);
        self.weight += other.weight;
        self.neighbour_fear = self.neighbour_fear.max(other.neighbour_fear);
        self
    }
}

#[inline(always)]
fn in_frame<S: Simd>([cos, sin]: [S::f32s; 2], x: S::f32s, y: S::f32s) -> (S::f32s, S::f32s) {
    (x * cos + y * sin, y * cos - x * sin)
}

/// A disc's bearing and half its angular width, in quarter turns. The width is capped, so that even
/// a touching disc leaves a way past.
#[inline(always)]
fn bearing<S: Simd>(simd: S, x: S::f32s, y: S::f32s, radius: S::f32s) -> (S::f32s, S::f32s) {
    let per_m = S::f32s::splat(simd, 1.0) / (x.abs() + y.abs() + 1e-6);
    let quarters = x
        .simd_lt(0.0)
        .select(S::f32s::splat(simd, 2.0) - y.abs() * per_m, y.abs() * per_m);
    (
        y.simd_lt(0.0).select(-quarters, quarters),
        (radius * per_m).min(0.8),
    )
}

#[inline(always)]
fn sector<S: Simd>(quarters: S::f32s) -> S::u32s {
    let sector = (quarters * SECTORS_PER_QUARTER + SECTOR_OFFSET)
        .max(0.0)
        .min(31.0);
    sector.to_int::<S::i32s>().cast_unsigned()
}
