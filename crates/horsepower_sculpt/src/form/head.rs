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
    ((point - POLL).dot(DOWN_THE_FACE), (point - POLL).dot(INTO_THE_FACE))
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
            .with(0.01, &head_knots([
                [0.0, 0.075, 0.085, 0.082, 0.078],
                [0.0, 0.185, 0.085, 0.092, 0.098],
                [0.0, 0.320, 0.074, 0.072, 0.066],
                [0.0, 0.440, 0.064, 0.058, 0.050],
                [0.0, 0.540, 0.070, 0.060, 0.055],
            ]))
            // The cheek.
            .with(0.025, &head_knots([[0.046, 0.195, 0.168, 0.108, 0.050]]))
            // The lower jaw and the chin.
            .with(0.035, &head_knots([
                [0.020, 0.230, 0.185, 0.070, 0.045],
                [0.012, 0.370, 0.145, 0.046, 0.038],
                [0.005, 0.460, 0.126, 0.034, 0.034],
            ]))
            .with(0.015, &head_knots([[0.0, 0.500, 0.136, 0.036, 0.040], [0.0, 0.545, 0.128, 0.028, 0.038]]))
            // The brow.
            .with(0.025, &head_knots([[0.070, 0.150, 0.045, 0.024, 0.026], [0.070, 0.205, 0.032, 0.020, 0.024]]))
            // The wing of the nostril.
            .with(0.02, &head_knots([[0.034, 0.545, 0.044, 0.032, 0.026]]));
        Self {
            skull,
            mouth: Stroke::new(&head_knots([[0.0, 0.612, 0.116, 0.006, 0.02], [0.046, 0.570, 0.112, 0.006, 0.012], [0.056, 0.485, 0.112, 0.005, 0.008]])),
            eye: Stroke::new(&head_knots([[0.086, 0.188, 0.068, 0.022, 0.021], [0.082, 0.212, 0.064, 0.016, 0.017]])),
            nostril: Stroke::new(&head_knots([[0.052, 0.538, 0.038, 0.012, 0.013], [0.040, 0.566, 0.040, 0.017, 0.017]])),
            ear: Stroke::new(&[
                [0.052, 1.930, 1.165, 0.026, 0.026],
                [0.068, 2.000, 1.175, 0.029, 0.033],
                [0.078, 2.055, 1.188, 0.020, 0.023],
                [0.078, 2.105, 1.205, 0.007, 0.007],
            ]),
            ear_hollow: Stroke::new(&[[0.078, 1.985, 1.198, 0.014, 0.013], [0.084, 2.020, 1.203, 0.019, 0.018], [0.086, 2.068, 1.212, 0.009, 0.008]]),
        }
    }

    /// The signed distance to the head without its ears.
    pub fn distance(&self, point: DVec3) -> f64 {
        let solid = blend(self.skull.distance(point), self.eye.distance(point), 0.004);
        let solid = carve(solid, self.nostril.distance(point), 0.008);
        carve(solid, self.mouth.distance(point), 0.008)
    }

    pub fn ear_distance(&self, point: DVec3) -> f64 {
        carve(self.ear.distance(point), self.ear_hollow.distance(point), 0.008)
    }
}
