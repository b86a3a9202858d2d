//! Draws a result or a sweep as a picture to share: a PNG of 1200x630 pixels, made with no display.
//!
//! ```no_run
//! let result = horsepower_records::RunResult::read("result.json")?;
//! std::fs::write("card.png", horsepower_card::of_result(&result))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod drawing;
#[cfg(test)]
mod samples;

use horsepower_records::{RunResult, Sweep};

use self::content::Content;

/// The card of one result, as the bytes of a PNG file.
pub fn of_result(result: &RunResult) -> Vec<u8> {
    drawing::draw(&Content::of_result(result)).to_png()
}

/// The card of a sweep, with its best score and its curve, as the bytes of a PNG file.
pub fn of_sweep(sweep: &Sweep) -> Vec<u8> {
    drawing::draw(&Content::of_sweep(sweep)).to_png()
}
