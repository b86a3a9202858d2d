//! The built-in pose modifiers, as they are drawn.

use bevy::prelude::*;
use bevy_horsepower::Modifiers;
use bevy_horsepower::prelude::*;

use crate::one_animal::lone_horse;
use crate::picture::{differing_pixels, screenshot};

#[test]
#[ignore = "needs an adapter"]
fn a_large_horse_looks_at_a_threat_unless_that_is_off_or_it_carries_something() {
    let (mut app, camera, horse) = lone_horse();
    let world = app.world_mut();
    world.get_mut::<Movement>(horse).unwrap().size = 3.0;
    world.entity_mut(horse).remove::<GaitBlend>();
    world.resource_mut::<Time<Virtual>>().unpause();
    let threat = FearSource {
        radius_m: 10.0,
        strength: 1.0,
    };
    world.spawn((threat, Transform::from_xyz(0.0, 0.0, 12.0)));
    let plain = screenshot(&mut app, camera);
    let change_with = |app: &mut App, modifiers| {
        app.world_mut().resource_mut::<CrowdSettings>().modifiers = modifiers;
        differing_pixels(&plain, &screenshot(app, camera))
    };

    let looking = change_with(&mut app, Modifiers::ALL);
    assert!(looking > 100, "{looking}");
    let mut the_others = Modifiers::ALL;
    the_others.look_at_threats = false;
    assert!(change_with(&mut app, the_others) < looking / 10);
    app.world_mut().spawn(AttachedTo::joint(horse, "head"));
    assert_eq!(change_with(&mut app, Modifiers::ALL), 0);
}
