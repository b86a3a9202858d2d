//! `horsepower model`.

use anyhow::Result;
use bevy_horsepower::BakedModel;

use super::args::ModelArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::config::import;

pub fn run(args: ModelArgs) -> Result<Status> {
    let (answer, [obj]) = Inputs::new()
        .with_model(args.file.as_deref())
        .prepare_outputs(&args.json, [("--obj", &args.obj)])?;
    let model = import(args.file.as_deref())?;
    if let Some(obj) = obj {
        let clip = args.clip.map(|clip| model.find_clip(&clip)).transpose()?;
        let mut text = Vec::new();
        model.write_obj(clip, args.at, args.kernel, &mut text)?;
        obj.write(text)?;
    }
    answer.write(BakedModel::new(&model, &args.overrides.overrides())?.report())?;
    Ok(SUCCESS)
}
