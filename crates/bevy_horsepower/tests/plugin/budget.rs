//! The controller, in a running app.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{CountLimits, CrowdPool, PoolSettings};

use crate::common::{herd, step};

/// Ground that makes steering wait. Waiting threads need no core, so they scale on any machine.
struct SlowGround(Arc<AtomicBool>);

impl Ground for SlowGround {
    fn height(&self, _: Vec2) -> f32 {
        0.0
    }

    fn clearance(&self, _: Vec2) -> Clearance {
        if self.0.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(1));
        }
        Clearance::OPEN
    }
}

#[test]
fn the_herd_answers_the_thread_count() {
    let mut app = herd(0, 1);
    let steering = Arc::new(AtomicBool::new(false));
    let set = |value| {
        let steering = Arc::clone(&steering);
        move || steering.store(value, Relaxed)
    };
    app.insert_resource(Terrain::new(SlowGround(Arc::clone(&steering))))
        .insert_resource(Headcount::frame_rate(30.0))
        .add_systems(
            Update,
            (
                set(true)
                    .after(CrowdSystems::Populate)
                    .before(CrowdSystems::Steer),
                set(false).after(CrowdSystems::Steer),
            ),
        );

    let mut run = |threads, least: Duration, settled: &dyn Fn(u32) -> bool| {
        app.world()
            .resource::<CrowdPool>()
            .apply(PoolSettings::with_threads(threads))
            .unwrap();
        let began = Instant::now();
        loop {
            app.update();
            let count = app.world().resource::<CrowdStats>().frame.count;
            if began.elapsed() > least && settled(count) {
                return count;
            }
            assert!(
                began.elapsed() < Duration::from_secs(90),
                "{threads} threads stay at {count}"
            );
        }
    };
    let with_one = run(1, Duration::from_secs(3), &|count| count > 50);
    let with_eight = run(8, Duration::ZERO, &|count| count > 3 * with_one);
    run(1, Duration::ZERO, &|count| count < with_eight / 2);
}

#[test]
fn each_count_limit_holds_until_it_is_lifted() {
    // No machine misses the first budget, or meets the second.
    let [ample, impossible] = [100.0, 1e-8]
        .map(|seconds| Headcount::crowd_time(Duration::from_secs_f64(seconds)).between(10, 500));
    let mut app = herd(0, 1);
    let mut count_with = |headcount, set: fn(&mut CountLimits)| {
        let mut limits = CountLimits::default();
        set(&mut limits);
        app.insert_resource(limits).insert_resource(headcount);
        step(&mut app, 3000);
        app.world().resource::<CrowdStats>().frame.count
    };
    assert_eq!(count_with(ample, |limits| limits.ceiling = Some(200)), 200);
    assert_eq!(count_with(ample, |limits| limits.is_paused = true), 200);
    assert_eq!(count_with(ample, |_| {}), 500);
    assert_eq!(
        count_with(impossible, |limits| limits.forbids_shrinking = true),
        500
    );
    assert_eq!(count_with(impossible, |_| {}), 10);
}
