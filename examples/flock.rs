//! A herd in the air. With a bird or a fish for its model, it is a flock or a shoal.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

fn main() {
    let mut app = shared::app("Flock", vec3(0.0, 9.0, 50.0));
    let model = shared::horse(app.world_mut(), 1.2);
    app.world_mut().spawn((
        Herd::new(model, shared::field(Vec2::ZERO, 60.0)),
        HerdSize::Count(120),
        Flight::between(3.0, 14.0),
    ));
    app.run();
}
