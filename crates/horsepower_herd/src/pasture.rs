//! A pasture: three trails, one inside another, and a few spots beside them.
//!
//! Bands that move freely meet, block each other and end in one large jam. So each band keeps to
//! one trail, in a fixed order with the others on it, and no two trails cross.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use crate::{
    Gait, Land,
    math::unit_vector,
    rng::{AgentRng, Stream},
};

/// The parameters of one of a pasture's three trails. Lengths are in pasture sides.
pub(crate) struct TrailSpec {
    /// How far it lies inside the pasture's edge.
    inset: f32,
    bands: u32,
    /// Its slower and its faster gait.
    pub(crate) gaits: [Gait; 2],
    /// The time between a band's runs, as a multiple of one run at the slower gait.
    pub(crate) cycle_in_runs: f32,
}

/// Outermost first. They are a band's width apart, and only the first is wide enough to gallop
/// round.
static TRAIL_SPECS: [TrailSpec; 3] = [
    TrailSpec {
        inset: 0.07,
        bands: 9,
        gaits: [Gait::Canter, Gait::Gallop],
        cycle_in_runs: 3.2,
    },
    TrailSpec {
        inset: 0.225,
        bands: 7,
        gaits: [Gait::Trot, Gait::Canter],
        cycle_in_runs: 4.2,
    },
    TrailSpec {
        inset: 0.38,
        bands: 3,
        gaits: [Gait::Walk, Gait::Trot],
        cycle_in_runs: 4.5,
    },
];
/// Spots that no trail crosses, as shares of the half size. The first two are for bands without a
/// trail. The rest are spares, for bands whose own ground is inside an obstacle.
const SPOTS: [Vec2; 5] = [
    Vec2::new(0.85, 0.85),
    Vec2::new(0.85, -0.85),
    Vec2::new(-0.85, 0.85),
    Vec2::new(-0.85, -0.85),
    Vec2::ZERO,
];
const OWN_SPOTS: u32 = 2;
pub(crate) const BANDS_PER_PASTURE: u32 =
    TRAIL_SPECS[0].bands + TRAIL_SPECS[1].bands + TRAIL_SPECS[2].bands + OWN_SPOTS;
/// The length of trail that a grazing band takes up, in pasture sides.
const BAND_PITCH: f32 = 0.168;

/// Trails are scaled by this, which leaves room for their bulges.
const SHRINK: f32 = 0.96;

/// The rectangle that a pasture occupies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PastureBounds {
    pub(crate) centre: Vec2,
    pub(crate) axis: Vec2,
    pub(crate) half_size_m: Vec2,
    /// The side of a standard pasture.
    pub(crate) side_m: f32,
    /// Whether it must hold the standard number of bands, or only as many as fit.
    pub(crate) is_standard: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Pasture {
    bounds: PastureBounds,
    /// 1 or -1: the direction in which its trails are run.
    perceive: f32,
    /// The phases of the bulges that give each pasture its own shape, as unit vectors.
    bulges: [Vec2; 2],
    /// The same for every band that lives here.
    pub(crate) rng: AgentRng,
}

impl Pasture {
    pub(crate) fn new(seed: u64, index: u32, bounds: PastureBounds) -> Self {
        let mut rng = AgentRng::new(seed, Stream::Pasture, index);
        Self {
            bounds,
            perceive: if rng.chance(0.5) { 1.0 } else { -1.0 },
            bulges: [(); 2].map(|()| rng.direction()),
            rng,
        }
    }

    /// Its trails. A small pasture has no bands on the inner ones.
    pub(crate) fn trails(&self) -> [Trail; 3] {
        let PastureBounds {
            half_size_m,
            side_m,
            is_standard,
            ..
        } = self.bounds;
        [0, 1, 2].map(|number| {
            let spec = &TRAIL_SPECS[number];
            let room_m = half_size_m - spec.inset * side_m;
            let radii_m = room_m.max(half_size_m * if number == 0 { 0.5 } else { 0.1 });
            let length_m = SHRINK * PI * radii_m.element_sum();
            let bands = if is_standard {
                spec.bands
            } else if number > 0 && room_m.min_element() < 0.5 * BAND_PITCH * side_m {
                0
            } else {
                let standard_m = SHRINK * TAU * (0.5 - spec.inset) * side_m;
                ((spec.bands as f32 * length_m / standard_m + 0.3) as u32).max(1)
            };
            Trail {
                pasture: *self,
                number: number as u32,
                spec,
                radii_m,
                length_m,
                bands,
                pitch_turns: (BAND_PITCH * side_m / length_m).min(1.0 / bands as f32),
            }
        })
    }

    /// How many bands it holds without crowding.
    pub(crate) fn capacity(&self) -> u32 {
        self.trails().iter().map(|trail| trail.bands).sum::<u32>() + OWN_SPOTS
    }

    pub(crate) fn own_spot(&self, number: u32) -> Vec2 {
        self.place(SPOTS[number as usize] * self.bounds.half_size_m)
    }

    pub(crate) fn spare_spot(&self, rng: &mut AgentRng) -> Vec2 {
        self.own_spot(OWN_SPOTS + rng.below(SPOTS.len() as u32 - OWN_SPOTS))
    }

    fn place(&self, local_m: Vec2) -> Vec2 {
        self.bounds.centre + self.bounds.axis.rotate(local_m)
    }
}

/// A closed path. A position on it is given in turns, which increase in the direction of travel.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    pub(crate) pasture: Pasture,
    pub(crate) number: u32,
    pub(crate) spec: &'static TrailSpec,
    radii_m: Vec2,
    pub(crate) length_m: f32,
    pub(crate) bands: u32,
    /// The spacing between two grazing bands.
    pub(crate) pitch_turns: f32,
}

impl Trail {
    pub(crate) fn point(&self, turns: f32) -> Vec2 {
        self.point_toward(unit_vector(TAU * turns * self.pasture.perceive))
    }

    /// The position on the trail at the same angle from the centre as `point`.
    pub(crate) fn turns_at(&self, point: Vec2) -> f32 {
        let PastureBounds { centre, axis, .. } = self.pasture.bounds;
        let offset = point - centre;
        let local = Vec2::new(axis.dot(offset), axis.perp_dot(offset)) / self.radii_m;
        libm::atan2f(local.y, local.x) * self.pasture.perceive / TAU
    }

    /// Whether it can be run. Trees and rocks are stepped round, but a lake closes it.
    pub(crate) fn is_open(&self, land: &impl Land) -> bool {
        const DEEPEST_DETOUR_M: f32 = 2.5;
        let eighth = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);
        std::iter::successors(Some(Vec2::X), |&spoke| Some(eighth.rotate(spoke)))
            .take(8)
            .all(|spoke| land.clearance(self.point_toward(spoke)).distance_m > -DEEPEST_DETOUR_M)
    }

    fn point_toward(&self, spoke: Vec2) -> Vec2 {
        let [second, third] = self.pasture.bulges;
        let twice = spoke.rotate(spoke);
        let bulge = 0.04 * twice.dot(second) + 0.03 * twice.rotate(spoke).dot(third);
        self.pasture.place(spoke * self.radii_m * (SHRINK + bulge))
    }
}
