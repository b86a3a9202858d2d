//! The herd in the valley, as the demo's wide view sees it.

use glam::{Vec2, Vec3, vec2};
use horsepower_herd::{Agent, Breed, Gait, Herd, Land, Motion, Serial, Wave};
use horsepower_valley::{APEX, Valley};

const STEP_S: f32 = 1.0 / 15.0;

struct Scene {
    valley: Valley,
    herd: Herd,
    agents: Vec<Agent>,
    motions: Vec<Motion>,
}

impl Scene {
    fn new(seed: u64, count: u32) -> Self {
        let valley = Valley::default();
        let herd = Herd::new(seed, valley.territory(), [(Breed::HORSE, 1.0)]);
        let (agents, motions) = (0..count).map(|id| herd.spawn(id, &valley)).unzip();
        Self {
            valley,
            herd,
            agents,
            motions,
        }
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP_S).round() as u32 {
            let table = (&self.agents[..], &self.motions[..]);
            self.herd.rebuild_grid(&Serial, [table], STEP_S);
            (self.herd).advance(&mut self.agents, &mut self.motions, &self.valley, &[]);
        }
    }

    /// The wide view is nearly level, is 16:9, and is 45 degrees high.
    fn is_in_view(&self, at: Vec2) -> bool {
        let point = |at: Vec2, up_m: f32| Vec3::new(at.x, self.valley.height(at) + up_m, at.y);
        let offset = point(at, 1.0) - point(APEX + vec2(0.0, 25.0), 8.0);
        let half_height_m = -offset.z * 22.5_f32.to_radians().tan();
        offset.y.abs() < half_height_m && offset.x.abs() < half_height_m * 16.0 / 9.0
    }

    fn share_in_view(&self, slowest: Gait) -> f32 {
        let seen = (self.motions.iter()).filter(|motion| self.is_in_view(motion.position));
        let (fast, all) = seen.fold((0.0, 0.0), |(fast, all), motion| {
            (fast + f32::from(motion.gait >= slowest), all + 1.0)
        });
        fast / all
    }
}

#[test]
fn a_third_of_the_herd_in_view_trots_or_runs_at_every_moment() {
    for (count, seeds, seconds) in [(400, 4, 180), (3000, 1, 240), (200_000, 1, 3)] {
        for seed in 1..=seeds {
            let mut scene = Scene::new(seed, count);
            for second in 0..seconds {
                let running = scene.share_in_view(Gait::Trot);
                assert!(
                    (1.0 / 3.0..0.9).contains(&running),
                    "{running} of {count} run at {second} s, with seed {seed}"
                );
                scene.run(1.0);
            }
        }
    }
}

#[test]
fn rivers_gallop_past_trees_and_rocks_and_never_enter_one() {
    let mut scene = Scene::new(1, 8000);
    for second in 0..90 {
        scene.run(1.0);
        let galloping = scene.share_in_view(Gait::Gallop);
        assert!(galloping > 0.3, "{galloping} gallop at {second} s");
        let is_clear = |motion: &Motion| scene.valley.clearance(motion.position).distance_m > 0.0;
        assert!(scene.motions.iter().all(is_clear), "at {second} s");
    }
}

#[test]
fn a_wave_of_fear_reaches_the_last_horse_in_order_and_the_herd_recovers() {
    const SPEED_MPS: f32 = 60.0;
    let mut scene = Scene::new(1, 4000);
    let mut has_fled = vec![false; 4000];
    let reach_m = scene.valley.territory().reach_m(4000);
    for step in 0..(reach_m / (SPEED_MPS * STEP_S)) as u32 + 10 {
        let front_m = SPEED_MPS * STEP_S * step as f32;
        let radii_m = [front_m - 0.6 * SPEED_MPS, front_m];
        scene.herd.set_waves([Wave::new(APEX, radii_m, 0.8)]);
        scene.run(STEP_S);
        for ((agent, motion), has_fled) in
            scene.agents.iter().zip(&scene.motions).zip(&mut has_fled)
        {
            *has_fled |= agent.fear() > 0.5;
            let leader = &scene.motions[agent.leader() as usize];
            let nearest_m = motion
                .position
                .distance(APEX)
                .min(leader.position.distance(APEX));
            assert!(agent.fear() < 0.1 || nearest_m < front_m + 40.0);
        }
    }
    assert!(has_fled.iter().all(|&has_fled| has_fled));

    scene.herd.set_waves([]);
    scene.run(60.0);
    assert!(scene.agents.iter().all(|agent| agent.fear() == 0.0));
    let [moving, galloping] = [Gait::Walk, Gait::Gallop].map(|gait| scene.share_in_view(gait));
    assert!(
        moving < 0.85 && galloping > 0.3,
        "{moving} move and {galloping} gallop"
    );
}
