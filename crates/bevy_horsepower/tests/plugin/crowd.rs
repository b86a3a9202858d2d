//! Spawning, species and steering.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::{app, entities, herd, open_land, step};

/// Every ambient animal's `C`, by id.
fn column<C: Component + Clone>(app: &mut App) -> Vec<C> {
    let mut query = app.world_mut().query::<(&Animal, &C)>();
    let mut rows: Vec<_> = query
        .iter(app.world())
        .filter_map(|(animal, value)| Some((animal.id()?, value.clone())))
        .collect();
    rows.sort_by_key(|&(id, _)| id);
    assert!(
        rows.iter()
            .zip(0..)
            .all(|(&(id, _), expected)| id == expected),
        "the ids have a gap"
    );
    rows.into_iter().map(|(_, value)| value).collect()
}

#[test]
fn the_count_follows_the_headcount_and_goes_with_the_crowd() {
    let mut app = herd(0, 2);
    for count in [1, 40_000, 17, 0, 300] {
        app.insert_resource(Headcount::Fixed(count)).update();
        assert_eq!(column::<Animal>(&mut app).len(), count as usize);
    }
    app.world_mut().remove_resource::<Crowd>();
    app.update();
    assert_eq!(entities(&mut app), []);
}

#[test]
fn a_few_leavers_linger_to_shrink_away() {
    let mut app = herd(400, 1);
    app.world_mut().resource_mut::<CrowdSettings>().gradual = true;
    app.update();
    app.insert_resource(Headcount::Fixed(390)).update();
    assert_eq!(column::<Animal>(&mut app).len(), 400);
    step(&mut app, 30);
    assert_eq!(column::<Animal>(&mut app).len(), 390);
}

#[test]
fn an_animal_that_the_game_despawns_is_replaced() {
    let mut app = herd(50, 2);
    for hunted in entities(&mut app).into_iter().step_by(7) {
        app.world_mut().despawn(hunted);
    }
    app.update();
    assert_eq!(column::<Animal>(&mut app).len(), 50);
}

#[test]
fn the_games_own_components_and_threads_do_not_change_the_herd() {
    #[derive(Component)]
    struct Branded;
    let (mut plain, mut branded) = (herd(500, 1), herd(500, 4));
    for entity in entities(&mut branded).into_iter().step_by(3) {
        branded.world_mut().entity_mut(entity).insert(Branded);
    }
    let before = column::<Movement>(&mut plain);
    step(&mut plain, 60);
    step(&mut branded, 60);
    assert_ne!(column::<Movement>(&mut plain), before);
    assert_eq!(
        column::<Movement>(&mut plain),
        column::<Movement>(&mut branded)
    );
    assert_eq!(column::<Clips>(&mut plain), column::<Clips>(&mut branded));
}

#[test]
fn species_get_their_shares() {
    let (mut app, horse) = app(4000, 2);
    app.insert_resource(
        Crowd::new(horse.clone(), open_land())
            .with_species(horse.clone(), 0.0)
            .with_species(horse, 3.0),
    );
    app.update();
    let animals = column::<Animal>(&mut app);
    let [first, second, third] = [0, 1, 2].map(|species| {
        animals
            .iter()
            .filter(|animal| animal.species() == species)
            .count()
    });
    assert!(
        first.abs_diff(1000) < 150 && second == 0 && third.abs_diff(3000) < 150,
        "{first}, {second}, {third}"
    );
}

#[test]
fn with_its_own_behaviour_a_game_owns_movement_and_may_own_clips() {
    let (mut app, horse) = app(2, 1);
    app.insert_resource(Crowd::new(horse, open_land()).with_own_behaviour())
        .update();
    let [blended, driven] = entities(&mut app)[..] else {
        panic!("two were asked for")
    };
    let trotting = Movement(Motion {
        gait: Gait::Trot,
        speed_mps: 3.0,
        ..default()
    });
    let frozen = Clips(Playback {
        clips: [1, 2],
        phases: [0.1, 0.2],
        blend: 0.3,
    });
    app.world_mut().entity_mut(blended).insert(trotting);
    app.world_mut()
        .entity_mut(driven)
        .remove::<GaitBlend>()
        .insert(frozen);
    step(&mut app, 30);

    let trot = app
        .world()
        .resource::<Assets<CrowdModel>>()
        .iter()
        .next()
        .unwrap()
        .1
        .clip_for(Role::Trot);
    assert_eq!(app.world().get(blended), Some(&trotting));
    assert_eq!(app.world().get::<Clips>(blended).unwrap().clips[1], trot);
    assert_eq!(app.world().get(driven), Some(&frozen));
}

