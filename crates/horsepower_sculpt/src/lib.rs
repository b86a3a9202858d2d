//! Generates Horsepower's horse: its shape, coat, skeleton and clips, as one glTF file.
//!
//! ```no_run
//! let glb = horsepower_sculpt::generate()?;
//! let horse = horsepower_sculpt::preview::Horse::read(&glb)?;
//! horsepower_sculpt::preview::gait_sheet(&horse)?.save("gaits.png")?;
//! # anyhow::Ok(())
//! ```

mod form;
mod glb;
mod math;
mod motion;
pub mod preview;
mod skeleton;
mod skin;

/// The bytes of `horse.glb`. They depend on nothing but this crate's source.
pub fn generate() -> anyhow::Result<Vec<u8>> {
    glb::encode(&skin::Skin::new(&form::Form::new()), &motion::clips())
}
