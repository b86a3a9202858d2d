//! [`Game`]: the state of one attempt at a level, and its fixed-step loop.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Agent, Breed, Gait, Herd, Land, Motion, Serial, Territory, Threat};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    HorseSnapshot, Input, Level, Pilot, Recording,
    level::WithGateShut,
    marked_horse::{self, MarkedHorse, Surroundings},
    recording::PackedInput,
    rider, snapshot,
    tick::{self, TICK_S},
};

const NANOS_PER_S: u64 = 1_000_000_000;
/// A longer frame is a stall. The excess is dropped, so that the player does not lose time to it.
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
struct FinalState {
    outcome: Outcome,
    ticks: u32,
    state_hash: u64,
}

/// One attempt at a level. To restart, make a new one.
#[derive(Clone, Debug)]
pub struct Game {
    level: Level,
    herd: Herd,
    horses: Vec<MarkedHorse>,
    /// The marked horses and then the rider's, which they avoid like any other neighbour.
    agents: Vec<Agent>,
    motions: Vec<Motion>,
    previous: Vec<Motion>,
    /// Where the horses that are not yet penned stand.
    loose: Vec<Vec2>,
    ticks: u32,
    /// Time that is not yet simulated, in billionths of a tick. An integer, so that it cannot
    /// drift.
    backlog: u64,
    final_state: Option<FinalState>,
    recording: Recording,
}

impl Game {
    /// The rate of the fixed time step: 60 ticks a second.
    pub const TICKS_PER_S: u32 = tick::TICKS_PER_S;

    /// A level at its start: the horses graze, and the rider faces the nearest band.
    pub fn new(level: Level) -> Self {
        let herd = Herd::new(0, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
        let mut motions: Vec<_> = level
            .bands
            .iter()
            .flat_map(|&(middle, size)| starting_motions(middle, size))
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
            horses: vec![MarkedHorse::default(); loose.len()],
            agents: (0..motions.len() as u32)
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
            final_state: None,
        }
    }

    /// Lets a frame's time pass, asking `pilot` for the input of each tick that falls due. The
    /// pilot is an [`Input`], a `&mut` [`Autopilot`](crate::Autopilot) or a `&`[`Recording`].
    ///
    /// At most a quarter of a second passes in one call. Once the game is over the horses still
    /// come to rest, but the pilot is not asked and the result does not change.
    pub fn advance(&mut self, elapsed: Duration, mut pilot: impl Pilot) {
        self.backlog +=
            u64::from(elapsed.min(LONGEST_FRAME).subsec_nanos()) * u64::from(Self::TICKS_PER_S);
        let due = self.backlog / NANOS_PER_S;
        // With no backlog there is no interpolation, so a pilot sees the same at any frame rate.
        let remainder = std::mem::take(&mut self.backlog) % NANOS_PER_S;
        for _ in 0..due {
            let mut input = Input::default();
            if self.final_state.is_none() {
                let command = PackedInput::from(pilot.input(self));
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
        self.horses
            .iter()
            .enumerate()
            .map(|(index, horse)| HorseSnapshot {
                motion: self.interpolated(index),
                fear: horse.fear,
                penned: horse.pen_slot.is_some(),
            })
    }

    /// The horse that the player rides, interpolated likewise.
    pub fn rider(&self) -> HorseSnapshot {
        HorseSnapshot {
            motion: self.interpolated(self.horses.len()),
            fear: 0.0,
            penned: false,
        }
    }

    /// How far from the rider marked horses start to move away. It grows with the rider's speed.
    pub fn flight_zone_m(&self) -> f32 {
        marked_horse::flight_zone_m(&self.rider().motion)
    }

    /// The rider as a threat to the ambient herd. Standing, it makes them alert; galloping, it
    /// makes them flee.
    pub fn threats(&self) -> [Threat; 1] {
        let rider = self.rider().motion;
        let speed_share = rider.speed_mps / Breed::HORSE.speed_mps(Gait::Gallop);
        [Threat {
            position: rider.position,
            radius_m: 1.5 * marked_horse::flight_zone_m(&rider),
            strength: (0.3 + 0.7 * speed_share).min(1.0),
        }]
    }

    /// How many of the level's horses are in the pen.
    pub fn penned(&self) -> usize {
        self.horses.len() - self.loose.len()
    }

    /// The ticks played. The count stops when the game ends.
    pub fn ticks(&self) -> u32 {
        self.final_state
            .map_or(self.ticks, |final_state| final_state.ticks)
    }

    /// The time played, which is a whole number of ticks. It stops when the game ends.
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.ticks().into()) / Self::TICKS_PER_S
    }

