//! The head and the left ear.

use glam::DVec3;

use super::primitives::{Knot, SmoothUnion, Sweep, smooth_subtract, smooth_union};
use crate::head_space::on_head;

/// Turns `[x, along, depth, radius, half_width]` into knots.
pub fn head_knots<const N: usize>(knots: [Knot; N]) -> [Knot; N] {
    knots.map(|[x, along, depth, radius, half_width]| {
        let centre = on_head(x, along, depth);
        [x, centre.y, centre.z, radius, half_width]
    })
}

pub struct Head {
    skull: SmoothUnion,
    mouth: Sweep,
    ear: Sweep,
    pub eye: Sweep,
    pub nostril: Sweep,
    pub ear_hollow: Sweep,
}

impl Head {
    pub fn new() -> Self {
        let skull = SmoothUnion::default()
            // Forehead, nose and muzzle.
            .with(
                0.01,
                &head_knots([
                    [0.0, 0.075, 0.088, 0.085, 0.082],
                    [0.0, 0.185, 0.087, 0.094, 0.102],
                    [0.0, 0.320, 0.078, 0.074, 0.072],
                    [0.0, 0.440, 0.068, 0.061, 0.055],
                    [0.0, 0.535, 0.072, 0.066, 0.061],
                ]),
            )
            // The cheek.
            .with(0.018, &head_knots([[0.052, 0.200, 0.172, 0.114, 0.054]]))
            // The lower jaw.
            .with(
                0.03,
                &head_knots([
                    [0.020, 0.230, 0.185, 0.070, 0.045],
                    [0.012, 0.370, 0.148, 0.048, 0.042],
                    [0.005, 0.460, 0.130, 0.036, 0.038],
                ]),
            )
            // The chin and the upper lip.
            .with(
                0.03,
                &head_knots([
                    [0.0, 0.510, 0.134, 0.040, 0.044],
                    [0.0, 0.550, 0.130, 0.030, 0.040],
                ]),
            )
            .with(0.02, &head_knots([[0.0, 0.576, 0.084, 0.036, 0.050]]))
            // The brow.
            .with(
                0.025,
                &head_knots([
                    [0.072, 0.150, 0.048, 0.024, 0.028],
                    [0.068, 0.200, 0.034, 0.020, 0.024],
                ]),
            )
            // The wing of the nostril.
            .with(0.02, &head_knots([[0.036, 0.540, 0.044, 0.036, 0.030]]));
        Self {
            skull,
            mouth: Sweep::new(&head_knots([
                [0.0, 0.602, 0.126, 0.005, 0.02],
                [0.050, 0.570, 0.120, 0.005, 0.008],
                [0.062, 0.490, 0.116, 0.004, 0.006],
            ])),
            eye: Sweep::new(&head_knots([
                [0.090, 0.176, 0.076, 0.012, 0.012],
                [0.084, 0.197, 0.066, 0.023, 0.024],
                [0.084, 0.226, 0.058, 0.008, 0.009],
            ])),
            nostril: Sweep::new(&head_knots([
                [0.060, 0.528, 0.036, 0.008, 0.009],
                [0.046, 0.562, 0.040, 0.016, 0.016],
            ])),
            ear: Sweep::new(&[
                [0.054, 1.930, 1.165, 0.029, 0.027],
                [0.072, 2.000, 1.172, 0.036, 0.034],
                [0.083, 2.055, 1.188, 0.027, 0.025],
                [0.080, 2.112, 1.212, 0.007, 0.007],
            ]),
            ear_hollow: Sweep::new(&[
                [0.086, 1.985, 1.198, 0.012, 0.012],
                [0.094, 2.018, 1.202, 0.020, 0.019],
                [0.093, 2.070, 1.213, 0.009, 0.008],
            ]),
        }
    }

    /// The signed distance to the head without its ears.
    pub fn distance(&self, point: DVec3) -> f64 {
        let solid = smooth_union(self.skull.distance(point), self.eye.distance(point), 0.004);
        let solid = smooth_subtract(solid, self.nostril.distance(point), 0.008);
        smooth_subtract(solid, self.mouth.distance(point), 0.008)
    }

    pub fn ear_distance(&self, point: DVec3) -> f64 {
        smooth_subtract(
            self.ear.distance(point),
            self.ear_hollow.distance(point),
            0.008,
        )
    }
}
