//! The mane, the forelock and the tail, as thick locks.

use glam::DVec3;

use super::body::CREST;
use super::head::head_knots;
use super::stroke::{Mass, spline};

/// For each lock: where it starts along the crest (0 to 4), and its length in metres.
const LOCKS: [(f64, f64); 7] = [(0.75, 0.17), (1.25, 0.24), (1.75, 0.27), (2.25, 0.26), (2.75, 0.25), (3.25, 0.21), (3.7, 0.16)];

/// A mane that falls on both sides of `neck`, so that it shows from wherever a horse is seen.
pub fn mane(neck: &Mass) -> Mass {
    let ridge = [(0.1, 0.015), (1.0, 0.045), (2.0, 0.052), (3.0, 0.048), (4.0, 0.036)].map(|(at, radius)| {
        let [y, z] = spline(&CREST, at);
        [0.0, y, z, radius, radius * 0.8]
    });
    let mut mane = Mass::default().with(0.01, &ridge);
    for (at, length) in LOCKS {
        let [y, z] = spline(&CREST, at);
        // `[drop, sweep]` as shares of the length, then the radius and the half width.
        let lock = [[0.0, 0.0, 0.045, 0.030], [0.35, 0.02, 0.058, 0.026], [0.72, 0.12, 0.036, 0.020], [1.05, 0.32, 0.009, 0.010]]
            .map(|[drop, sweep, radius, half_width]| {
                let (y, z) = (y - drop * length, z - sweep * length);
                [side_of(neck, y, z) + 0.004, y, z, radius, half_width]
            });
        mane = mane.with(0.012, &lock);
    }
    mane
}

/// How far to the left `mass` reaches at this point of the side view.
fn side_of(mass: &Mass, y: f64, z: f64) -> f64 {
    (0..300).map(|mm| f64::from(mm) / 1000.0).find(|&x| mass.distance(DVec3::new(x, y, z)) > 0.0).unwrap_or(0.0)
}

pub fn forelock() -> Mass {
    Mass::default().with(0.01, &head_knots([
        [0.0, -0.030, 0.045, 0.034, 0.028],
        [0.0, 0.030, 0.000, 0.028, 0.036],
        [0.0, 0.105, -0.010, 0.020, 0.038],
        [0.0, 0.195, -0.010, 0.008, 0.010],
    ]))
}

pub fn tail() -> Mass {
    Mass::default()
        .with(0.01, &[
            [0.0, 1.410, -0.730, 0.045, 0.042],
            [0.0, 1.405, -0.860, 0.050, 0.044],
            [0.0, 1.290, -0.975, 0.072, 0.060],
            [0.0, 1.080, -1.020, 0.092, 0.074],
            [0.0, 0.850, -1.020, 0.082, 0.064],
            [0.0, 0.640, -1.030, 0.048, 0.038],
            [0.0, 0.470, -1.075, 0.009, 0.009],
        ])
        // Locks that part from the main fall and give it a ragged outline.
        .with(0.015, &[[0.0, 1.25, -1.02, 0.045, 0.04], [0.0, 1.02, -1.095, 0.046, 0.04], [0.0, 0.85, -1.13, 0.030, 0.026], [0.0, 0.71, -1.18, 0.009, 0.009]])
        .with(0.015, &[[0.030, 1.15, -0.99, 0.045, 0.035], [0.048, 0.92, -0.975, 0.048, 0.035], [0.048, 0.73, -0.955, 0.032, 0.025], [0.050, 0.56, -0.950, 0.009, 0.009]])
}