#[test]
fn animals_leave_a_fear_source_and_an_obstacle() {
    struct Pond;
    impl Ground for Pond {
        fn height(&self, _: Vec2) -> f32 {
            0.0
        }
        fn clearance(&self, at: Vec2) -> Clearance {
            Clearance::from_circle(at, Vec2::ZERO, 12.0)
        }
    }
    let near_origin = |change: fn(&mut World)| {
        let mut app = herd(600, 2);
        change(app.world_mut());
        step(&mut app, 600);
        column::<Movement>(&mut app)
            .iter()
            .filter(|movement| movement.position.length() < 11.0)
            .count()
    };
    assert!(near_origin(|_| {}) > 5);
    assert_eq!(
        near_origin(|world| world.insert_resource(Terrain::new(Pond))),
        0
    );
    assert_eq!(
        near_origin(|world| _ = world.spawn(FearSource {
            radius_m: 25.0,
            strength: 1.0
        })),
        0
    );
}

#[test]
fn unwatched_animals_may_think_less_but_still_move() {
    let (mut watched, mut unwatched) = (herd(300, 1), herd(300, 1));
    unwatched
        .world_mut()
        .resource_mut::<CrowdSettings>()
        .attention_m = Some(50.0);
    step(&mut watched, 30);
    step(&mut unwatched, 29);
    let before = column::<Movement>(&mut unwatched);
    unwatched.update();
    let after = column::<Movement>(&mut unwatched);
    assert_ne!(after, column::<Movement>(&mut watched));
    assert!(
        before
            .iter()
            .zip(&after)
            .all(|(before, after)| after.speed_mps < 1.0 || before.position != after.position)
    );
}

#[test]
fn a_crowd_waits_for_the_asset_server_and_its_settings() {
    let (mut app, _) = app(10, 1);
    let server = app.world().resource::<AssetServer>().clone();
    let pony = server
        .load_builder()
        .with_settings(|overrides: &mut Overrides| overrides.height_m = Some(1.0))
        .load("horse.glb");
    app.insert_resource(Crowd::new(pony.clone(), open_land()));
    while entities(&mut app).is_empty() {
        assert!(!server.load_state(&pony).is_failed());
        app.update();
    }
    assert!(
        (app.world()
            .resource::<Assets<CrowdModel>>()
            .get(&pony)
            .unwrap()
            .height_m()
            - 1.0)
            .abs()
            < 1e-3
    );
}

#[test]
fn the_loader_adds_clips_from_other_files() {
    let clips_with = |files: &'static [&'static str]| {
        let (mut app, _) = app(0, 1);
        let server = app.world().resource::<AssetServer>().clone();
        let model: Handle<CrowdModel> = server
            .load_builder()
            .with_settings(move |overrides: &mut Overrides| {
                overrides.clip_files = files.iter().map(Into::into).collect();
            })
            .load("horse.glb");
        while !server.is_loaded(&model) && !server.load_state(&model).is_failed() {
            app.update();
        }
        let models = app.world().resource::<Assets<CrowdModel>>();
        models.get(&model).map(|model| model.report().clips.len())
    };
    assert_eq!(clips_with(&[]), Some(7));
    assert_eq!(clips_with(&["missing.glb"]), None);
    assert_eq!(clips_with(&["horse.glb"]), Some(14));
}

#[test]
fn the_order_of_the_crowds_systems_is_not_left_to_chance() {
    let (mut app, horse) = app(1, 1);
    let strict = ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    };
    for schedule in [Update.intern(), Last.intern()] {
        app.edit_schedule(schedule, |schedule| {
            _ = schedule.set_build_settings(strict.clone())
        });
    }
    app.insert_resource(Crowd::new(horse, open_land())).update();
    assert_eq!(entities(&mut app).len(), 1);
}
