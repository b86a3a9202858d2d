//! `horsepower topology`.

use std::fmt;

use anyhow::{Context, Result};
use horsepower_topology::{Measurements, Topology, measure};
use serde::Serialize;

use super::args::TopologyArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};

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

pub fn run(args: TopologyArgs) -> Result<Status> {
    let (answer, [recording]) = Inputs::new()
        .with("--from", args.from.as_deref())
        .prepare_outputs(&args.json, [("--record", &args.record)])?;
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
    answer.write(&Machine {
        topology,
        measurements,
    })?;
    Ok(SUCCESS)
}