    /// How the game ended; `None` while it is being played.
    pub fn outcome(&self) -> Option<Outcome> {
        self.final_state.map(|final_state| final_state.outcome)
    }

    /// Every input so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// A digest of the whole state after the last tick or, once the game is over, at its end.
    pub fn state_hash(&self) -> u64 {
        if let Some(final_state) = self.final_state {
            return final_state.state_hash;
        }
        let words = (self.horses.iter().flat_map(MarkedHorse::state_words))
            .chain(self.agents.iter().flat_map(Agent::state_words))
            .chain(self.motions.iter().flat_map(Motion::state_words))
            .chain([self.ticks]);
        let mut hasher = Xxh3Default::new();
        words.for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.digest()
    }

    fn interpolated(&self, index: usize) -> Motion {
        let share = self.backlog as f32 / NANOS_PER_S as f32;
        snapshot::interpolate(&self.previous[index], &self.motions[index], share)
    }

    fn tick(&mut self, input: Input) {
        self.previous.copy_from_slice(&self.motions);
        self.herd
            .rebuild_grid(&Serial, [(&self.agents[..], &self.motions[..])], TICK_S);
        self.move_horses();
        let rider = &mut self.motions[self.horses.len()];
        rider::ride(rider, input, self.loose.iter().copied(), &self.level);
        self.count_penned();
        self.ticks = self.ticks.wrapping_add(1);
        self.final_state = self.final_state.or_else(|| self.check_for_end());
    }

    fn move_horses(&mut self) {
        let surroundings = Surroundings {
            level: &self.level,
            rider: &self.previous[self.horses.len()],
            loose: &self.loose,
        };
        let shut = WithGateShut(&self.level);
        let bodies = self.agents.iter_mut().zip(&mut self.motions);
        for (index, (horse, (agent, motion))) in self.horses.iter_mut().zip(bodies).enumerate() {
            let land: &dyn Land = if horse.pen_slot.is_some() {
                &shut
            } else {
                &self.level
            };
            self.herd.steer(
                agent,
                motion,
                land,
                horse.decide(motion.position, &surroundings),
            );
            if motion.gait < Gait::Walk {
                motion.gait =
                    horse.standing_gait(index, motion.position, surroundings.rider, self.ticks);
            }
        }
    }

    fn count_penned(&mut self) {
        let mut penned = self.penned() as u8;
        let playing = self.final_state.is_none();
        self.loose.clear();
        for (horse, motion) in self.horses.iter_mut().zip(&self.motions) {
            if horse.pen_slot.is_some() {
                continue;
            }
            if playing && MarkedHorse::has_entered(&self.level, motion.position) {
                horse.pen_slot = Some(penned);
                penned += 1;
            } else {
                self.loose.push(motion.position);
            }
        }
    }

    fn check_for_end(&self) -> Option<FinalState> {
        let outcome = if self.loose.is_empty() {
            Outcome::Won
        } else if self.time() >= self.level.time_limit {
            Outcome::TimeUp
        } else {
            return None;
        };
        Some(FinalState {
            outcome,
            ticks: self.ticks,
            state_hash: self.state_hash(),
        })
    }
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
