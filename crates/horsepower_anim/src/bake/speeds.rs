//! Gives each role its speed. No gait is slower than the one before it.

use super::plan::Plan;
use crate::{Origin, Overrides, Role};

/// A gait with a clip of its own is made this much faster than the one before, if it was slower.
const CORRECTED_STEP: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct RoleSpeed {
    pub speed_mps: f32,
    pub from: Origin,
    /// How many times faster than in the file its clip plays, so that the feet do not slide.
    pub tempo: f32,
}

/// A speed that the user gave is never changed.
pub(super) fn role_speeds(
    plan: &Plan,
    overrides: &Overrides,
    notes: &mut Vec<String>,
) -> [RoleSpeed; Role::ALL.len()] {
    let clip_of = |role: Role| plan.roles[role as usize].0;
    let mut speeds = Role::ALL.map(|role| {
        let planned = plan
            .clips
            .get(clip_of(role))
            .map(|clip| (clip.speed_mps, clip.speed_from));
        let (speed_mps, from) = match (overrides.speeds_mps.get(&role), planned) {
            (Some(&given), _) => (given, Origin::Override),
            (None, Some((speed, from))) if speed > 0.0 || !role.is_gait() => (speed, from),
            (None, _) => (
                role.typical_heights_per_second() * plan.height_m,
                Origin::Fallback,
            ),
        };
        RoleSpeed {
            speed_mps,
            from,
            tempo: 1.0,
        }
    });

    let gaits = &Role::ALL[Role::Walk as usize..];
    for (index, &role) in gaits.iter().enumerate() {
        let own = speeds[role as usize];
        let before = gaits[..index]
            .last()
            .map(|&before| (before, speeds[before as usize].speed_mps));
        let mut speed_mps = match before {
            Some((before, floor)) if own.speed_mps < floor => {
                floor
                    * if clip_of(before) == clip_of(role) {
                        1.0
                    } else {
                        CORRECTED_STEP
                    }
            }
            _ => own.speed_mps,
        };
        for given in gaits[index + 1..]
            .iter()
            .filter_map(|later| overrides.speeds_mps.get(later))
        {
            speed_mps = speed_mps.min(*given);
        }
        if own.from != Origin::Override && speed_mps != own.speed_mps && speed_mps.is_finite() {
            notes.push(format!(
                "The {role} speed was corrected from {:.2} to {speed_mps:.2} m/s, so that no gait is slower than the one before.",
                own.speed_mps
            ));
            let tempo = (speed_mps / own.speed_mps).clamp(0.01, 100.0);
            speeds[role as usize] = RoleSpeed {
                speed_mps,
                from: Origin::Corrected,
                tempo,
            };
        }
    }
    speeds
}
