//! All the marked horses of a round, and the rider's horse among them.

use glam::Vec2;
use horsepower_herd::{Agent, Breed, Gait, Herd, Land, Motion, Serial, Territory};

use crate::{
    herder::{Herder, Pressure},
    level::{Level, WithGateShut},
    marked_horse::MarkedHorse,
    pen::{self, Penned},
    rider, snapshot,
    stallion::{self, Stallion},
    surroundings::{LooseHorse, Surroundings, is_herd},
    tick::TICK_S,
};

/// A horse this near the gate keeps it from shutting, and cannot come nearer once it has.
const GATEWAY_M: f32 = 0.6;
const STALLION_SIZE: f32 = 1.18;

#[derive(Clone, Debug)]
pub(crate) struct MarkedHerd {
    pub(crate) horses: Vec<MarkedHorse>,
    pub(crate) loose: Vec<LooseHorse>,
    steering: Herd,
    /// The marked horses and then the rider's, which they avoid like any other neighbour.
    agents: Vec<Agent>,
    motions: Vec<Motion>,
    previous: Vec<Motion>,
}

impl MarkedHerd {
    /// The horses graze, and the rider faces the nearest.
    pub(crate) fn new(level: &Level) -> Self {
        let steering = Herd::new(0, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
        let mut motions: Vec<_> = level
            .bands
            .iter()
            .flat_map(|&(middle, size)| starting_motions(middle, size))
            .collect();
        if level.features.has_stallion {
            motions[Stallion::INDEX].size = STALLION_SIZE;
        }
        let nearest = motions
            .iter()
            .map(|horse| horse.position - level.rider_start)
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let horses = vec![MarkedHorse::default(); motions.len()];
        motions.push(Motion {
            position: level.rider_start,
            heading: nearest.unwrap_or(Vec2::Y).normalize(),
            size: rider::SIZE,
            ..Motion::default()
        });
        let mut herd = Self {
            loose: Vec::with_capacity(horses.len()),
            agents: (0..motions.len() as u32)
                .map(|id| steering.spawn(id, level).0)
                .collect(),
            previous: motions.clone(),
            horses,
            steering,
            motions,
        };
        herd.list_loose();
        herd
    }

    pub(crate) fn rider(&self) -> &Motion {
        &self.motions[self.horses.len()]
    }

    /// The rider's motion, and the loose horses that it must not overrun.
    pub(crate) fn rider_mut(&mut self) -> (&mut Motion, &[LooseHorse]) {
        (&mut self.motions[self.horses.len()], &self.loose)
    }

    pub(crate) fn position(&self, index: usize) -> Vec2 {
        self.motions[index].position
    }

    /// A horse's motion, `share` of the way through the last tick. The rider's comes last.
    pub(crate) fn interpolated(&self, index: usize, share: f32) -> Motion {
        snapshot::interpolate(&self.previous[index], &self.motions[index], share)
    }

    pub(crate) fn penned(&self) -> usize {
        self.horses.len() - self.loose.len()
    }

    pub(crate) fn state_words(&self) -> impl Iterator<Item = u32> {
        (self.horses.iter().flat_map(MarkedHorse::state_words))
            .chain(self.agents.iter().flat_map(Agent::state_words))
            .chain(self.motions.iter().flat_map(Motion::state_words))
    }

    /// Chooses the horses that go with the stallion.
    pub(crate) fn call_followers(&mut self) {
        let stallion = self.position(Stallion::INDEX);
        for (horse, motion) in self.horses.iter_mut().zip(&self.motions) {
            horse.follows_stallion = motion.position.distance(stallion) < stallion::CALL_M;
        }
    }

    /// Moves the marked horses by one tick.
    pub(crate) fn step(&mut self, conditions: Conditions) {
        let Conditions { level, herders, .. } = conditions;
        self.previous.copy_from_slice(&self.motions);
        self.steering
            .rebuild_grid(&Serial, [(&self.agents[..], &self.motions[..])], TICK_S);
        for loose in &mut self.loose {
            loose.pressure = Pressure::at(loose.position, herders);
            if is_herd(level) {
                loose.pressure = loose
                    .pressure
                    .greater(self.horses[loose.index].spread_fear());
            }
        }
        let surroundings = Surroundings {
            level,
            herders,
            loose: &self.loose,
            darkness: conditions.darkness,
            is_gate_shut: conditions.is_gate_shut,
        };
        let shut = WithGateShut(level);
        let bodies = self.agents.iter_mut().zip(&mut self.motions);
        for (index, (horse, (agent, motion))) in self.horses.iter_mut().zip(bodies).enumerate() {
            let (at, is_loose) = (motion.position, horse.penned.is_none());
            let land: &dyn Land = if is_loose && !conditions.is_gate_shut {
                level
            } else {
                &shut
            };
            let own_mps = horse.decide(at, &surroundings);
            let leader = conditions
                .stallion
                .filter(|_| is_loose && horse.follows_stallion);
            let led_mps = leader.and_then(|stallion| stallion.lead(at));
            self.steering
                .steer(agent, motion, land, led_mps.unwrap_or(own_mps));
            // Steering notices a new obstacle only after a moment.
            if conditions.is_gate_shut && is_in_gateway(level, motion.position) && is_loose {
                motion.position = at;
            }
            if motion.gait < Gait::Walk {
                motion.gait =
                    horse.standing_gait(index, motion.position, &herders[0], conditions.ticks);
            }
        }
    }

    /// Counts the horses that have gone through the gate as penned.
    pub(crate) fn pen_entrants(&mut self, level: &Level) {
        let mut slot = self.penned();
        for (horse, motion) in self.horses.iter_mut().zip(&self.motions) {
            if horse.penned.is_none() && pen::has_entered(level, motion.position) {
                horse.penned = Some(Penned::new(level, slot, motion.position));
                slot += 1;
            }
        }
    }

    pub(crate) fn list_loose(&mut self) {
        let horses = self.horses.iter().zip(&self.motions).enumerate();
        let loose = horses.filter(|(_, (horse, _))| horse.penned.is_none());
        self.loose.clear();
        self.loose
            .extend(loose.map(|(index, (_, motion))| LooseHorse {
                index,
                position: motion.position,
                pressure: Pressure::default(),
            }));
    }

    pub(crate) fn blocks_gate(&self, level: &Level) -> bool {
        (self.loose.iter()).any(|horse| is_in_gateway(level, horse.position))
    }
}

/// What the rest of the game tells the horses in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(crate) level: &'a Level,
    /// The rider comes first.
    pub(crate) herders: &'a [Herder],
    pub(crate) stallion: Option<&'a Stallion>,
    pub(crate) darkness: f32,
    pub(crate) is_gate_shut: bool,
    pub(crate) ticks: u32,
}

fn is_in_gateway(level: &Level, at: Vec2) -> bool {
    level.gate.clearance(at).distance_m < GATEWAY_M || level.pen.contains(at)
}

/// A band's starting positions, on a golden-angle spiral: evenly spaced, but not in rows.
fn starting_motions(middle: Vec2, size: usize) -> impl Iterator<Item = Motion> {
    const GOLDEN_TURN: Vec2 = Vec2::new(-0.737_368_9, 0.675_490_3);
    const SPACING_M: f32 = 1.8;
    let mut spoke = middle.normalize_or(Vec2::X);
    (0..size).map(move |rank| {
        spoke = GOLDEN_TURN.rotate(spoke).normalize();
        Motion {
            position: middle + spoke * (SPACING_M * (rank as f32 + 0.5).sqrt()),
            heading: (spoke.perp() + 0.4 * Vec2::X).normalize(),
            gait: Gait::Graze,
            size: 1.0 + 0.05 * spoke.y,
            ..Motion::default()
        }
    })
}
