//! Draws a result or a sweep as a picture to share: a PNG of 1200x630 pixels. It needs no display
//! and no fonts from the system.
//!
//! ```no_run
//! use horsepower_anim::{BakedModel, Model, Overrides};
//! use horsepower_records::RunResult;
//!
//! let horse = BakedModel::new(&Model::open("horse.glb")?, &Overrides::default())?;
//! let result = RunResult::read("result.json")?;
//! std::fs::write("card.png", horsepower_card::of_result(&result, &horse))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod drawing;
#[cfg(test)]
mod samples;

use horsepower_anim::BakedModel;
use horsepower_records::{RunResult, Sweep};

use self::content::Content;

/// The card of one result, as the bytes of a PNG file. A herd of `animal` gallops across it.
pub fn of_result(result: &RunResult, animal: &BakedModel) -> Vec<u8> {
    drawing::draw(&Content::of_result(result), animal).to_png()
}

/// The card of a sweep, with its best score and its curve, as the bytes of a PNG file. A herd of
/// `animal` gallops across it.
pub fn of_sweep(sweep: &Sweep, animal: &BakedModel) -> Vec<u8> {
    drawing::draw(&Content::of_sweep(sweep), animal).to_png()
}
#[cfg(test)]
mod shots;
