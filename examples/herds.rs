//! Two herds, each with its own species, area, size and obstacles.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

const POND: Vec2 = Vec2::new(18.0, 0.0);
const POND_RADIUS_M: f32 = 6.0;

fn main() {
    let mut app = shared::app("Herds", vec3(0.0, 22.0, 48.0));
    let world = app.world_mut();
    let (horse, pony) = (shared::horse(world, 2.1), shared::horse(world, 1.2));

    world.spawn((
        Herd::new(horse, shared::field(vec2(-18.0, 0.0), 30.0)),
        HerdSize::Count(30),
    ));
    // This one has all of the headcount: as many as the machine can afford, within these limits.
    world.insert_resource(Headcount::frame_rate(60.0).between(60, 150));
    world.spawn((
        Herd::new(pony, shared::field(POND, 30.0)),
        Obstacles::new(|at| Clearance::from_circle(at, POND, POND_RADIUS_M)),
    ));

    let water = shared::prop(
        world,
        Cylinder::new(POND_RADIUS_M, 0.05),
        Color::srgb(0.2, 0.4, 0.7),
    );
    world.spawn((water, Transform::from_xyz(POND.x, 0.0, POND.y)));
    app.run();
}
