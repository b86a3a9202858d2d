//! A test fixture: a herd with its animals, and the measurements that tests take of it.

use glam::Vec2;
use horsepower_herd::{
    Agent, Breed, Clearance, Herd, Land, Motion, OpenLand, Serial, Territory, Threat,
};

pub const STEP_S: f32 = 1.0 / 30.0;

pub struct Simulation {
    pub herd: Herd,
    pub agents: Vec<Agent>,
    pub motions: Vec<Motion>,
    pub threats: Vec<Threat>,
    pub land: Box<dyn Land>,
}

impl Simulation {
    pub fn open(seed: u64, count: u32) -> Self {
        Self::new(seed, Territory::disc(Vec2::ZERO), count, OpenLand)
    }

    pub fn new(seed: u64, territory: Territory, count: u32, land: impl Land + 'static) -> Self {
        let herd = Herd::new(seed, territory, [(Breed::HORSE, 1.0)]);
        let (agents, motions) = (0..count).map(|id| herd.spawn(id, &land)).unzip();
        Self {
            herd,
            agents,
            motions,
            threats: Vec::new(),
            land: Box::new(land),
        }
    }

    pub fn step(&mut self) {
        let Self {
            herd,
            agents,
            motions,
            threats,
            land,
        } = self;
        herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], STEP_S);
        herd.advance(agents, motions, &**land, threats);
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP_S).round() as u32).for_each(|_| self.step());
    }

    /// Runs for `seconds`, and returns the mean of `measure`, sampled once a second.
    pub fn mean_over(&mut self, seconds: u32, mut measure: impl FnMut(&Self) -> f32) -> f32 {
        let samples = (0..seconds).map(|_| {
            self.run(1.0);
            measure(self)
        });
        samples.sum::<f32>() / seconds as f32
    }

    pub fn share(&self, test: impl Fn(&Agent, &Motion) -> bool) -> f32 {
        let pairs = self.agents.iter().zip(&self.motions);
        pairs.filter(|(agent, motion)| test(agent, motion)).count() as f32
            / self.agents.len() as f32
    }

    pub fn distance_m(&self, from: &Motion, to_id: u32) -> f32 {
        from.position
            .distance(self.motions[to_id as usize].position)
    }

    /// The share of animals whose trunk overlaps another's.
    pub fn overlapping(&self) -> f32 {
        self.share(|_, own| {
            self.motions
                .iter()
                .any(|other| !std::ptr::eq(own, other) && trunks_meet(own, other))
        })
    }

    pub fn state(&self) -> Vec<u32> {
        let agents = self.agents.iter().flat_map(Agent::state_words);
        agents
            .chain(self.motions.iter().flat_map(Motion::state_words))
            .collect()
    }
}

/// An adult's trunk is 1.7 m long and 0.5 m wide.
fn trunks_meet(a: &Motion, b: &Motion) -> bool {
    let spine = |motion: &Motion, along: f32| {
        motion.position + motion.heading * (0.6 * motion.size * along)
    };
    let from_b =
        |at| Clearance::from_segment(at, spine(b, -1.0), spine(b, 1.0), 0.25 * b.size).distance_m;
    a.position.distance_squared(b.position) < 4.0
        && [-1.0, -0.5, 0.0, 0.5, 1.0]
            .into_iter()
            .any(|along| from_b(spine(a, along)) < 0.25 * a.size)
}
