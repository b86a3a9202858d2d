//! Distance-field primitives: an ellipsoid swept along a spline, and smooth unions of them.

use glam::DVec3;

/// `[x, y, z, radius, half_width]` in metres. The radius is what a side view shows.
pub type Knot = [f64; 5];

/// Straight pieces between two knots: enough to hide the corners at the mesh's resolution.
const PIECES_PER_SPAN: usize = 3;
/// No fillet is wider than this, so beyond it the distance to the bounding box is enough.
const MAX_BLEND_M: f64 = 0.16;

/// The union of two distances, with a fillet about `radius` wide.
pub fn smooth_union(a: f64, b: f64, radius: f64) -> f64 {
    let overlap = (radius - (a - b).abs()).max(0.0) / radius;
    a.min(b) - overlap * overlap * radius / 4.0
}

/// `solid` minus `hollow`, with a fillet about `radius` wide.
pub fn smooth_subtract(solid: f64, hollow: f64, radius: f64) -> f64 {
    -smooth_union(-solid, hollow, radius)
}

/// An ellipsoid swept along a spline. It models a muscle, a bone or a lock of hair.
pub struct Sweep {
    ellipsoids: Vec<Ellipsoid>,
    min: DVec3,
    max: DVec3,
}

#[derive(Clone, Copy)]
struct Ellipsoid {
    centre: DVec3,
    radii: DVec3,
}

impl Sweep {
    /// Sweeps through `knots`. A single knot gives an ellipsoid.
    pub fn new(knots: &[Knot]) -> Self {
        let last = knots.len() - 1;
        let ellipsoids: Vec<_> = (0..=last * PIECES_PER_SPAN)
            .map(|step| {
                let [x, y, z, radius, half_width] =
                    spline(knots, step as f64 / PIECES_PER_SPAN as f64);
                Ellipsoid {
                    centre: DVec3::new(x, y, z),
                    radii: DVec3::new(half_width, radius, radius),
                }
            })
            .collect();
        let min = ellipsoids
            .iter()
            .map(|b| b.centre - b.radii)
            .fold(DVec3::MAX, DVec3::min);
        let max = ellipsoids
            .iter()
            .map(|b| b.centre + b.radii)
            .fold(DVec3::MIN, DVec3::max);
        Self {
            ellipsoids,
            min,
            max,
        }
    }

    /// The signed distance, exact on the surface and approximate away from it.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.distance_within(point, MAX_BLEND_M)
    }

    /// The same, but only a lower bound where it exceeds `limit_m`.
    fn distance_within(&self, point: DVec3, limit_m: f64) -> f64 {
        let to_box = point.distance(point.clamp(self.min, self.max));
        if to_box > limit_m.max(0.0) {
            return to_box;
        }
        if let [only] = self.ellipsoids[..] {
            return only.distance(point);
        }
        self.ellipsoids
            .windows(2)
            .map(|pair| pair[0].nearest_towards(pair[1], point).distance(point))
            .fold(f64::MAX, f64::min)
    }
}

impl Ellipsoid {
    fn distance(self, point: DVec3) -> f64 {
        let scaled = (point - self.centre) / self.radii;
        let level = scaled.length();
        let slope = (scaled / self.radii).length();
        if slope == 0.0 {
            -self.radii.min_element()
        } else {
            level * (level - 1.0) / slope
        }
    }

    /// The ellipsoid between this one and `next` whose surface is nearest to `point`.
    fn nearest_towards(self, next: Self, point: DVec3) -> Self {
        let mean = self.radii + next.radii;
        let to_round = DVec3::new(mean.y / mean.x, 1.0, 1.0);
        let axis = (next.centre - self.centre) * to_round;
        let offset = (point - self.centre) * to_round;
        let length = axis.length();
        let along = offset.dot(axis) / length;
        let across = (offset.length_squared() - along * along).max(0.0).sqrt();
        // On a cone the nearest ellipsoid lies towards the thicker end.
        let taper = ((next.radii.y - self.radii.y) / length).clamp(-0.95, 0.95);
        let t = ((along + across * taper / (1.0 - taper * taper).sqrt()) / length).clamp(0.0, 1.0);
        Self {
            centre: self.centre + (next.centre - self.centre) * t,
            radii: self.radii + (next.radii - self.radii) * t,
        }
    }
}

/// The Catmull-Rom spline through `knots`, `at` running from 0 to the last one's index.
pub fn spline<const N: usize>(knots: &[[f64; N]], at: f64) -> [f64; N] {
    let span = at as usize;
    let t = at - span as f64;
    let [a, b, c, d] =
        [span.saturating_sub(1), span, span + 1, span + 2].map(|i| knots[i.min(knots.len() - 1)]);
    std::array::from_fn(|i| {
        let (start_slope, end_slope) = ((c[i] - a[i]) / 2.0, (d[i] - b[i]) / 2.0);
        let rise = c[i] - b[i];
        let cubic = start_slope + end_slope - 2.0 * rise;
        b[i] + t * (start_slope + t * (rise - start_slope - cubic + t * cubic))
    })
}

/// Sweeps joined in order, each with its own fillet.
#[derive(Default)]
pub struct SmoothUnion(Vec<(Sweep, f64)>);

impl SmoothUnion {
    /// Adds a sweep, joined to the earlier ones by a fillet `fillet_m` wide.
    pub fn with(mut self, fillet_m: f64, knots: &[Knot]) -> Self {
        self.0.push((Sweep::new(knots), fillet_m));
        self
    }

    /// The signed distance.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.0.iter().fold(f64::MAX, |sum, (sweep, fillet)| {
            smooth_union(
                sum,
                sweep.distance_within(point, MAX_BLEND_M.min(sum + fillet)),
                *fillet,
            )
        })
    }
}
