//! One attempt at a level: the clock, the ticks, and what may be read from outside.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Agent, Breed, Gait, Herd, Land, Motion, Serial, Territory, Threat};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    HorseSnapshot, Input, Level, Pilot, Recording,
    horse::{self, Mind, Scene},
    input::Command,
    level::GateShut,
    rider, snapshot,
};

pub(crate) const TICK_S: f32 = 1.0 / Game::TICKS_PER_S as f32;
const NANOS_PER_S: u64 = 1_000_000_000;
/// A longer frame is a stall, which is not charged to the player.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every marked horse is penned. [`Game::time`] is the finishing time.
    Won,
    /// The level's time limit passed.
    TimeUp,
}

#[derive(Clone, Copy, Debug)]
struct Ending {
    outcome: Outcome,
    ticks: u32,
    state_hash: u64,
}

/// One attempt at a level. To restart, make a new one.
#[derive(Clone, Debug)]
pub struct Game {
    level: Level,
    herd: Herd,
    minds: Vec<Mind>,
    /// The marked horses and then the rider's, which they step round like any other.
    animals: Vec<Agent>,
    motions: Vec<Motion>,
    previous: Vec<Motion>,
    /// Where the horses that are not yet penned stand.
    loose: Vec<Vec2>,
    ticks: u32,
    /// Time that is not yet simulated, in billionths of a tick. Whole numbers never drift.
    backlog: u64,
    ending: Option<Ending>,
    recording: Recording,
}

impl Game {
    /// The rate of the fixed time step.
    pub const TICKS_PER_S: u32 = 60;

