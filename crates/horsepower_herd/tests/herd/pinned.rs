//! The herd's state hashes. All but the rivers' are those of version 0.1.0.
//!
//! Scores are comparable only while the herd does the same work, so a change to one of these hashes
//! needs a new workload name. The herd uses only exactly rounded operations and the `libm` crate,
//! so the hashes are checked on every system.

use glam::{Vec2, vec2};
use horsepower_herd::{Breed, Herd, Serial, Territory, Threat};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    land::Park,
    simulation::{STEP_S, Simulation},
};

const THREAT: Threat = Threat {
    position: vec2(30.0, 10.0),
    radius_m: 25.0,
    strength: 1.0,
};

fn state_hash(sim: &Simulation) -> u64 {
    let bytes: Vec<u8> = (sim.state().into_iter().flat_map(u32::to_le_bytes)).collect();
    xxh3_64(&bytes)
}

/// The hashes at the start, during a panic, and after the recovery.
fn hashes_through_a_panic(territory: Territory) -> [u64; 3] {
    hashes_through_a_panic_at(territory, |_| THREAT.position)
}

fn hashes_through_a_panic_at(territory: Territory, place: fn(&Simulation) -> Vec2) -> [u64; 3] {
    let mut sim = Simulation::new(1, territory, 1200, Park);
    let spawned = state_hash(&sim);
    sim.run(2.0);
    let position = place(&sim);
    sim.threats.push(Threat { position, ..THREAT });
    sim.run(3.0);
    assert!(sim.share(|agent, _| agent.fear() > 0.5) > 0.0);
    let frightened = state_hash(&sim);
    sim.threats.clear();
    sim.run(25.0);
    [spawned, frightened, state_hash(&sim)]
}

#[test]
fn a_disc_among_obstacles_is_unchanged() {
    assert_eq!(
        hashes_through_a_panic(Territory::disc(Vec2::ZERO)),
        [
            0xf285_68c4_1607_8c0e,
            0x88d1_28dc_49db_2f5a,
            0x7b0d_e27d_0364_0650
        ]
    );
}

#[test]
fn a_fan_among_obstacles_is_unchanged() {
    let fan = Territory::fan(Vec2::ZERO, Vec2::X, 0.5);
    assert_eq!(
        hashes_through_a_panic(fan),
        [
            0x8a1c_2a8c_e45b_a9f6,
            0x8c67_2df0_85c4_0fe4,
            0xde1a_0541_9820_af83
        ]
    );
}

#[test]
fn a_fan_with_rivers_is_unchanged() {
    let fan = Territory::fan_with_rivers(vec2(-10.0, 0.0), Vec2::X, 0.6).growing_at_every_depth();
    assert_eq!(
        hashes_through_a_panic_at(fan, |sim| sim.motions[0].position),
        [
            0xbb73_0385_5919_947a,
            0xe1fc_2893_876f_659e,
            0x2c4c_7d2c_6e44_e240
        ]
    );
}

#[test]
fn a_walled_rectangle_among_obstacles_is_unchanged() {
    let rect = Territory::rect(vec2(-70.0, -60.0), vec2(90.0, 75.0));
    assert_eq!(
        hashes_through_a_panic(rect),
        [
            0x2e54_3f4a_86d1_3262,
            0xea1a_67b8_b9e6_e80d,
            0x82cf_d04b_b2c7_3705
        ]
    );
}

#[test]
fn mixed_breeds_with_lod_and_a_steered_animal_are_unchanged() {
    let territory = Territory::disc(Vec2::ZERO);
    let mut sim = Simulation::new(2, territory, 0, Park);
    let breeds = [(Breed::HORSE, 2.0), (Breed::from_height(0.9), 1.0)];
    sim.herd = Herd::new(2, territory, breeds);
    (sim.agents, sim.motions) = (0..800).map(|id| sim.herd.spawn(id, &Park)).unzip();
    for _ in 0..300 {
        let Simulation {
            herd,
            agents,
            motions,
            ..
        } = &mut sim;
        herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], STEP_S);
        herd.steer(&mut agents[0], &mut motions[0], &Park, vec2(4.0, 1.0));
        let interval = |row: usize, _: &_| 1 + row as u32 % 5;
        herd.advance_with_lod(
            &mut agents[1..],
            &mut motions[1..],
            &Park,
            &[THREAT],
            interval,
        );
    }
    assert_eq!(state_hash(&sim), 0xa535_a52c_ecef_30d7);
}
