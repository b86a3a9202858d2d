//! `horsepower model`.

use anyhow::Result;
use bevy_horsepower::BakedModel;

use super::args::ModelArgs;
use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::config::import;

pub fn run(args: ModelArgs) -> Result<Status> {
    let (answer, [obj, sheet]) = Inputs::new()
        .with_model(args.file.as_deref(), &args.overrides)
        .prepare_outputs(&args.json, [("--obj", &args.obj), ("--sheet", &args.sheet)])?;
    let model = import(args.file.as_deref(), &args.overrides.clips)?;
    if let Some(obj) = obj {
        let clip = args.clip.map(|clip| model.find_clip(&clip)).transpose()?;
        let mut text = Vec::new();
        model.write_obj(clip, args.at, args.kernel, &mut text)?;
        obj.write(text)?;
    }
    let baked = BakedModel::new(&model, &args.overrides.overrides())?;
    if let Some(sheet) = sheet {
        sheet.write(horsepower_sheet::draw(&baked).to_png())?;
    }
    answer.write(baked.report())?;
    Ok(SUCCESS)
}
