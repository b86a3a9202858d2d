//! [`Game`]: the state of one attempt at a level, and one tick of it.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Breed, Gait, Threat};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    feature_state::FeatureState,
    gate::{GateState, GateTimer},
    herder::Herder,
    input::Input,
    level::Level,
    marked_herd::{Conditions, MarkedHerd},
    recording::Recording,
    rider,
    snapshot::{CanineSnapshot, HorseSnapshot},
    stallion::{Stallion, StallionState},
    tick::{self, Backlog},
};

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
    herd: MarkedHerd,
    features: FeatureState,
    /// Kept between ticks, so that none allocates.
    herders: Vec<Herder>,
    ticks: u32,
    pub(crate) backlog: Backlog,
    final_state: Option<FinalState>,
    recording: Recording,
}

impl Game {
    /// The rate of the fixed time step: 60 ticks a second.
    pub const TICKS_PER_S: u32 = tick::TICKS_PER_S;

    /// A level at its start: the horses graze, and the rider faces the nearest band.
    pub fn new(level: Level) -> Self {
        let herd = MarkedHerd::new(&level);
        let features = FeatureState::new(&level, &herd);
        let longest = level.time_limit.min(Duration::from_secs(3600));
        Self {
            herders: Vec::with_capacity(1 + features.herders().count()),
            recording: Recording::new(
                &level,
                (longest.as_secs() as usize + 1) * Self::TICKS_PER_S as usize,
            ),
            level,
            herd,
            features,
            ticks: 0,
            backlog: Backlog::default(),
            final_state: None,
        }
    }

    /// The level being played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The marked horses, always in the same order, interpolated between the last two ticks.
    pub fn horses(&self) -> impl ExactSizeIterator<Item = HorseSnapshot> {
        let horses = self.herd.horses.iter().enumerate();
        horses.map(|(index, horse)| HorseSnapshot {
            motion: self.herd.interpolated(index, self.backlog.share_of_tick()),
            fear: horse.fear,
            penned: horse.penned.is_some(),
        })
    }

    /// The horse that the player rides, interpolated likewise.
    pub fn rider(&self) -> HorseSnapshot {
        HorseSnapshot {
            motion: (self.herd).interpolated(self.herd.horses.len(), self.backlog.share_of_tick()),
            fear: 0.0,
            penned: false,
        }
    }

    /// The dog, if the level has one.
    pub fn dog(&self) -> Option<CanineSnapshot> {
        self.features.dog.map(|dog| CanineSnapshot {
            motion: dog.runner.interpolated(self.backlog.share_of_tick()),
            is_busy: !dog.is_at_heel(),
        })
    }

    /// Where the dog is most needed: at a hunting wolf, or else at the loose horse that is furthest
    /// from both the pen and the rider.
    pub fn dog_target(&self) -> Option<Vec2> {
        let (gate, rider) = (self.level.gate.middle(), self.herd.rider().position);
        let wolf = self.features.wolves.iter().find(|wolf| wolf.is_hunting);
        let loose = self.herd.loose.iter().map(|horse| horse.position);
        wolf.map(|wolf| wolf.runner.motion.position)
            .or_else(|| loose.max_by_key(|at| (at.distance(gate) + at.distance(rider)).to_bits()))
    }

    /// The level's wolves, always in the same order.
    pub fn wolves(&self) -> impl ExactSizeIterator<Item = CanineSnapshot> {
        self.features.wolves.iter().map(|wolf| CanineSnapshot {
            motion: wolf.runner.interpolated(self.backlog.share_of_tick()),
            is_busy: wolf.is_hunting,
        })
    }

    /// The stallion's index among the [`horses`](Self::horses) and his state, while he is loose.
    pub fn stallion(&self) -> Option<(usize, StallionState)> {
        (self.features.stallion).map(|stallion| (Stallion::INDEX, stallion.state))
    }

    /// The state of the pen's gate.
    pub fn gate(&self) -> GateState {
        self.features.gate.map_or(GateState::Open, GateTimer::state)
    }

    /// On a level that is played at dusk, how far the light has failed, from 0 to 1.
    pub fn darkness(&self) -> Option<f32> {
        let dusk = self.level.features.dusk?;
        Some(self.time().div_duration_f32(dusk).min(1.0))
    }

    /// How far from the rider marked horses start to move away. It grows with the rider's speed.
    pub fn flight_zone_m(&self) -> f32 {
        Herder::rider(&self.rider().motion, self.darkness().unwrap_or(0.0)).zone_m
    }

    /// The rider as a threat to the ambient herd. Standing, it makes them alert; galloping, it
    /// makes them flee.
    pub fn threats(&self) -> [Threat; 1] {
        let rider = self.rider().motion;
        let speed_share = rider.speed_mps / Breed::HORSE.speed_mps(Gait::Gallop);
        [Threat {
            position: rider.position,
            radius_m: 1.5 * self.flight_zone_m(),
            strength: (0.3 + 0.7 * speed_share).min(1.0),
        }]
    }

    /// How many of the level's horses are in the pen.
    pub fn penned(&self) -> usize {
        self.herd.penned()
    }

    /// The ticks played. The count stops when the game ends.
    pub fn ticks(&self) -> u32 {
        self.final_state
            .map_or(self.ticks, |final_state| final_state.ticks)
    }

    /// The time played, which is a whole number of ticks. It stops when the game ends.
    pub fn time(&self) -> Duration {
        tick::duration_of(self.ticks())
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
        let words = (self.herd.state_words())
            .chain(self.features.state_words())
            .chain([self.ticks]);
        let mut hasher = Xxh3Default::new();
        words.for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.digest()
    }

    /// Records a tick's input, and runs the tick on it as it was recorded.
    pub(crate) fn play_tick(&mut self, input: Input, dog_order: Option<Vec2>) {
        let can_send = self.dog().is_some_and(|dog| !dog.is_busy);
        self.recording.push(input, dog_order.filter(|_| can_send));
        let recording = &self.recording;
        self.tick(
            recording.input_at(self.ticks),
            recording.dog_order_at(self.ticks),
        );
    }

    pub(crate) fn tick(&mut self, input: Input, dog_order: Option<Vec2>) {
        let (level, darkness) = (&self.level, self.darkness().unwrap_or(0.0));
        let rider = Herder::rider(self.herd.rider(), darkness);
        self.features.step(dog_order, &rider, &mut self.herd, level);
        self.herders.clear();
        self.herders.push(rider);
        self.herders.extend(self.features.herders());
        self.herd.step(Conditions {
            level,
            herders: &self.herders,
            stallion: self.features.stallion.as_ref(),
            darkness,
            is_gate_shut: self.features.gate.is_some_and(GateTimer::is_shut),
            ticks: self.ticks,
        });
        let (rider, loose) = self.herd.rider_mut();
        rider::ride_in_field(
            rider,
            input,
            loose.iter().map(|horse| horse.position),
            level,
        );

        let penned_before = self.penned();
        if self.final_state.is_none() {
            self.herd.pen_entrants(level);
        }
        self.herd.list_loose();
        if let Some(gate) = &mut self.features.gate {
            gate.tick(
                self.herd.penned() > penned_before,
                self.herd.blocks_gate(level),
            );
        }
        self.ticks = self.ticks.wrapping_add(1);
        self.final_state = self.final_state.or_else(|| self.check_for_end());
    }

    fn check_for_end(&self) -> Option<FinalState> {
        let outcome = if self.herd.loose.is_empty() {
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
