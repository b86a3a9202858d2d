//! How a run ends, and how its output leaves the app.
//!
//! After Cmd-Q on macOS the event loop never returns, and no further frame runs. Bevy does drop
//! every resource first, as it does at any other exit or a panic. So [`RunEnd`] always holds the run's
//! output so far, and reports it when it is dropped.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::{mem, thread};

use anyhow::{Error, Result, anyhow};
use bevy::prelude::{
    App, AppExit, First, Image, IntoScheduleConfigs, Last, MessageWriter, Res, ResMut, Resource,
    Update,
};
use bevy_horsepower::{CrowdPool, CrowdProfiler, CrowdSystems};
use horsepower_profile::Trace;
use horsepower_records::{FrameSample, Outcome, RunResult};

use super::failure::Failure;
use super::threads::use_single_threaded_executors;

/// A run's result, and the data for its other files.
pub struct RunOutput {
    pub result: RunResult,
    pub frames: Vec<FrameSample>,
    pub trace: Option<Trace>,
    pub screenshot: Option<Image>,
    /// What cut the run short. The rest is then what it had measured before that.
    pub failure: Option<Error>,
}

type Callback<T> = Box<dyn FnOnce(T) + Send + Sync>;

#[derive(Resource)]
pub struct RunEnd {
    /// What would be reported if the app were dropped now.
    output: Result<RunOutput>,
    has_ended: bool,
    failure: Failure,
    wants_screenshot: bool,
    /// With `--trace`, the profiler is kept here between frames.
    profiler: Option<CrowdProfiler>,
    pool: CrowdPool,
    at_exit: Vec<Callback<()>>,
    report: Option<Callback<Result<RunOutput>>>,
}

impl RunEnd {
    pub fn is_running(end: Res<Self>) -> bool {
        !end.has_ended && end.failure.cause().is_none()
    }

    /// Setting it ends the run with its result so far.
    pub fn failure(&self) -> Failure {
        self.failure.clone()
    }

    /// Sets what to report if the run is cut short.
    pub fn set_result_so_far(&mut self, result: RunResult, frames: Vec<FrameSample>) {
        if !self.has_ended {
            self.output = Ok(RunOutput {
                result,
                frames,
                trace: None,
                screenshot: None,
                failure: None,
            });
        }
    }

    /// Ends the run with this result, once any screenshot has been taken.
    pub fn finish(&mut self, result: RunResult, frames: Vec<FrameSample>) {
        // A hidden window may never draw the picture.
        self.wants_screenshot &= result.outcome != Outcome::Hidden;
        self.set_result_so_far(result, frames);
        self.has_ended = true;
    }

    /// Ends the run with no result. The first failure is the one that is reported.
    pub fn fail(&mut self, error: Error) {
        if self.output.is_ok() || !self.has_ended {
            self.output = Err(error);
        }
        (self.has_ended, self.wants_screenshot) = (true, false);
    }

    /// Runs `task` however the run ends, after all background work.
    pub fn at_exit(&mut self, task: impl FnOnce() + Send + Sync + 'static) {
        self.at_exit.push(Box::new(|()| task()));
    }

    pub fn require_screenshot(&mut self) {
        self.wants_screenshot = true;
    }

    pub fn is_waiting_for_screenshot(&self) -> bool {
        self.has_ended && self.wants_screenshot
    }

    pub fn set_screenshot(&mut self, image: Image) {
        self.wants_screenshot = false;
        if let Ok(output) = &mut self.output {
            output.screenshot = Some(image);
        }
    }
}

impl Drop for RunEnd {
    fn drop(&mut self) {
        self.pool.wait_for_background();
        self.at_exit.drain(..).for_each(|task| task(()));
        let mut output = mem::replace(&mut self.output, Err(no_result()));
        if let (Ok(output), Some(profiler)) = (&mut output, &mut self.profiler) {
            output.trace = profiler.finish_capture();
        }
        let crash = thread::panicking().then_some("Horsepower crashed");
        if let Some(cause) = self.failure.cause().or(crash) {
            let failure = anyhow!("{cause}");
            match &mut output {
                Ok(output) => output.failure = Some(failure),
                Err(error) => *error = failure,
            }
        }
        if let Some(report) = self.report.take() {
            report(output);
        }
    }
}

