//! Coordinates along the face, in which the head's shape and joints are described.

use glam::DVec3;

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
