//! The one primitive of the sculpture: an ellipsoid swept along a spline.

use glam::DVec3;

/// `[x, y, z, radius, half_width]` in metres. The radius is what a side view shows.
pub type Knot = [f64; 5];

/// Straight pieces between two knots: enough to hide the corners at the mesh's resolution.
const PIECES_PER_SPAN: usize = 3;
/// Farther than this no blend reaches, so the distance to the bounding box will do.
const REACH_M: f64 = 0.16;

/// The union of two distances, with a fillet about `radius` wide.
pub fn blend(a: f64, b: f64, radius: f64) -> f64 {
    let overlap = (radius - (a - b).abs()).max(0.0) / radius;
    a.min(b) - overlap * overlap * radius / 4.0
}

/// `solid` with `hollow` scooped out of it.
pub fn carve(solid: f64, hollow: f64, radius: f64) -> f64 {
    -blend(-solid, hollow, radius)
}

/// A muscle, a bone or a lock of hair.
pub struct Stroke {
    beads: Vec<Bead>,
    min: DVec3,
    max: DVec3,
}

#[derive(Clone, Copy)]
struct Bead {
    centre: DVec3,
    radii: DVec3,
}

impl Stroke {
    /// Sweeps through `knots`. A single knot gives an ellipsoid.
    pub fn new(knots: &[Knot]) -> Self {
        let last = knots.len() - 1;
        let beads: Vec<_> = (0..=last * PIECES_PER_SPAN)
            .map(|step| {
                let [x, y, z, radius, half_width] =
                    spline(knots, step as f64 / PIECES_PER_SPAN as f64);
                Bead {
                    centre: DVec3::new(x, y, z),
                    radii: DVec3::new(half_width, radius, radius),
                }
            })
            .collect();
        let min = beads
            .iter()
            .map(|b| b.centre - b.radii)
            .fold(DVec3::MAX, DVec3::min);
        let max = beads
            .iter()
            .map(|b| b.centre + b.radii)
            .fold(DVec3::MIN, DVec3::max);
        Self { beads, min, max }
    }

    /// The signed distance, exact on the surface and approximate away from it.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.distance_within(point, REACH_M)
    }

    /// The same, but only a lower bound where it exceeds `reach_m`.
    fn distance_within(&self, point: DVec3, reach_m: f64) -> f64 {
        let to_box = point.distance(point.clamp(self.min, self.max));
        if to_box > reach_m.max(0.0) {
            return to_box;
        }
        if let [only] = self.beads[..] {
            return only.distance(point);
        }
        self.beads
            .windows(2)
            .map(|pair| pair[0].nearest_towards(pair[1], point).distance(point))
            .fold(f64::MAX, f64::min)
    }
}

impl Bead {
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

    /// The bead between this one and `next` whose surface is nearest to `point`.
    fn nearest_towards(self, next: Self, point: DVec3) -> Self {
        let mean = self.radii + next.radii;
        let to_round = DVec3::new(mean.y / mean.x, 1.0, 1.0);
        let axis = (next.centre - self.centre) * to_round;
        let offset = (point - self.centre) * to_round;
        let length = axis.length();
        let along = offset.dot(axis) / length;
        let across = (offset.length_squared() - along * along).max(0.0).sqrt();
        // On a cone the nearest bead lies towards the thicker end.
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

/// Strokes blended in order, each with its own fillet.
#[derive(Default)]
pub struct Mass(Vec<(Stroke, f64)>);

impl Mass {
    /// Adds a stroke, joined to the earlier ones by a fillet `fillet_m` wide.
    pub fn with(mut self, fillet_m: f64, knots: &[Knot]) -> Self {
        self.0.push((Stroke::new(knots), fillet_m));
        self
    }

    /// The signed distance.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.0.iter().fold(f64::MAX, |sum, (stroke, fillet)| {
            blend(
                sum,
                stroke.distance_within(point, REACH_M.min(sum + fillet)),
                *fillet,
            )
        })
    }
}
