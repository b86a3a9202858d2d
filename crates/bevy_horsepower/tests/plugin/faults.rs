//! A game's mistakes get one warning each, and stop nothing else.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::tracing::field::Field;
use bevy::log::tracing::{Event, Level, Subscriber, subscriber};
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::{Layer, Registry};
use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

#[derive(Clone, Default)]
struct Warnings(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if *event.metadata().level() == Level::WARN {
            event.record(&mut |_: &Field, text: &dyn Debug| {
                self.0.lock().unwrap().push(format!("{text:?}"))
            });
        }
    }
}

/// The warnings of the app's `Update` systems.
fn warnings_during(app: &mut App, run: impl FnOnce(&mut App)) -> Vec<String> {
    app.edit_schedule(Update, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    let warnings = Warnings::default();
    subscriber::with_default(Registry::default().with(warnings.clone()), || run(app));
    warnings.0.lock().unwrap().clone()
}

#[test]
fn a_wrong_path_is_named_once_and_the_other_species_take_its_share() {
    let (mut app, horse) = app(100, 1);
    let missing: Handle<CrowdModel> = app.world().load_asset("unicorn.glb");
    app.insert_resource(Crowd::new(missing.clone(), open_land()).with_species(horse, 1.0));
    app.world_mut().spawn(Herd::new(missing, open_land()));
    let warnings = warnings_during(&mut app, |app| {
        while entities(app).is_empty() {
            app.update();
        }
        step(app, 10);
    });
    assert!(
        matches!(&warnings[..], [only] if only.contains("unicorn.glb")),
        "{warnings:?}"
    );
    let animals = entities(&mut app);
    assert_eq!(animals.len(), 100);
    assert!(
        animals
            .iter()
            .all(|&animal| app.world().get::<Animal>(animal).unwrap().species() == 1)
    );
}

#[test]
fn a_nan_position_is_named_once_and_mended_and_spreads_to_no_other() {
    let (mut app, herd) = herd_entity(40);
    let animals = members(&mut app, herd);
    let warnings = warnings_during(&mut app, |app| {
        for _ in 0..3 {
            app.world_mut()
                .get_mut::<Movement>(animals[0])
                .unwrap()
                .position
                .x = f32::NAN;
            app.update();
            assert!(
                animals[1..]
                    .iter()
                    .all(|&animal| motion(app, animal).is_finite())
            );
            app.update();
            assert!(motion(app, animals[0]).is_finite());
        }
    });
    let names_it = |text: &str| text.contains("NaN") && text.contains(&animals[0].to_string());
    assert!(
        matches!(&warnings[..], [only] if names_it(only)),
        "{warnings:?}"
    );
}

#[test]
fn inserting_copying_or_removing_the_animal_component_takes_an_entity_wholly_in_or_out() {
    let (mut app, horse) = app(10, 1);
    app.insert_resource(Crowd::new(horse, open_land())).update();
    let [taken, stripped, original, ..] = entities(&mut app)[..] else {
        unreachable!()
    };
    let world = app.world_mut();
    world.entity_mut(taken).insert(Animal::new(0));
    world.entity_mut(stripped).remove::<Animal>();
    let component = *world.get::<Animal>(original).unwrap();
    let copies = [
        world.spawn(component).id(),
        world.entity_mut(original).clone_and_spawn(),
    ];
    world.entity_mut(original).insert(component);
    app.update();

    let theirs = [taken, stripped, copies[0], copies[1]];
    let before = theirs.map(|entity| motion(&app, entity));
    step(&mut app, 300);
    assert_eq!(theirs.map(|entity| motion(&app, entity)), before);
    assert_eq!(app.world().get(original), Some(&component));
    assert_eq!(entities(&mut app).len(), 13);
    app.insert_resource(Headcount::Fixed(0)).update();
    assert!(app.world().get_entity(stripped).is_ok());
    let left = entities(&mut app);
    assert_eq!(left.len(), 3);
    assert!(
        left.iter()
            .all(|&animal| app.world().get(animal) == Some(&Animal::new(0)))
    );
}
