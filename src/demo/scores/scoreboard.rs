//! What the Scores panel shows, and the files behind it. They are written off the main thread.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bevy::prelude::*;
use bevy_horsepower::Handoff;
use horsepower_records::{DataDir, Error, RunResult, Sweep};
use horsepower_settings::format::{count, plural};

use crate::demo::notice::notify;
use crate::terminal::describe;

/// `horsepower scores` lists the older ones.
const PAST_SCORES: usize = 50;

#[derive(Resource)]
pub struct Scoreboard {
    data: Option<DataDir>,
    /// Newest first.
    pub past: Vec<RunResult>,
    /// The sweep that is running, or else the last.
    pub sweep: Option<Sweep>,
    /// How the last measurement ended.
    pub report: Option<Report>,
}

pub struct Report {
    pub headline: String,
    pub details: Vec<String>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn failure(why: impl Into<String>) -> Self {
        Self {
            headline: "No score".into(),
            details: Vec::new(),
            warnings: vec![why.into()],
        }
    }

    /// `name` is the kind of score.
    pub fn of_result(name: &str, result: &RunResult) -> Self {
        let Some((horses, [low, high])) = result.score().zip(result.interval) else {
            return Self::failure(result.caveat().unwrap_or("A simulated GPU gives no score."));
        };
        let threads = plural(result.setup.threads, "thread");
        let range = match [low, high].map(|horses| count(horses.into())) {
            _ if low == high => "Steady".into(),
            [low, high] => format!("Between {low} and {high}"),
        };
        let mut details = vec![format!("{range}, on {threads}. It is in the list below.")];
        if let Some(single) = &result.single {
            details.push(format!("One thread: {single}."));
            details.extend(
                single
                    .speedup
                    .map(|ratio| format!("All threads hold {ratio:.2} times as many.")),
            );
        }
        Self {
            headline: format!("{name}: {}", plural(horses as usize, "horse")),
            details,
            warnings: Vec::from_iter(result.caveat().map(String::from)),
        }
    }

    pub fn of_sweep(sweep: &Sweep) -> Self {
        let scored = sweep
            .results()
            .iter()
            .filter_map(|result| Some((result.score()?, result.setup.threads)));
        let Some((horses, threads)) = scored.max() else {
            return Self::failure("No thread count gave a score.");
        };
        Self {
            headline: format!(
                "Sweep: {} on {}",
                plural(horses as usize, "horse"),
                plural(threads, "thread")
            ),
            details: Vec::new(),
            warnings: sweep.notes(),
        }
    }
}

impl Scoreboard {
    pub fn new(data: Option<DataDir>) -> Self {
        Self {
            data,
            past: Vec::new(),
            sweep: None,
            report: None,
        }
    }

    /// Where cards and traces go.
    pub fn folder(&self) -> Option<&Path> {
        self.data.as_ref().map(DataDir::user_folder)
    }
}

pub fn load(world: &mut World) {
    let read = |data: &DataDir| Ok(data.latest(PAST_SCORES)?);
    in_background(world, "load scores", read, |latest, world| {
        let results = latest.into_iter().map(|(_, result)| result);
        world.resource_mut::<Scoreboard>().past.extend(results);
    });
}

/// Adds the result to the history, if it has a score.
pub fn record(world: &World, result: RunResult) {
    if result.score().is_some() {
        let write = |data: &DataDir| Ok(data.record(&result).map(|()| result)?);
        in_background(world, "record the score", write, |result, world| {
            let past = &mut world.resource_mut::<Scoreboard>().into_inner().past;
            past.insert(0, result);
            past.truncate(PAST_SCORES);
        });
    }
}

pub fn save_result_card(world: &World, result: RunResult) {
    let name = card_name(&result.setup.workload.to_string(), &result);
    save_card(world, name, move || horsepower_card::of_result(&result));
}

pub fn save_sweep_card(world: &World, sweep: Sweep) {
    if let Some(name) = sweep.results().last().map(|last| card_name("sweep", last)) {
        save_card(world, name, move || horsepower_card::of_sweep(&sweep));
    }
}

pub fn open_folder(world: &World) {
    let show = |data: &DataDir| {
        let folder = make_folder(data)?;
        open::that_detached(folder).with_context(|| format!("cannot open {}", folder.display()))
    };
    in_background(world, "open the folder", show, |(), _| {});
}

/// The time is in UTC.
fn card_name(kind: &str, result: &RunResult) -> String {
    let time = result.date.unwrap_or_default().strftime("%Y-%m-%d-%H%M%S");
    format!("horsepower-{kind}-{time}.png")
}

fn save_card(world: &World, name: String, draw: impl FnOnce() -> Vec<u8> + Send + 'static) {
    let write = |data: &DataDir| {
        let path = make_folder(data)?.join(name);
        fs::write(&path, draw()).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    };
    in_background(world, "save the card", write, |path: PathBuf, world| {
        notify(world, format!("Saved {}", path.display()));
    });
}

fn make_folder(data: &DataDir) -> Result<&Path> {
    let folder = data.user_folder();
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// The user is told of a failure as "Could not `task`".
fn in_background<T: Send + 'static>(
    world: &World,
    task: &'static str,
    work: impl FnOnce(&DataDir) -> Result<T> + Send + 'static,
    then: impl FnOnce(T, &mut World) + Send + 'static,
) {
    let data = world.resource::<Scoreboard>().data.clone();
    let work = move || work(&data.ok_or(Error::NoHome)?);
    world
        .resource::<Handoff>()
        .run(task, work, move |done, world| match done {
            Ok(value) => then(value, world),
            Err(error) => notify(world, format!("Could not {task}: {}", describe(error))),
        });
}
