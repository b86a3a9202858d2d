//! `horsepower topology`.

use std::fmt;
use std::process::ExitCode;

use anyhow::{Context, Result};
use horsepower_topology::{Measurements, Topology, measure};
use serde::Serialize;

use super::{Answer, prepare};
use crate::cli::TopologyArgs;

#[derive(Serialize)]
struct Machine {
    #[serde(flatten)]
    topology: Topology,
    #[serde(skip_serializing_if = "Option::is_none")]
    measurements: Option<Measurements>,
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.topology)?;
        self.measurements
            .iter()
            .try_for_each(|measurements| write!(f, "{measurements}"))
    }
}

pub fn run(args: TopologyArgs) -> Result<ExitCode> {
    let recording = prepare(&args.record)?;
    let answer = Answer::new(args.json.prepare()?, [&recording])?;
    let topology = match &args.from {
        Some(file) => Topology::read_recording(file)
            .with_context(|| format!("cannot use {}", file.display()))?,
        None => Topology::detect(),
    };
    if let Some(recording) = recording {
        recording.write(Topology::record().context("cannot record this machine")?)?;
    }
    let measurements = args
        .measure
        .then(measure)
        .transpose()
        .context("cannot measure this machine")?;
    answer.give(&Machine {
        topology,
        measurements,
    })?;
    Ok(ExitCode::SUCCESS)
}