    /// A level at its start: the horses graze, and the rider faces the nearest band.
    pub fn new(level: Level) -> Self {
        let herd = Herd::new(0, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
        let mut motions: Vec<_> = level
            .bands
            .iter()
            .flat_map(|&(middle, size)| graze(middle, size))
            .collect();
        let loose: Vec<_> = motions.iter().map(|motion| motion.position).collect();
        let nearest = loose
            .iter()
            .map(|&horse| horse - level.rider_start)
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        motions.push(Motion {
            position: level.rider_start,
            heading: nearest.unwrap_or(Vec2::Y).normalize(),
            size: 1.05,
            ..Motion::default()
        });
        let longest = level.time_limit.min(Duration::from_secs(3600));
        Self {
            minds: vec![Mind::default(); loose.len()],
            animals: (0..motions.len() as u32)
                .map(|id| herd.spawn(id, &level).0)
                .collect(),
            previous: motions.clone(),
            recording: Recording::new(
                &level,
                (longest.as_secs() as usize + 1) * Self::TICKS_PER_S as usize,
            ),
            level,
            herd,
            motions,
            loose,
            ticks: 0,
            backlog: 0,
            ending: None,
        }
    }

    /// Lets a frame's time pass, asking `pilot` for the input of each tick that falls due. The pilot is
    /// an [`Input`], a `&mut` [`Autopilot`](crate::Autopilot) or a `&`[`Recording`].
    ///
    /// At most a quarter of a second passes in one call. Once the game is over the figures still come
    /// to rest, but the pilot is not asked and the result does not change.
    pub fn advance(&mut self, elapsed: Duration, mut pilot: impl Pilot) {
        self.backlog +=
            u64::from(elapsed.min(LONGEST_FRAME).subsec_nanos()) * u64::from(Self::TICKS_PER_S);
        let due = self.backlog / NANOS_PER_S;
        // A pilot sees the same figures whatever the frame rate.
        let remainder = std::mem::take(&mut self.backlog) % NANOS_PER_S;
        for _ in 0..due {
            let mut input = Input::default();
            if self.ending.is_none() {
                let command = Command::from(pilot.input(self));
                self.recording.push(command);
                input = command.into();
            }
            self.tick(input);
        }
        self.backlog = remainder;
    }

    /// The level being played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The marked horses, always in the same order, interpolated between the last two ticks.
    pub fn horses(&self) -> impl ExactSizeIterator<Item = HorseSnapshot> {
        self.minds
            .iter()
            .enumerate()
            .map(|(index, mind)| HorseSnapshot {
                motion: self.drawn(index),
                fear: mind.fear,
                penned: mind.stall.is_some(),
            })
    }

    /// The horse that the player rides, interpolated likewise.
    pub fn rider(&self) -> HorseSnapshot {
        HorseSnapshot {
            motion: self.drawn(self.minds.len()),
            fear: 0.0,
            penned: false,
        }
    }

    /// How far from the rider marked horses start to give way. It grows with the rider's speed.
    pub fn flight_zone_m(&self) -> f32 {
        horse::flight_zone_m(&self.rider().motion)
    }

    /// What ambient animals should fear: a rider who raises heads when standing and scatters them at
    /// the gallop.
    pub fn threats(&self) -> [Threat; 1] {
        let rider = self.rider().motion;
        let haste = rider.speed_mps / Breed::HORSE.speed_mps(Gait::Gallop);
        [Threat {
            position: rider.position,
            radius_m: 1.5 * horse::flight_zone_m(&rider),
            strength: (0.3 + 0.7 * haste).min(1.0),
        }]
    }

    /// How many of the level's horses are in the pen.
    pub fn penned(&self) -> usize {
        self.minds.len() - self.loose.len()
    }

    /// The ticks played. The count stops when the game ends.
    pub fn ticks(&self) -> u32 {
        self.ending.map_or(self.ticks, |ending| ending.ticks)
    }

    /// The time played, which is a whole number of ticks. It stops when the game ends.
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.ticks().into()) / Self::TICKS_PER_S
    }

    /// How the game ended; `None` while it is being played.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ending.map(|ending| ending.outcome)
    }

    /// Every input so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// A digest of the whole state after the last tick or, once the game is over, at its end.
    pub fn state_hash(&self) -> u64 {
        if let Some(ending) = self.ending {
            return ending.state_hash;
        }
        let words = (self.minds.iter().flat_map(Mind::state_words))
            .chain(self.animals.iter().flat_map(Agent::state_words))
            .chain(self.motions.iter().flat_map(Motion::state_words))
            .chain([self.ticks]);
        let mut hasher = Xxh3Default::new();
        words.for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.digest()
    }

    fn drawn(&self, index: usize) -> Motion {
        let share = self.backlog as f32 / NANOS_PER_S as f32;
        snapshot::between(&self.previous[index], &self.motions[index], share)
    }

    fn tick(&mut self, input: Input) {
        self.previous.copy_from_slice(&self.motions);
        self.herd
            .rebuild_grid(&Serial, [(&self.animals[..], &self.motions[..])], TICK_S);
        self.move_horses();
        let rider = &mut self.motions[self.minds.len()];
        rider::ride(rider, input, self.loose.iter().copied(), &self.level);
        self.count_penned();
        self.ticks = self.ticks.wrapping_add(1);
        self.ending = self.ending.or_else(|| self.judge());
    }

    fn move_horses(&mut self) {
        let scene = Scene {
            level: &self.level,
            rider: &self.previous[self.minds.len()],
            loose: &self.loose,
        };
        let shut = GateShut(&self.level);
        let bodies = self.animals.iter_mut().zip(&mut self.motions);
        for (index, (mind, (animal, motion))) in self.minds.iter_mut().zip(bodies).enumerate() {
            let land: &dyn Land = if mind.stall.is_some() {
                &shut
            } else {
                &self.level
            };
            self.herd
                .steer(animal, motion, land, mind.decide(motion.position, &scene));
            if motion.gait < Gait::Walk {
                motion.gait = mind.standing_gait(index, motion.position, scene.rider, self.ticks);
            }
        }
    }

    fn count_penned(&mut self) {
        let mut penned = self.penned() as u8;
        let playing = self.ending.is_none();
        self.loose.clear();
        for (mind, motion) in self.minds.iter_mut().zip(&self.motions) {
            if mind.stall.is_some() {
                continue;
            }
            if playing && Mind::has_entered(&self.level, motion.position) {
                mind.stall = Some(penned);
                penned += 1;
            } else {
                self.loose.push(motion.position);
            }
        }
    }

    fn judge(&self) -> Option<Ending> {
        let outcome = if self.loose.is_empty() {
            Outcome::Won
        } else if self.time() >= self.level.time_limit {
            Outcome::TimeUp
        } else {
            return None;
        };
        Some(Ending {
            outcome,
            ticks: self.ticks,
            state_hash: self.state_hash(),
        })
    }
}

/// A band at its start, set out like the seeds of a sunflower: evenly, but in no rows.
fn graze(middle: Vec2, size: usize) -> impl Iterator<Item = Motion> {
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
