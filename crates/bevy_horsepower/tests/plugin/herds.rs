//! Herds as entities.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

fn positions(app: &mut App, herd: Entity) -> Vec<Vec2> {
    members(app, herd)
        .into_iter()
        .map(|animal| motion(app, animal).position)
        .collect()
}

fn mean_distance(app: &mut App, herd: Entity, from: Vec2) -> f32 {
    let positions = positions(app, herd);
    positions.iter().map(|at| at.distance(from)).sum::<f32>() / positions.len() as f32
}

#[test]
fn each_has_its_own_model_area_size_and_obstacles_and_goes_with_its_entity() {
    let (mut app, horse) = app(401, 2);
    let world = app.world_mut();
    let pony = world.add_asset::<CrowdModel>(pony(1.0));
    let west = vec2(-200.0, 0.0);
    let pond = Obstacles::new(|at| Clearance::from_circle(at, Vec2::ZERO, 15.0));
    let herds = [
        world
            .spawn((
                Herd::new(horse.clone(), square(west, 40.0)),
                HerdSize::Count(30),
            ))
            .id(),
        world
            .spawn((
                Herd::new(pony, square(Vec2::ZERO, 80.0)),
                HerdSize::Share(3.0),
                pond,
            ))
            .id(),
        world.spawn(Herd::new(horse, square(Vec2::ZERO, 60.0))).id(),
    ];
    step(&mut app, 200);
    let [fixed, ponies, horses] = herds.map(|herd| positions(&mut app, herd));
    assert_eq!([fixed.len(), ponies.len(), horses.len()], [30, 301, 100]);
    assert_eq!(app.world().resource::<CrowdStats>().animals, 431);
    assert!(
        fixed
            .iter()
            .all(|at| (*at - west).abs().max_element() <= 20.0)
    );
    let in_pond = |positions: &[Vec2]| positions.iter().filter(|at| at.length() < 14.5).count();
    assert!(in_pond(&ponies) == 0 && in_pond(&horses) > 0);
    let first = members(&mut app, herds[1])[0];
    let facts = ask(&mut app, move |animals| {
        (
            animals.herd_of(first),
            animals.model(first).unwrap().height_m(),
        )
    });
    assert!(facts.0 == Some(herds[1]) && (facts.1 - 1.0).abs() < 1e-3);

    app.world_mut().despawn(herds[1]);
    app.update();
    assert_eq!(
        (entities(&mut app).len(), members(&mut app, herds[2]).len()),
        (431, 401)
    );
}

#[test]
fn another_herd_does_not_change_this_one() {
    let [alone, accompanied] = [0, 500].map(|others| {
        let (mut app, horse) = app(0, 3);
        let other = (
            Herd::new(horse.clone(), open_land()).with_seed(9),
            HerdSize::Count(others),
        );
        let other = app.world_mut().spawn(other).id();
        let herd = app.world_mut().spawn(Herd::new(horse, open_land())).id();
        // Growing in turn mixes their rows.
        for count in 1..=60 {
            app.insert_resource(Headcount::Fixed(5 * count));
            insert(&mut app, other, HerdSize::Count(others * (count % 7)));
            app.update();
        }
        positions(&mut app, herd)
    });
    assert_eq!(alone, accompanied);
}

#[test]
fn editing_a_herd_or_reloading_its_model_keeps_its_animals_and_a_new_crowd_does_not() {
    let (mut app, horse) = app(50, 1);
    let crowd = Crowd::new(horse.clone(), square(Vec2::ZERO, 40.0));
    app.insert_resource(crowd.clone()).update();
    let world = app.world_mut();
    let herd = world
        .query_filtered::<Entity, With<CrowdHerd>>()
        .single(world)
        .unwrap();
    let before = members(&mut app, herd);

    app.world_mut()
        .resource_mut::<Assets<CrowdModel>>()
        .insert(&horse, pony(1.5))
        .unwrap();
    let east = vec2(70.0, 0.0);
    app.world_mut()
        .get_mut::<Herd>(herd)
        .unwrap()
        .set_territory(square(east, 40.0));
    step(&mut app, 1200);
    assert_eq!(members(&mut app, herd), before);
    let first = before[0];
    assert!(
        (ask(&mut app, move |animals| animals
            .model(first)
            .unwrap()
            .height_m())
            - 1.5)
            .abs()
            < 1e-3
    );
    assert!(mean_distance(&mut app, herd, east) < 22.0);

    app.insert_resource(crowd).update();
    let after = members(&mut app, herd);
    assert!(after.len() == 50 && after.iter().all(|animal| !before.contains(animal)));
}

#[test]
fn a_herd_goes_to_a_place_follows_an_entity_and_goes_home() {
    let (mut app, herd) = herd_entity(40);
    let place = vec2(150.0, 0.0);
    insert(&mut app, herd, Destination::Place(place));
    step(&mut app, 1500);
    assert!(mean_distance(&mut app, herd, place) < 18.0);

    let shepherd = app.world_mut().spawn(Transform::default()).id();
    insert(&mut app, herd, Destination::Entity(shepherd));
    for frame in 0..1500 {
        let at = place + Vec2::Y * frame as f32 * 0.08;
        insert(&mut app, shepherd, Transform::from_xyz(at.x, 0.0, at.y));
        app.update();
    }
    assert!(mean_distance(&mut app, herd, place + Vec2::Y * 120.0) < 22.0);

    app.world_mut().despawn(shepherd);
    step(&mut app, 3000);
    assert!(mean_distance(&mut app, herd, Vec2::ZERO) < 45.0);
}

#[test]
fn a_flock_keeps_moving_between_its_heights_and_banks_into_its_turns() {
    let (mut app, herd) = herd_entity(80);
    insert(&mut app, herd, Flight::between(5.0, 20.0));
    step(&mut app, 600);
    let birds = members(&mut app, herd);
    let state = |app: &App, bird| {
        (
            motion(app, bird),
            *app.world().get::<Altitude>(bird).unwrap(),
        )
    };
    let before: Vec<_> = birds.iter().map(|&bird| state(&app, bird)).collect();
    step(&mut app, 2);
    let (mut flying, mut banked) = (0, 0);
    for (&bird, (was, old)) in birds.iter().zip(before) {
        let (now, altitude) = state(&app, bird);
        assert!((5.0..=20.0).contains(&altitude.height_m));
        assert!((altitude.height_m - old.height_m) * altitude.pitch_rad > -1e-4);
        flying += usize::from(now.speed_mps > 1.0);
        banked += usize::from(
            was.heading.perp_dot(now.heading) * altitude.bank_rad > 0.0
                && altitude.bank_rad.abs() > 0.05,
        );
    }
    assert!(
        flying > 72 && banked > 40,
        "{flying} fly, and {banked} bank"
    );

    app.world_mut().entity_mut(herd).remove::<Flight>();
    app.update();
    assert!(app.world().get::<Altitude>(birds[0]).is_none());
}
