//! The state of what a level adds to the plain rules: its gate, stallion, wolves and dog.

use glam::Vec2;

use crate::{
    dog::Dog,
    gate::GateTimer,
    herder::Herder,
    level::Level,
    marked_herd::MarkedHerd,
    stallion::{Stallion, StallionState},
    wolf::Wolf,
};

#[derive(Clone, Debug)]
pub(crate) struct FeatureState {
    pub(crate) gate: Option<GateTimer>,
    /// `None` once he is penned.
    pub(crate) stallion: Option<Stallion>,
    pub(crate) wolves: Vec<Wolf>,
    pub(crate) dog: Option<Dog>,
}

impl FeatureState {
    pub(crate) fn new(level: &Level, herd: &MarkedHerd) -> Self {
        let features = level.features;
        let dens = features.wolf_dens.iter().zip(0..);
        Self {
            gate: features.has_timed_gate.then(GateTimer::default),
            stallion: (features.has_stallion)
                .then(|| Stallion::new(herd.position(Stallion::INDEX))),
            wolves: dens.map(|(&den, rank)| Wolf::new(den, rank)).collect(),
            dog: features.has_dog.then(|| Dog::new(herd.rider())),
        }
    }

    /// Moves the dog and the wolves by one tick, and lets the stallion decide.
    pub(crate) fn step(
        &mut self,
        dog_order: Option<Vec2>,
        rider: &Herder,
        herd: &mut MarkedHerd,
        level: &Level,
    ) {
        if let Some(dog) = &mut self.dog {
            if let Some(target) = dog_order {
                dog.send(target, &herd.loose, &self.wolves);
            }
            dog.tick(herd.rider(), &herd.loose, &self.wolves, level);
        }
        let working = self.dog.filter(|dog| !dog.is_at_heel());
        let dog = working.map(|dog| dog.runner.motion.position);
        for wolf in &mut self.wolves {
            wolf.tick(&herd.loose, dog.into_iter().chain([rider.position]), level);
        }
        self.stallion
            .take_if(|_| herd.horses[Stallion::INDEX].penned.is_some());
        if let Some(stallion) = &mut self.stallion {
            let was_calm = stallion.state == StallionState::Calm;
            stallion.tick(herd.position(Stallion::INDEX), rider, dog, level);
            if was_calm && stallion.state != StallionState::Calm {
                herd.call_followers();
            }
        }
    }

    /// The dog and the wolves, always in the same order.
    pub(crate) fn herders(&self) -> impl Iterator<Item = Herder> {
        (self.dog.iter().map(Dog::herder)).chain(self.wolves.iter().map(Wolf::herder))
    }

    /// A level with no features has none.
    pub(crate) fn state_words(&self) -> impl Iterator<Item = u32> {
        let runners = (self.dog.iter().map(|dog| &dog.runner))
            .chain(self.wolves.iter().map(|wolf| &wolf.runner));
        (self.gate.iter().map(|gate| gate.0))
            .chain(self.stallion.iter().flat_map(Stallion::state_words))
            .chain(self.wolves.iter().map(|wolf| wolf.ticks_left))
            .chain(runners.flat_map(|runner| runner.motion.state_words()))
    }
}
