//! The buttons, in a demo whose GPU is simulated and whose clock runs fast.

use std::fs;
use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::{CrowdOverlayPlugin, CrowdPool, CrowdStats};
use horsepower_records::Workload;
use horsepower_topology::Topology;
use tempfile::TempDir;

use super::cpu_score::CpuScoreRun;
use super::*;
use crate::config::RunConfig;
use crate::demo::{live_result, pause, wide_view};
use crate::graphics::{self, Purpose};
use crate::scene::{self, Landscape};

struct Demo {
    app: App,
    data: DataDir,
    _home: TempDir,
}

impl Demo {
    fn open(flags: &str) -> Self {
        let flags = format!("--simulate-gpu discrete --size 320x180 --quality low {flags}");
        let mut config = RunConfig::from_args(&flags, default());
        config.topology = Topology::uniform(2);
        let home = TempDir::new().unwrap();
        let data = DataDir::at(home.path());
        let mut app = graphics::build_app(&config, Purpose::Watch).unwrap();
        app.add_plugins((
            scene::plugin,
            CrowdOverlayPlugin,
            wide_view::plugin,
            pause::plugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            250,
        )));
        live_result::add_to(&mut app, None).unwrap();
        add_to(&mut app, Some(data.clone()));
        let territory = app.world().resource::<Landscape>().territory();
        config.model.spawn_herd(app.world_mut(), territory, 1);
        app.finish();
        app.cleanup();
        let mut demo = Self {
            app,
            data,
            _home: home,
        };
        demo.run_until(|world| world.resource::<CrowdStats>().drawn.animals > 0);
        demo
    }

    fn run_until(&mut self, is_done: impl Fn(&World) -> bool) {
        let has_ended = (0..2000).any(|_| {
            self.app.update();
            is_done(self.app.world())
        });
        assert!(has_ended);
    }

    fn run_while<R: Resource>(&mut self) {
        self.run_until(|world| !world.contains_resource::<R>());
        self.app
            .world()
            .resource::<CrowdPool>()
            .wait_for_background();
        self.app.update();
    }

    fn tuning(&mut self) -> Mut<'_, CrowdTuning> {
        self.app.world_mut().resource_mut()
    }

    fn scoreboard(&self) -> &Scoreboard {
        self.app.world().resource()
    }

    fn cards(&self) -> Vec<(u32, u32)> {
        let files = fs::read_dir(self.data.user_folder()).into_iter().flatten();
        files
            .map(|file| image::image_dimensions(file.unwrap().path()).unwrap())
            .collect()
    }
}

#[test]
fn a_sweep_visits_each_thread_count_saves_a_card_and_gives_the_slider_back() {
    let mut demo = Demo::open("--threads 3");
    start(demo.app.world_mut(), Request::Sweep);
    demo.run_while::<LiveMeasurement>();
    let results = demo.scoreboard().sweep.as_ref().unwrap().results();
    assert!(results.iter().map(|result| result.setup.threads).eq([1, 2]));
    assert_eq!(demo.cards(), [(1200, 630)]);
    assert_eq!(demo.tuning().threads, Some(3));

    start(demo.app.world_mut(), Request::Sweep);
    demo.app.update();
    demo.tuning().threads = Some(4);
    demo.run_while::<LiveMeasurement>();
    assert_eq!(
        demo.scoreboard().report.as_ref().unwrap().headline,
        "No score"
    );
    assert_eq!(demo.tuning().threads, Some(4));

    start(demo.app.world_mut(), Request::Sweep);
    demo.app
        .world_mut()
        .resource_mut::<LiveMeasurement>()
        .cancel();
    demo.run_while::<LiveMeasurement>();
    assert_eq!((demo.tuning().threads, demo.cards().len()), (Some(4), 1));
}

#[test]
fn the_cpu_score_pauses_the_herd_and_ignores_the_overlays_settings() {
    const FLAGS: &str = "--horses 500 --target-fps 60 --label mine";
    let mut demo = Demo::open(FLAGS);
    start(demo.app.world_mut(), Request::Record);
    assert!(
        !demo.app.world().contains_resource::<LiveMeasurement>(),
        "a fixed count"
    );

    start(demo.app.world_mut(), Request::CpuScore);
    demo.app.world().resource::<CpuScoreRun>().progress.cancel();
    demo.run_while::<CpuScoreRun>();
    assert!(demo.scoreboard().report.is_none() && demo.cards().is_empty());

    let jobs_time = |demo: &Demo| demo.app.world().resource::<CrowdPool>().parallel_time();
    cpu_score::start(demo.app.world_mut(), Effort::Quick);
    demo.app.update();
    let before = jobs_time(&demo);
    (0..3).for_each(|_| demo.app.update());
    assert_eq!(jobs_time(&demo), before);
    demo.run_while::<CpuScoreRun>();
    assert!(jobs_time(&demo) > before);

    // A search has a time limit, within which a busy machine may give no score.
    for _ in 0..3 {
        if !demo.scoreboard().past.iter().any(|it| it.single.is_some()) {
            demo = Demo::open(FLAGS);
            cpu_score::start(demo.app.world_mut(), Effort::Quick);
            demo.run_while::<CpuScoreRun>();
        }
    }
    let [(_, recorded)] = &demo.data.latest(9).unwrap()[..] else {
        panic!("one score is recorded");
    };
    assert!(matches!(recorded.setup.workload, Workload::Cpu(_)));
    assert_eq!(
        (recorded.setup.target_fps, recorded.label.as_deref()),
        (30.0, Some("mine"))
    );
    assert!(recorded.single.is_some());
    assert_eq!(demo.scoreboard().past, std::slice::from_ref(recorded));
    assert_eq!(demo.cards(), [(1200, 630)]);
}
