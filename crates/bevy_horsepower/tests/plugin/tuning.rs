//! The overlay's settings as a view of the crowd's own resources.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{CrowdPool, CrowdTuning, FarField, Kernel, PoolSettings, Skinning};

use crate::common::{herd, step};

fn tuned_herd() -> App {
    let mut app = herd(10, 1);
    app.init_resource::<CrowdTuning>().update();
    app
}

fn tuning(app: &mut App) -> Mut<'_, CrowdTuning> {
    app.world_mut().resource_mut()
}

#[test]
fn a_games_changes_show_and_outlast_the_users_edit_of_something_else() {
    let mut app = tuned_herd();
    let pool = app.world().resource::<CrowdPool>().clone();
    pool.apply(PoolSettings::with_threads(3)).unwrap();
    let mut settings = app.world_mut().resource_mut::<CrowdSettings>();
    (settings.kernel, settings.skinning) = (Kernel::REFERENCE, Skinning::Gpu);
    app.insert_resource(Headcount::Fixed(25)).update();

    let shown = tuning(&mut app);
    assert_eq!((shown.threads, shown.fixed_count), (Some(3), Some(25)));
    assert_eq!(
        (&*shown.kernel, shown.skinning),
        ("reference", Skinning::Gpu)
    );

    // Both change something in the same frame.
    tuning(&mut app).spikes = 0.25;
    app.world_mut().resource_mut::<CrowdSettings>().full_detail = true;
    app.update();
    let settings = app.world().resource::<CrowdSettings>();
    assert!(settings.full_detail && settings.kernel == Kernel::REFERENCE);
    assert_eq!((pool.threads(), pool.settings().spikes), (3, 0.25));
    assert_eq!(*app.world().resource::<Headcount>(), Headcount::Fixed(25));
    assert!(tuning(&mut app).full_detail);
}

#[test]
fn a_games_budget_comes_back_after_a_fixed_count_and_keeps_its_limits() {
    let mut app = tuned_herd();
    let budget = Headcount::crowd_time(Duration::from_millis(3)).between(5, 50);
    app.insert_resource(budget).update();
    let mut headcount_after = |edit: fn(&mut CrowdTuning)| {
        edit(&mut tuning(&mut app));
        app.update();
        *app.world().resource::<Headcount>()
    };
    assert_eq!(
        headcount_after(|user| user.fixed_count = Some(7)),
        Headcount::Fixed(7)
    );
    assert_eq!(headcount_after(|user| user.fixed_count = None), budget);
    assert_eq!(
        headcount_after(|user| user.target_fps = 90.0),
        Headcount::frame_rate(90.0).between(5, 50)
    );
}

#[test]
fn an_edit_that_the_pool_refuses_is_undone_and_auto_stays_auto() {
    let mut app = tuned_herd();
    tuning(&mut app).threads = None;
    app.update();
    tuning(&mut app).spikes = 7.0;
    app.update();
    let shown = tuning(&mut app);
    assert_eq!(
        (shown.spikes, shown.threads, &*shown.kernel),
        (0.0, None, "auto")
    );
}

#[test]
fn the_overlay_does_not_turn_on_a_games_far_field() {
    let mut app = tuned_herd();
    tuning(&mut app).spikes = 0.25;
    app.update();
    assert_eq!(tuning(&mut app).far_field, FarField::Gpu);
    assert_eq!(
        app.world().resource::<CrowdSettings>().far_field,
        FarField::Gpu
    );
}

#[test]
fn with_gallops_the_pool_grows_at_once_and_shrinks_after_the_herd() {
    let mut app = tuned_herd();
    let mut settings = app.world_mut().resource_mut::<CrowdSettings>();
    (settings.gradual, settings.gallops_in_and_off) = (true, true);
    app.insert_resource(Headcount::frame_rate(30.0).between(10, 100))
        .update();
    let pool = app.world().resource::<CrowdPool>().clone();
    tuning(&mut app).threads = Some(4);
    app.update();
    assert_eq!(pool.threads(), 4);

    tuning(&mut app).threads = Some(1);
    step(&mut app, 15);
    assert_eq!((pool.threads(), tuning(&mut app).threads), (4, Some(1)));
    step(&mut app, 10);
    assert_eq!((pool.threads(), tuning(&mut app).threads), (1, Some(1)));
}

#[test]
fn the_pose_modifiers_are_off_in_a_game_until_they_are_switched_on() {
    let mut app = tuned_herd();
    assert!(!tuning(&mut app).leg_ik);
    tuning(&mut app).spine_bend = true;
    app.update();
    let modifiers = app.world().resource::<CrowdSettings>().modifiers;
    assert!(modifiers.spine_bend && !modifiers.leg_ik && !modifiers.follow_through);
}
