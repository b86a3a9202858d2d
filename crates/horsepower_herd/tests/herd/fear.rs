//! Panic starts, spreads and dies out.

use glam::Vec2;
use horsepower_herd::{Gait, OpenLand, Territory, Threat};

use crate::simulation::Simulation;

fn threat(position: Vec2, radius_m: f32, strength: f32) -> Threat {
    Threat {
        position,
        radius_m,
        strength,
    }
}

#[test]
fn panic_spreads_as_a_wave_and_dies_out() {
    let mut sim = Simulation::open(1, 3000);
    let origin = sim.motions[0].position;
    let reach_m = |sim: &Simulation| {
        let afraid = sim
            .agents
            .iter()
            .zip(&sim.motions)
            .filter(|(agent, _)| agent.fear() > 0.1);
        afraid
            .map(|(_, motion)| motion.position.distance(origin))
            .fold(0.0, f32::max)
    };
    sim.threats.push(threat(origin, 12.0, 1.0));
    sim.run(0.3);
    let (at_first, first_afraid) = (reach_m(&sim), sim.share(|agent, _| agent.fear() > 0.1));
    sim.run(0.5);
    sim.threats.clear();
    sim.run(3.0);
    let (later, later_afraid) = (reach_m(&sim), sim.share(|agent, _| agent.fear() > 0.1));
    assert!(
        at_first < 22.0 && later > 35.0,
        "fear reaches {at_first} m, then {later} m"
    );
    assert!(
        later_afraid > 3.0 * first_afraid,
        "{first_afraid}, then {later_afraid}"
    );

    sim.run(25.0);
    assert_eq!(sim.share(|agent, _| agent.fear() > 0.0), 0.0);
    sim.run(60.0);
    assert!(sim.share(|agent, motion| sim.distance_m(motion, agent.leader()) > 25.0) < 0.05);
}

#[test]
fn a_strong_threat_clears_its_ground_and_a_mild_one_raises_heads() {
    let after = |strength| {
        let mut sim = Simulation::open(2, 1000);
        sim.threats.push(threat(Vec2::ZERO, 40.0, strength));
        sim.run(8.0);
        let near = sim.share(|_, motion| motion.position.length() < 20.0);
        (near, sim.share(|_, motion| motion.gait == Gait::Alert))
    };
    let ((near_mild, alert), (near_strong, _)) = (after(0.2), after(1.0));
    assert!(
        near_mild > 0.02 && alert > 0.02 && near_strong == 0.0,
        "{near_mild}, {alert}, {near_strong}"
    );
}

#[test]
fn a_stampede_into_a_corner_stays_inside_and_recovers() {
    let side_m = 120.0;
    let mut sim = Simulation::new(
        3,
        Territory::rect(Vec2::ZERO, Vec2::splat(side_m)),
        400,
        OpenLand,
    );
    sim.threats.push(threat(Vec2::ZERO, 4.0 * side_m, 1.0));
    let outside = sim.mean_over(40, |sim| {
        sim.share(|_, motion| {
            !(motion.position.min_element() >= 0.0 && motion.position.max_element() <= side_m)
        })
    });
    assert_eq!(outside, 0.0);
    assert!(sim.share(|_, motion| motion.position.element_sum() > side_m) > 0.9);

    sim.threats.clear();
    sim.run(150.0);
    let overlapping = sim.mean_over(10, Simulation::overlapping);
    assert!(overlapping < 0.02, "{overlapping} overlap");
}

#[test]
fn odd_threats_and_steps_leave_no_nan() {
    let mut sim = Simulation::open(4, 200);
    let odd = [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX, 10.0];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        let on_a_horse = sim.motions[7].position;
        sim.threats = vec![threat(on_a_horse, a, b), threat(Vec2::splat(a), b, 1.0)];
        sim.run(0.2);
        let Simulation {
            herd,
            agents,
            motions,
            threats,
            ..
        } = &mut sim;
        herd.rebuild_grid(&horsepower_herd::Serial, [(&agents[..], &motions[..])], a);
        herd.advance(agents, motions, &OpenLand, threats);
        let valid = sim.share(|agent, motion| {
            (0.0..=1.0).contains(&agent.fear())
                && motion.position.length() < 1e3
                && motion.heading.is_normalized()
        });
        assert_eq!(valid, 1.0, "after {a} and {b}");
    }
}
