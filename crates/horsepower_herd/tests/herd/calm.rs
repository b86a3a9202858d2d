//! A herd that nothing disturbs.

use std::collections::HashSet;

use glam::Vec2;
use horsepower_herd::{Breed, Gait, OpenLand, Territory};

use crate::simulation::{STEP_S, Simulation};

#[test]
fn bands_hold_together_and_seldom_overlap_for_ten_minutes() {
    let mut sim = Simulation::open(1, 600);
    for minute in 0..10 {
        let overlapping = sim.mean_over(60, Simulation::overlapping);
        let strays = sim.share(|agent, motion| sim.distance_m(motion, agent.leader()) > 25.0);
        assert!(
            overlapping < 0.015 && strays < 0.05,
            "minute {minute}: {overlapping} overlap, {strays} stray"
        );
    }
}

#[test]
fn foals_stay_by_their_mothers() {
    let mut sim = Simulation::open(2, 600);
    let foals = sim.share(|agent, motion| agent.is_foal() && motion.size < 0.75);
    let lost = sim.mean_over(120, |sim| {
        sim.share(|agent, motion| {
            agent.is_foal() && sim.distance_m(motion, agent.follows().unwrap()) > 6.0
        })
    });
    assert!(
        foals > 0.05 && lost < 0.06 * foals,
        "{foals} are foals, {lost} are lost"
    );
}

#[test]
fn some_always_run_while_others_rest_and_every_gait_is_seen() {
    let mut sim = Simulation::open(3, 600);
    let mut gaits = HashSet::new();
    for second in 0..180 {
        let running = sim.share(|_, motion| motion.gait >= Gait::Trot);
        let resting = sim.share(|_, motion| motion.gait < Gait::Walk);
        assert!(
            running > 0.03 && resting > 0.15,
            "at {second} s, {running} run and {resting} rest"
        );
        gaits.extend(sim.motions.iter().map(|motion| motion.gait));
        sim.run(1.0);
    }
    assert!(
        gaits.len() >= 6 && !gaits.contains(&Gait::Alert),
        "{gaits:?}"
    );
}

#[test]
fn a_new_herd_is_as_busy_as_an_old_one() {
    let mut sim = Simulation::open(4, 4000);
    let mean_speed = |sim: &Simulation| {
        sim.motions
            .iter()
            .map(|motion| motion.speed_mps)
            .sum::<f32>()
            / 4000.0
    };
    let at_birth = mean_speed(&sim);
    sim.run(40.0);
    let later = sim.mean_over(20, mean_speed);
    assert!(
        (0.7..1.3).contains(&(at_birth / later)),
        "{at_birth} against {later} m/s"
    );
}

#[test]
fn animals_move_as_animals_do() {
    let mut sim = Simulation::open(5, 400);
    let (steps, mut gait_changes, mut reversals) = (1800, 0, 0);
    let mut last_turns = vec![0.0; 400];
    for _ in 0..steps {
        let before = sim.motions.clone();
        sim.step();
        for ((before, after), last_turn) in before.iter().zip(&sim.motions).zip(&mut last_turns) {
            let sideways_mps = before.heading.perp_dot(after.position - before.position) / STEP_S;
            let acceleration_mps2 = (after.speed_mps - before.speed_mps) / STEP_S;
            let turn_rad_per_s = before.heading.angle_to(after.heading) / STEP_S;
            assert!(sideways_mps.abs() < 0.01, "it slides at {sideways_mps} m/s");
            assert!((-10.1..4.1).contains(&acceleration_mps2) && turn_rad_per_s.abs() < 2.05);
            assert!(
                after.speed_mps > 0.0 || turn_rad_per_s.abs() < 0.02,
                "it spins on the spot"
            );
            if after.gait >= Gait::Walk {
                assert!(
                    after.speed_mps < 1.9 * Breed::HORSE.speed_mps(after.gait),
                    "{after:?}"
                );
            }
            gait_changes += u32::from(before.gait != after.gait);
            reversals += u32::from(turn_rad_per_s * *last_turn < -0.01);
            *last_turn = turn_rad_per_s;
        }
    }
    let [gait_changes, reversals] =
        [gait_changes, reversals].map(|count| count as f32 / (400.0 * steps as f32 * STEP_S));
    assert!(
        gait_changes < 0.6 && reversals < 0.01,
        "each second: {gait_changes} gait changes, {reversals} jerks"
    );
}

#[test]
fn the_area_grows_with_the_count() {
    let fan = Territory::fan(Vec2::ZERO, Vec2::NEG_Y, 0.5);
    for count in [2_000, 20_000, 200_000] {
        let mut sim = Simulation::new(6, fan, count, OpenLand);
        sim.run(0.2);
        let reach_m = fan.reach_m(count);
        assert_eq!(
            sim.share(|_, motion| motion.position.length() > reach_m + 5.0),
            0.0
        );
        assert!(
            sim.share(|_, motion| motion.position.length() > 0.5 * reach_m) > 0.3,
            "{count}"
        );
    }
}
