//! Fear: what causes it, how it spreads and fades, and which way it makes an animal run.
//!
//! Fear runs from 0 to 1. An animal feels the strongest of the threats in range, its most
//! frightened neighbour, and its mother or leader. Its fear rises towards that level, and always
//! fades.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion, agent::Activity, math::within, neighbour::Neighbour,
    perception::Perception,
};

/// A resting animal lifts its head above this fear.
pub(crate) const ALERT_ABOVE: f32 = 0.1;
/// It starts to flee at the first level, and stops below the second.
const FLEE_ABOVE: f32 = 0.36;
const STOP_FLEEING_BELOW: f32 = 0.26;
/// The share of a neighbour's fear that an animal catches. It must be under 1, or a panic never
/// ends.
const CONTAGION: f32 = 0.93;
/// How far fear passes between neighbours, in body lengths. An animal checks only 24 candidates
/// from three rows of the grid, so a much larger radius adds little.
pub(crate) const CONTAGION_RADIUS: f32 = 3.3;
/// How quickly fear rises to the level that is felt. This sets the speed at which a panic spreads.
const RISE_PER_S: f32 = 5.0;
/// The fear that is lost each second.
const FADE_PER_S: f32 = 0.085;

/// Something that animals run from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threat {
    /// Where it is.
    pub position: Vec2,
    /// How far away it is noticed.
    pub radius_m: f32,
    /// The fear that it causes in the inner half of that radius: 0.2 raises heads, 1 starts a
    /// stampede.
    pub strength: f32,
}

/// A ring of fear. Widening it in each step sends a stampede across a herd of any size, which
/// contagion alone does not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wave {
    /// The point that animals run from.
    pub origin: Vec2,
    /// The ring's inner and outer radius.
    pub radii_m: [f32; 2],
    /// The fear that it causes, as for a [`Threat`].
    pub strength: f32,
}

impl Wave {
    /// A ring about `origin`. An animal takes about half a second in it to feel its whole strength.
    pub fn new(origin: Vec2, radii_m: [f32; 2], strength: f32) -> Self {
        Self {
            origin,
            radii_m,
            strength,
        }
    }
}

/// All that frightens a herd in one step.
#[derive(Clone, Copy)]
pub(crate) struct Dangers<'a> {
    pub(crate) threats: &'a [Threat],
    pub(crate) waves: &'a [Wave],
}

/// Updates an animal's fear. Returns the velocity that it wants if it is fleeing.
///
/// `guide` is its mother or leader, whose fear it catches at any distance.
#[inline]
pub(crate) fn react(
    agent: &mut Agent,
    motion: &Motion,
    breed: &Breed,
    perception: &Perception,
    guide: Option<&Neighbour>,
    Dangers { threats, waves }: Dangers,
    dt_s: f32,
) -> Option<Vec2> {
    let mut felt = CONTAGION
        * perception
            .neighbour_fear
            .max(guide.map_or(0.0, |guide| guide.fear()));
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
    for wave in waves {
        let offset = motion.position - wave.origin;
        let [inner, outer] = wave.radii_m.map(|radius_m| radius_m * radius_m.abs());
        if (inner..outer).contains(&offset.length_squared()) {
            let fright = within(wave.strength, 0.0, 1.0);
            felt = felt.max(fright);
            escape += offset.normalize_or_zero() * fright;
        }
    }
    let caught = (felt - agent.fear).max(0.0) * (RISE_PER_S * dt_s).min(1.0);
    agent.fear = (agent.fear + caught - FADE_PER_S * dt_s).max(0.0);

    let fleeing = agent.activity == Activity::Flee;
    let threshold = if fleeing {
        STOP_FLEEING_BELOW
    } else {
        FLEE_ABOVE
    };
    if agent.fear < threshold {
        return None;
    }

    // It runs away from the threat, with the crowd, and towards its mother or leader.
    let trot_mps = breed.speed_mps(Gait::Trot);
    let crowd = perception.alignment_mps * (1.0 / trot_mps)
        + perception.cohesion_m * (0.05 / breed.length_m());
    let mut desired = 4.0 * escape + motion.heading.rotate(crowd);
    if let Some(guide) = guide {
        let pull = if agent.is_foal { 0.8 } else { 0.15 };
        desired +=
            ((guide.position - motion.position) * (pull / breed.length_m())).clamp_length_max(3.0);
    }
    let course = if fleeing {
        agent.goal + desired * (2.0 * dt_s)
    } else {
        desired + 0.05 * motion.heading
    };
    agent.activity = Activity::Flee;
    agent.goal = course.normalize_or(motion.heading);
    let panic = within((agent.fear - STOP_FLEEING_BELOW) * 2.2, 0.0, 1.0);
    Some(agent.goal * (trot_mps + (breed.speed_mps(Gait::Gallop) - trot_mps) * panic))
}
