//! Background work that continues on the main thread.

use bevy::ecs::schedule::Schedules;
use bevy::prelude::*;
use bevy_horsepower::{CrowdPool, Handoff, HopLog};

use crate::common::{herd, step};

#[test]
fn it_runs_no_system_until_it_is_used() {
    #[derive(Resource, Default)]
    struct Runs(u32);
    let mut app = herd(0, 1);
    for (label, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        if format!("{label:?}").ends_with("Drain") {
            schedule.add_systems(|mut runs: ResMut<Runs>| runs.0 += 1);
        }
    }
    step(app.init_resource::<Runs>(), 3);
    assert_eq!(app.world().resource::<Runs>().0, 0);

    (app.world().resource::<Handoff>()).run("first use", || (), |(), _| {});
    app.update();
    assert_eq!(app.world().resource::<Runs>().0, 5);
}

#[test]
fn a_continuation_gets_the_result_and_the_world_within_the_frame() {
    #[derive(Resource)]
    struct Answer(u32);
    let mut app = herd(0, 1);
    app.add_systems(Update, |handoff: Res<Handoff>, pool: Res<CrowdPool>| {
        handoff.run(
            "ask",
            || 42,
            |answer, world| world.insert_resource(Answer(answer)),
        );
        pool.wait_for_background();
    });
    app.update();
    assert_eq!(app.world().resource::<Answer>().0, 42);
    let hops: Vec<_> = app
        .world()
        .resource::<HopLog>()
        .iter()
        .map(|hop| (hop.name, hop.frames))
        .collect();
    assert_eq!(hops, [("ask", 0)]);
}
