//! The mane, the forelock and the tail, as thick locks.

use glam::DVec3;

use super::body::CREST;
use super::head::head_knots;
use super::primitives::{SmoothUnion, Sweep, spline};
use crate::skeleton::{JointId, rest_position};

/// For each lock: where it starts along the crest (0 to 4), and its length in metres.
const LOCKS: [(f64, f64); 7] = [
    (0.62, 0.13),
    (1.15, 0.21),
    (1.68, 0.22),
    (2.2, 0.255),
    (2.72, 0.215),
    (3.2, 0.205),
    (3.66, 0.14),
];

/// A mane that falls on both sides of `neck`, so that it shows from wherever a horse is seen.
pub fn mane(neck: &SmoothUnion) -> SmoothUnion {
    let ridge = [
        (0.1, 0.022),
        (1.0, 0.042),
        (2.0, 0.048),
        (3.0, 0.046),
        (4.0, 0.038),
    ]
    .map(|(at, radius)| {
        let [y, z] = spline(&CREST, at);
        [0.0, y, z, radius, radius * 0.9]
    });
    let mut mane = SmoothUnion::default().with(0.01, &ridge);
    for (at, length) in LOCKS {
        let [y, z] = spline(&CREST, at);
        // `[drop, sweep]` as shares of the length, then the radius and the half width.
        let lock = [
            [0.14, 0.0, 0.055, 0.018],
            [0.40, -0.04, 0.062, 0.020],
            [0.70, -0.02, 0.038, 0.018],
            [1.0, 0.10, 0.010, 0.011],
        ]
        .map(|[drop, sweep, radius, half_width]| {
            let (y, z) = (y - drop * length, z - sweep * length);
            [side_of(neck, y, z) - 0.002, y, z, radius, half_width]
        });
        mane = mane.with(0.016, &lock);
    }
    mane
}

/// The lock that lies along the crest behind a joint of the mane, for the wind to lift.
pub fn tuft(joint: JointId) -> Sweep {
    let root = CREST
        .iter()
        .position(|&[_, z]| z >= rest_position(joint).z)
        .unwrap_or_default() as f64;
    // `[fraction of the length, height above the crest, radius]`
    Sweep::new(
        &[
            [0.0, 0.0, 0.034],
            [0.35, 0.030, 0.034],
            [0.7, 0.050, 0.024],
            [1.0, 0.064, 0.009],
        ]
        .map(|[fraction, height, radius]| {
            let [y, z] = spline(&CREST, root - fraction);
            [0.0, y + height, z, radius, radius]
        }),
    )
}

/// How far to the left `shape` reaches at this point of the side view.
fn side_of(shape: &SmoothUnion, y: f64, z: f64) -> f64 {
    (0..300)
        .map(|mm| f64::from(mm) / 1000.0)
        .find(|&x| shape.distance(DVec3::new(x, y, z)) > 0.0)
        .unwrap_or(0.0)
}

pub fn forelock() -> SmoothUnion {
    SmoothUnion::default().with(
        0.01,
        &head_knots([
            [0.0, -0.040, 0.055, 0.036, 0.030],
            [0.0, 0.020, 0.005, 0.030, 0.034],
            [0.0, 0.095, -0.002, 0.022, 0.050],
            [0.0, 0.205, -0.004, 0.009, 0.010],
        ]),
    )
}

pub fn tail() -> SmoothUnion {
    SmoothUnion::default()
        .with(
            0.01,
            &[
                [0.0, 1.420, -0.735, 0.050, 0.048],
                [0.0, 1.410, -0.865, 0.058, 0.052],
                [0.0, 1.290, -0.980, 0.078, 0.068],
                [0.0, 1.080, -1.025, 0.098, 0.084],
                [0.0, 0.850, -1.020, 0.088, 0.072],
                [0.0, 0.640, -1.030, 0.052, 0.042],
                [0.0, 0.450, -1.085, 0.009, 0.009],
            ],
        )
        // Locks that part from the main fall and give it a ragged outline.
        .with(
            0.015,
            &[
                [0.0, 1.25, -1.02, 0.045, 0.04],
                [0.0, 1.03, -1.095, 0.050, 0.045],
                [0.0, 0.86, -1.13, 0.034, 0.030],
                [0.0, 0.71, -1.19, 0.009, 0.009],
            ],
        )
        .with(
            0.015,
            &[
                [0.034, 1.15, -0.99, 0.045, 0.038],
                [0.054, 0.92, -0.975, 0.050, 0.040],
                [0.054, 0.74, -0.955, 0.036, 0.028],
                [0.056, 0.56, -0.945, 0.009, 0.009],
            ],
        )
}