fn no_result() -> Error {
    anyhow!("the run ended before it had a result")
}

/// Runs the app, and calls `report` as it ends. Whatever must be written has to be written there,
/// because this function may never return.
pub fn run_app<T: Send + 'static>(
    mut app: App,
    report: impl FnOnce(Result<RunOutput>) -> T + Send + Sync + 'static,
) -> T {
    let (sender, receiver) = mpsc::channel();
    let report = move |output| _ = sender.send(report(output));
    app.world_mut().resource_mut::<RunEnd>().report = Some(Box::new(report));
    use_single_threaded_executors(app.world_mut());
    let failure = app.world().resource::<RunEnd>().failure();
    if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(move || app.run()))
        && failure.cause().is_none()
    {
        panic::resume_unwind(panic);
    }
    receiver.try_recv().expect("the runner drops the app")
}

pub(super) fn add_to(app: &mut App, captures_trace: bool) {
    let profiler = captures_trace.then(|| {
        let mut profiler = CrowdProfiler::default();
        profiler.start_capture();
        profiler
    });
    app.insert_resource(RunEnd {
        output: Err(no_result()),
        has_ended: false,
        failure: Failure::default(),
        wants_screenshot: false,
        profiler,
        pool: app.world().resource::<CrowdPool>().clone(),
        at_exit: Vec::new(),
        report: None,
    })
    .add_systems(Update, exit_when_ended);
    if captures_trace {
        app.init_resource::<CrowdProfiler>()
            .add_systems(First, swap_profiler)
            .add_systems(Last, swap_profiler.after(CrowdSystems::Measure));
    }
}

fn exit_when_ended(end: Res<RunEnd>, mut exit: MessageWriter<AppExit>) {
    if end.failure.cause().is_some() || end.has_ended && !end.wants_screenshot {
        exit.write(AppExit::Success);
    }
}

/// Lends the profiler to the world for a frame, and takes it back.
fn swap_profiler(mut end: ResMut<RunEnd>, mut in_world: ResMut<CrowdProfiler>) {
    if let Some(profiler) = &mut end.profiler {
        mem::swap(profiler, &mut in_world);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use bevy::prelude::MinimalPlugins;
    use bevy_horsepower::Handoff;
    use horsepower_records::Workload;

    use super::*;
    use crate::config::RunConfig;
    use crate::run::{ResultBuilder, add_crowd};

    #[test]
    fn everything_is_written_before_an_event_loop_that_never_returns_is_left() {
        let mut config = RunConfig::from_args("", Default::default());
        config.captures_trace = true;
        let mut app = App::new();
        add_crowd(app.add_plugins(MinimalPlugins), &config).unwrap();
        app.add_systems(Update, |mut end: ResMut<RunEnd>, builder: ResultBuilder| {
            let fixed = |setup| RunResult::fixed(setup, 7, &[]);
            let result = builder.build(
                Workload::Live(1),
                Default::default(),
                Default::default(),
                fixed,
            );
            end.set_result_so_far(result, Vec::new());
        });

        let written = Arc::new(Mutex::new(Vec::new()));
        let writer = |what: &'static str| {
            let written = Arc::clone(&written);
            move || written.lock().unwrap().push(what)
        };
        let world = app.world_mut();
        (world.resource::<Handoff>()).run("save", writer("best time"), |(), _| {});
        world.resource_mut::<RunEnd>().at_exit(writer("settings"));
        let write_result = writer("result");

        // What Bevy's runner does when macOS terminates the app.
        let seen = Arc::clone(&written);
        app.set_runner(move |mut app| {
            (0..3).for_each(|_| app.update());
            app.world_mut().clear_all();
            assert_eq!(*seen.lock().unwrap(), ["best time", "settings", "result"]);
            mem::forget(app);
            AppExit::Success
        });
        let output = run_app(app, move |output| {
            write_result();
            output.unwrap()
        });
        assert_eq!(output.result.horses, Some(7));
        assert!(output.trace.is_some());
    }
}
