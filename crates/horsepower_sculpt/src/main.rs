//! Writes the horse and pictures of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use horsepower_sculpt::preview::{self, Horse};
use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

/// Generates Horsepower's horse.
#[derive(Parser)]
struct Options {
    /// Where to write the model
    #[arg(long, value_name = "FILE", default_value = "assets/horse.glb")]
    out: PathBuf,
    /// Where to draw eight phases of each gait, as a PNG
    #[arg(long, value_name = "FILE", default_value = "docs/images/gaits.png")]
    gaits: PathBuf,
    /// Also draw a portrait, and every clip from three sides, into this folder
    #[arg(long, value_name = "FOLDER")]
    sheets: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let glb = horsepower_sculpt::generate()?;
    write(&options.out, &glb)?;
    let horse = Horse::read(&glb)?;
    write_png(&options.gaits, &preview::gait_sheet(&horse)?)?;
    if let Some(folder) = &options.sheets {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        for (name, sheet) in preview::contact_sheets(&horse)? {
            write_png(&folder.join(name).with_extension("png"), &sheet)?;
        }
    }
    Ok(())
}

fn write_png(path: &Path, picture: &RgbImage) -> Result<()> {
    let mut png = Vec::new();
    picture.write_with_encoder(PngEncoder::new_with_quality(
        &mut png,
        CompressionType::Best,
        FilterType::Adaptive,
    ))?;
    write(path, &png)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("Wrote {} ({} KB)", path.display(), bytes.len() / 1000);
    Ok(())
}
