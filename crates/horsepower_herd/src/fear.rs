//! Fear: where it comes from, how it spreads and fades, and where it makes an animal run.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion, agent::Activity, math::within, senses::Senses, sighting::Sighting,
};

/// A resting animal lifts its head at this much fear.
pub(crate) const ALERT: f32 = 0.1;
/// It bolts at the first level and pulls up at the second.
const BOLT: f32 = 0.36;
const PULL_UP: f32 = 0.26;
/// The share of a neighbour's fear that is caught. Being under 1, it lets every panic die out.
const CONTAGION: f32 = 0.93;
/// How quickly fear is caught, which sets the speed of the wave.
const STARTLE_PER_S: f32 = 5.0;
const FADE_PER_S: f32 = 0.085;

/// Something that animals run from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threat {
    /// Where it is.
    pub position: Vec2,
    /// How far away it is noticed.
    pub radius_m: f32,
    /// The fear that it causes in the inner half of that radius: 0.2 raises heads, 1 starts a stampede.
    pub strength: f32,
}

/// Updates an animal's fear. Returns the velocity that it wants if it is in flight.
#[inline]
pub(crate) fn react(
    animal: &mut Agent,
    motion: &Motion,
    breed: &Breed,
    senses: &Senses,
    guide: Option<&Sighting>,
    threats: &[Threat],
    dt_s: f32,
) -> Option<Vec2> {
    let mut felt = CONTAGION * senses.alarm.max(guide.map_or(0.0, |guide| guide.fear()));
    let mut escape = Vec2::ZERO;
    for threat in threats {
        let offset = motion.position - threat.position;
        if offset.length_squared() < threat.radius_m * threat.radius_m.abs() {
            let (away, distance_m) = offset.normalize_and_length();
            let nearness = within(2.0 - 2.0 * distance_m / threat.radius_m, 0.0, 1.0);
            let fright = within(threat.strength * nearness, 0.0, 1.0);
            felt = felt.max(fright);
            escape += away * fright;
        }
    }
    let caught = (felt - animal.fear).max(0.0) * (STARTLE_PER_S * dt_s).min(1.0);
    animal.fear = (animal.fear + caught - FADE_PER_S * dt_s).max(0.0);

    let fleeing = animal.activity == Activity::Flee;
    if animal.fear < if fleeing { PULL_UP } else { BOLT } {
        return None;
    }

    // Away from the threat, with the crowd, and towards its own.
    let trot_mps = breed.speed_mps(Gait::Trot);
    let crowd = senses.flow_mps * (1.0 / trot_mps) + senses.company_m * (0.05 / breed.length_m());
    let mut urge = 4.0 * escape + motion.heading.rotate(crowd);
    if let Some(guide) = guide {
        let pull = if animal.is_foal { 0.8 } else { 0.15 };
        urge +=
            ((guide.position - motion.position) * (pull / breed.length_m())).clamp_length_max(3.0);
    }
    let course = if fleeing {
        animal.goal + urge * (2.0 * dt_s)
    } else {
        urge + 0.05 * motion.heading
    };
    animal.activity = Activity::Flee;
    animal.goal = course.normalize_or(motion.heading);
    let panic = within((animal.fear - PULL_UP) * 2.2, 0.0, 1.0);
    Some(animal.goal * (trot_mps + (breed.speed_mps(Gait::Gallop) - trot_mps) * panic))
}
