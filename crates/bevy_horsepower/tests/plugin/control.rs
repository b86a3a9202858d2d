//! Removing, holding and moving single animals.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

fn ids(app: &mut App, herd: Entity) -> Vec<u32> {
    let members = members(app, herd).into_iter();
    members
        .map(|animal| app.world().get::<Animal>(animal).unwrap().id().unwrap())
        .collect()
}

#[test]
fn the_game_chooses_whether_and_when_an_animal_is_replaced() {
    let (mut app, herd) = herd_entity(6);
    insert(&mut app, herd, Replacement::Never);
    let animals = members(&mut app, herd);
    insert(
        &mut app,
        animals[2],
        Replacement::After(Duration::from_secs(1)),
    );
    app.world_mut().despawn(animals[2]);
    app.world_mut().despawn(animals[4]);
    step(&mut app, 25);
    assert_eq!(ids(&mut app, herd), [0, 1, 3, 5]);
    step(&mut app, 10);
    assert_eq!(ids(&mut app, herd), [0, 1, 2, 3, 5]);
    for count in [1, 7] {
        app.insert_resource(Headcount::Fixed(count)).update();
    }
    assert_eq!(ids(&mut app, herd), [0, 1, 2, 3, 5, 6]);
    assert_eq!(app.world().resource::<CrowdStats>().animals, 6);
}

#[test]
fn a_band_that_has_lost_its_leader_stays_together_and_apart() {
    let (mut app, herd) = herd_entity(5);
    insert(&mut app, herd, Replacement::Never);
    let animals = members(&mut app, herd);
    app.world_mut().despawn(animals[0]);
    step(&mut app, 1800);
    for pair in animals[1..].windows(2) {
        let distance_m = motion(&app, pair[0])
            .position
            .distance(motion(&app, pair[1]).position);
        assert!((0.5..25.0).contains(&distance_m), "{distance_m}");
    }
}

#[test]
fn a_held_animal_outlasts_its_id_and_goes_when_it_is_let_go() {
    let (mut app, herd) = herd_entity(100);
    let animals = members(&mut app, herd);
    insert(&mut app, animals[70], Held);
    insert(&mut app, animals[80], Steered(Vec2::X));
    let bell = app
        .world_mut()
        .spawn(AttachedTo::joint(animals[90], "head"))
        .id();
    app.insert_resource(Headcount::Fixed(10));
    step(&mut app, 40);
    assert_eq!(
        members(&mut app, herd)[10..],
        [animals[70], animals[80], animals[90]]
    );

    app.insert_resource(Headcount::Fixed(75)).update();
    assert_eq!(members(&mut app, herd)[70], animals[70]);
    app.world_mut().despawn(bell);
    app.world_mut().entity_mut(animals[80]).remove::<Steered>();
    step(&mut app, 2);
    assert_eq!(entities(&mut app).len(), 75);
}

#[test]
fn a_steered_leader_leaves_its_band_behind_and_returns_to_it() {
    let (mut app, herd) = herd_entity(5);
    let [leader, follower, ..] = members(&mut app, herd)[..] else {
        unreachable!()
    };
    let gap_m = |app: &App| {
        motion(app, leader)
            .position
            .distance(motion(app, follower).position)
    };
    insert(&mut app, leader, Steered(vec2(10.5, 0.0)));
    step(&mut app, 450);
    assert!(motion(&app, leader).gait == Gait::Gallop && motion(&app, leader).heading.x > 0.99);
    assert!(gap_m(&app) > 80.0);
    app.world_mut().entity_mut(leader).remove::<Steered>();
    step(&mut app, 2400);
    assert!(gap_m(&app) < 15.0 && motion(&app, leader).position.length() < 70.0);
}

#[test]
fn an_animal_that_leaves_its_herd_keeps_its_model_and_outlives_the_herd() {
    let (mut app, herd) = herd_entity(20);
    let deer = members(&mut app, herd)[3];
    app.world_mut()
        .commands()
        .entity(deer)
        .queue(Animal::leave_herd);
    app.world_mut().flush();
    app.update();
    let before = motion(&app, deer);
    assert_eq!(
        (entities(&mut app).len(), members(&mut app, herd).len()),
        (21, 20)
    );
    app.world_mut().despawn(herd);
    step(&mut app, 30);
    assert_eq!(
        (entities(&mut app), motion(&app, deer)),
        (vec![deer], before)
    );
    assert!(ask(&mut app, move |animals| animals
        .herd_of(deer)
        .is_none()
        && animals.model(deer).is_some()));
}

#[test]
fn a_transform_follows_an_animal_and_no_other_animal_has_one() {
    let (mut app, herd) = herd_entity(20);
    app.insert_resource(Terrain::new(|at: Vec2| 0.1 * at.x));
    let animals = members(&mut app, herd);
    animals[1..]
        .iter()
        .for_each(|&animal| insert(&mut app, animal, SyncToTransform));
    step(&mut app, 30);
    assert!(app.world().get::<Transform>(animals[0]).is_none());
    for &animal in &animals[1..] {
        let (
            place,
            Motion {
                position, heading, ..
            },
        ) = (
            app.world().get::<GlobalTransform>(animal).unwrap(),
            motion(&app, animal),
        );
        assert_eq!(
            place.translation(),
            vec3(position.x, 0.1 * position.x, position.y)
        );
        assert!(place.forward().xz().abs_diff_eq(heading, 1e-3));
    }
}

#[test]
fn a_transform_drives_an_animal_from_where_it_stands_and_sets_its_gait() {
    let (mut app, herd) = herd_entity(20);
    let animal = members(&mut app, herd)[7];
    let start = motion(&app, animal);
    insert(&mut app, animal, SyncFromTransform);
    app.update();
    assert!(
        motion(&app, animal).position == start.position
            && motion(&app, animal)
                .heading
                .abs_diff_eq(start.heading, 1e-3)
    );

    // As a physics step would, it moves in every other frame.
    for frame in 1..=60 {
        let at = start.position + Vec2::X * 0.24 * (frame / 2) as f32;
        insert(
            &mut app,
            animal,
            Transform::from_xyz(at.x, 0.5, at.y).looking_to(Vec3::X, Vec3::Y),
        );
        app.update();
        assert!(frame < 30 || motion(&app, animal).gait == Gait::Trot);
    }
    assert!(motion(&app, animal).heading.abs_diff_eq(Vec2::X, 1e-4));
    assert_eq!(
        ask(&mut app, move |animals| animals.position(animal))
            .unwrap()
            .y,
        0.5
    );
}

#[test]
fn ambient_animals_go_round_the_games_own() {
    let (mut app, horse) = app(1, 1);
    app.insert_resource(Crowd::new(horse, open_land())).update();
    let runner = entities(&mut app)[0];
    let at = |x| {
        Movement(Motion {
            position: vec2(x, 0.1 * x / 15.0),
            heading: Vec2::X,
            ..default()
        })
    };
    insert(&mut app, runner, (at(0.0), Steered(vec2(3.0, 0.0))));
    let own = app.world_mut().spawn((Animal::new(0), at(15.0))).id();
    let gaps_m = (0..300).map(|_| {
        app.update();
        motion(&app, runner)
            .position
            .distance(motion(&app, own).position)
    });
    let least_m = gaps_m.fold(f32::MAX, f32::min);
    assert!(
        least_m > 0.7 && motion(&app, runner).position.x > 18.0,
        "{least_m}"
    );
}
