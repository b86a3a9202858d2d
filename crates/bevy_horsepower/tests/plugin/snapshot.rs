//! Saving and restoring a herd.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::prelude::*;

use crate::common::*;

fn populated(threads: usize) -> (App, Entity) {
    let (mut app, horse) = app(300, threads);
    let extras = (
        Destination::Place(vec2(40.0, 0.0)),
        Replacement::After(Duration::from_secs(3)),
    );
    let herd = app
        .world_mut()
        .spawn((Herd::new(horse, open_land()).with_seed(5), extras))
        .id();
    step(&mut app, 2);
    (app, herd)
}

#[test]
fn a_restored_herd_goes_on_bit_for_bit_in_another_app() {
    let (mut first, herd) = populated(1);
    step(&mut first, 100);
    for animal in members(&mut first, herd).into_iter().step_by(16) {
        first.world_mut().despawn(animal);
    }
    first.update();
    let json =
        serde_json::to_string(&HerdSnapshot::take(first.world_mut(), herd).unwrap()).unwrap();

    let (mut second, twin) = populated(3);
    insert(
        &mut second,
        twin,
        serde_json::from_str::<HerdSnapshot>(&json).unwrap(),
    );
    let [expected, restored] = [(&mut first, herd), (&mut second, twin)].map(|(app, herd)| {
        step(app, 200);
        HerdSnapshot::take(app.world_mut(), herd).unwrap()
    });
    assert!(restored == expected && entities(&mut second).len() == 300);
    assert_ne!(serde_json::to_string(&expected).unwrap(), json);
}

#[test]
fn a_released_snapshot_is_restored_whole() {
    let file = format!("{ASSETS}/../tests/released/0.1.1/herd-snapshot.json");
    let stored: HerdSnapshot = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let (mut app, herd) = populated(1);
    app.insert_resource(Headcount::Fixed(24));
    // With no time passed and no step taken, the herd is still as it was saved.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app.configure_sets(Update, CrowdSystems::Steer.run_if(|| false));
    insert(&mut app, herd, stored.clone());
    app.update();
    assert_eq!(HerdSnapshot::take(app.world_mut(), herd), Some(stored));
}

#[test]
fn a_snapshot_that_does_not_fit_changes_nothing() {
    let (mut app, herd) = populated(1);
    let good = serde_json::to_value(HerdSnapshot::take(app.world_mut(), herd)).unwrap();
    let before = members(&mut app, herd);
    for (field, value) in [
        ("/format", 2_u64),
        ("/seed", 6),
        ("/ids", u32::MAX.into()),
        ("/staying", 301),
        ("/clock_bits", u64::MAX),
        ("/animals/9/agent/0", 10),
        ("/animals/9/motion/5", 99),
        ("/animals/9/coat/0", 99),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(field).unwrap() = value.into();
        insert(
            &mut app,
            herd,
            serde_json::from_value::<HerdSnapshot>(bad).unwrap(),
        );
        app.update();
        assert_eq!(members(&mut app, herd), before, "{field}");
        assert!(app.world().get::<HerdSnapshot>(herd).is_none());
    }
}
