//! `horsepower model`.

use std::process::ExitCode;

use anyhow::Result;
use bevy_horsepower::Creature;

use super::{Answer, prepare};
use crate::cli::ModelArgs;
use crate::steed::import;

pub fn run(args: ModelArgs) -> Result<ExitCode> {
    let obj = prepare(&args.obj)?;
    let answer = Answer::new(args.json.prepare()?, [&obj])?;
    let model = import(args.file.as_deref())?;
    if let Some(obj) = obj {
        let clip = args.clip.map(|clip| model.find_clip(&clip)).transpose()?;
        let mut text = Vec::new();
        model.write_obj(clip, args.at, args.kernel, &mut text)?;
        obj.write(text)?;
    }
    answer.give(Creature::new(&model, &args.overrides.overrides())?.report())?;
    Ok(ExitCode::SUCCESS)
}
