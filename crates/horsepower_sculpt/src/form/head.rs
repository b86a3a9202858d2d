//! The head, drawn along the line of the face, and the left ear.

use glam::DVec3;

use super::stroke::{Knot, Mass, Stroke, blend, carve};

/// Where the line of the face starts.
const POLL: DVec3 = DVec3::new(0.0, 1.965, 1.195);
/// From the poll towards the nose: about 50° below level.
const DOWN_THE_FACE: DVec3 = DVec3::new(0.0, -0.768, 0.640);
/// From the forehead towards the jaw.
const INTO_THE_FACE: DVec3 = DVec3::new(0.0, -0.640, -0.768);

/// The point `along` the face from the poll and `depth` behind it.
pub const fn on_head(x: f64, along: f64, depth: f64) -> DVec3 {
    DVec3::new(
        x,
        POLL.y + DOWN_THE_FACE.y * along + INTO_THE_FACE.y * depth,
        POLL.z + DOWN_THE_FACE.z * along + INTO_THE_FACE.z * depth,
    )
}

/// The inverse of [`on_head`]: `(along, depth)`.
pub fn face_coordinates(point: DVec3) -> (f64, f64) {
    (
        (point - POLL).dot(DOWN_THE_FACE),
        (point - POLL).dot(INTO_THE_FACE),
    )
}

/// Turns `[x, along, depth, radius, half_width]` into knots.
pub fn head_knots<const N: usize>(knots: [Knot; N]) -> [Knot; N] {
    knots.map(|[x, along, depth, radius, half_width]| {
        let centre = on_head(x, along, depth);
        [x, centre.y, centre.z, radius, half_width]
    })
}

pub struct Head {
    skull: Mass,
    mouth: Stroke,
    ear: Stroke,
    pub eye: Stroke,
    pub nostril: Stroke,
    pub ear_hollow: Stroke,
}

impl Head {
    pub fn new() -> Self {
        let skull = Mass::default()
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
            mouth: Stroke::new(&head_knots([
                [0.0, 0.602, 0.126, 0.005, 0.02],
                [0.050, 0.570, 0.120, 0.005, 0.008],
                [0.062, 0.490, 0.116, 0.004, 0.006],
            ])),
            eye: Stroke::new(&head_knots([
                [0.090, 0.176, 0.076, 0.012, 0.012],
                [0.084, 0.197, 0.066, 0.023, 0.024],
                [0.084, 0.226, 0.058, 0.008, 0.009],
            ])),
            nostril: Stroke::new(&head_knots([
                [0.060, 0.528, 0.036, 0.008, 0.009],
                [0.046, 0.562, 0.040, 0.016, 0.016],
            ])),
            ear: Stroke::new(&[
                [0.054, 1.930, 1.165, 0.029, 0.027],
                [0.072, 2.000, 1.172, 0.036, 0.034],
                [0.083, 2.055, 1.188, 0.027, 0.025],
                [0.080, 2.112, 1.212, 0.007, 0.007],
            ]),
            ear_hollow: Stroke::new(&[
                [0.086, 1.985, 1.198, 0.012, 0.012],
                [0.094, 2.018, 1.202, 0.020, 0.019],
                [0.093, 2.070, 1.213, 0.009, 0.008],
            ]),
        }
    }

    /// The signed distance to the head without its ears.
    pub fn distance(&self, point: DVec3) -> f64 {
        let solid = blend(self.skull.distance(point), self.eye.distance(point), 0.004);
        let solid = carve(solid, self.nostril.distance(point), 0.008);
        carve(solid, self.mouth.distance(point), 0.008)
    }

    pub fn ear_distance(&self, point: DVec3) -> f64 {
        carve(
            self.ear.distance(point),
            self.ear_hollow.distance(point),
            0.008,
        )
    }
}
