//! Other people's models, from the folder that `HORSEPOWER_CORPUS` names.

use std::collections::BTreeSet;
use std::path::Path;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{BakedModel, Model};

use crate::common::*;

#[derive(Resource, Default)]
struct Feet(BTreeSet<usize>);

#[test]
#[ignore = "needs the corpus"]
fn four_legs_lean_with_a_slope_and_two_do_not_and_each_foot_is_heard() {
    let corpus = std::env::var_os("HORSEPOWER_CORPUS").expect("HORSEPOWER_CORPUS is set");
    let models = [
        ("cesium_man.gltf", 2),
        ("Fox.glb", 4),
        ("Quaternius_Horse.glb", 4),
        ("Quaternius_Stag.glb", 4),
    ];
    let found = models.map(|(name, _)| {
        let model = Model::open(Path::new(&corpus).join("models").join(name)).unwrap();
        let (mut app, _) = app(0, 1);
        let model = app
            .world_mut()
            .add_asset(BakedModel::new(&model, &default()).unwrap());
        let walking = Movement(Motion {
            gait: Gait::Walk,
            speed_mps: 1.0,
            ..default()
        });
        let animal = app
            .world_mut()
            .spawn((AnimalModel(model), walking, Footfalls::default()))
            .id();
        let hear = |step: On<Footfall>, mut feet: ResMut<Feet>| _ = feet.0.insert(step.joint);
        app.init_resource::<Feet>().add_observer(hear);
        step(&mut app, 200);

        let [level, uphill] = [0.0, 0.4].map(|slope| {
            app.insert_resource(Terrain::new(move |at: Vec2| slope * at.y));
            ask(&mut app, move |animals| {
                animals.joint(animal, &animals.model(animal)?.joint_names()[1])
            })
            .unwrap()
        });
        (
            name,
            app.world().resource::<Feet>().0.len(),
            level.rotation.angle_between(uphill.rotation) > 0.3,
        )
    });
    assert_eq!(found, models.map(|(name, legs)| (name, legs, legs == 4)));
}
