//! Large animals gallop in and off when the count changes.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

fn step(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

/// The motions of the animals that have an id, or of those that have none.
fn motions(app: &mut App, has_id: bool) -> Vec<Motion> {
    let mut animals = app.world_mut().query::<(&Animal, &Movement)>();
    let animals = animals.iter(app.world());
    let wanted = animals.filter(|(animal, _)| animal.id().is_some() == has_id);
    wanted.map(|(_, movement)| **movement).collect()
}

#[test]
#[ignore = "needs an adapter"]
fn they_come_from_outside_the_picture_and_leave_nothing_behind() {
    let (mut app, camera) = super::field_app(UVec2::new(64, 36));
    let horse = app.world().load_asset("horse.glb");
    let view = Transform::from_xyz(0.0, 12.0, 45.0).looking_at(Vec3::ZERO, Vec3::Y);
    app.world_mut().entity_mut(camera).insert(view);
    app.world_mut()
        .resource_mut::<CrowdSettings>()
        .gallops_in_and_off = true;
    app.insert_resource(Crowd::new(horse, Territory::disc(Vec2::ZERO)));
    step(&mut app, 100);
    let is_galloping = |motion: &&Motion| motion.gait == Gait::Gallop;
    let is_seen = |app: &App, motion: &Motion| {
        let world = app.world();
        let (lens, place) = (world.get::<Camera>(camera), world.get(camera));
        let at = lens
            .unwrap()
            .world_to_ndc(place.unwrap(), motion.position.extend(0.0).xzy());
        at.is_some_and(|at| at.xy().abs().max_element() < 1.0)
    };

    app.insert_resource(Headcount::Fixed(300));
    step(&mut app, 2);
    let all = motions(&mut app, true);
    let arriving = all
        .iter()
        .filter(is_galloping)
        .filter(|motion| !is_seen(&app, motion));
    let arriving = arriving.count();
    let seen = |app: &mut App| {
        motions(app, true)
            .iter()
            .filter(|motion| is_seen(app, motion))
            .count()
    };
    let seen_at_first = seen(&mut app);
    step(&mut app, 240);
    let arrived = seen(&mut app) - seen_at_first;
    assert!(
        arriving > 30 && arrived > arriving / 2,
        "{arrived} of {arriving}"
    );

    app.insert_resource(Headcount::Fixed(14));
    step(&mut app, 90);
    assert_eq!(motions(&mut app, true).len(), 14);
    let leaving = motions(&mut app, false);
    let running = leaving
        .iter()
        .filter(|motion| motion.speed_mps > 4.0)
        .count();
    assert!(running > 10, "{running} of {}", leaving.len());
    step(&mut app, 550);
    assert_eq!(motions(&mut app, false).len(), 0);
}
