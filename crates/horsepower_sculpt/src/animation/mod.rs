//! The clips. Each plays in place and loops without a seam.

mod gait;
mod gait_table;
mod leg_ik;
mod pose;
mod standing;

use pose::Pose;

/// Intervals between a clip's keys. At the gallop a hoof is down for about nine of them.
const INTERVALS: u32 = 40;

pub struct Clip {
    pub name: &'static str,
    pub seconds: f64,
    /// The ground speed at which planted hooves stand still.
    pub speed_mps: f64,
    /// Evenly spaced, the last equal to the first.
    pub keys: Vec<Pose>,
}

impl Clip {
    fn new(name: &'static str, seconds: f64, speed_mps: f64, pose: impl Fn(f64) -> Pose) -> Self {
        let keys = (0..=INTERVALS)
            .map(|key| pose(f64::from(key % INTERVALS) / f64::from(INTERVALS)))
            .collect();
        Self {
            name,
            seconds,
            speed_mps,
            keys,
        }
    }
}

pub fn clips() -> Vec<Clip> {
    let standing = [
        Clip::new("idle", 5.0, 0.0, standing::idle),
        Clip::new("graze", 4.0, 0.0, standing::graze),
        Clip::new("alert", 4.0, 0.0, standing::alert),
    ];
    let moving = gait_table::GAITS.map(|gait| {
        Clip::new(gait.name, gait.stride_seconds, gait.speed_mps, |phase| {
            gait.pose(phase)
        })
    });
    standing.into_iter().chain(moving).collect()
}
