//! Generates Horsepower's horse as one glTF file, with its mesh, coat, skeleton and clips.
//!
//! ```no_run
//! let glb = horsepower_sculpt::generate()?;
//! let horse = horsepower_sculpt::preview::Horse::read(&glb)?;
//! horsepower_sculpt::preview::gait_sheet(&horse)?.save("gaits.png")?;
//! # anyhow::Ok(())
//! ```

mod animation;
mod glb;
mod head_space;
mod math;
mod meshing;
pub mod preview;
mod sdf;
mod skeleton;

/// The bytes of `horse.glb`. They depend on nothing but this crate's source.
pub fn generate() -> anyhow::Result<Vec<u8>> {
    glb::encode(
        &meshing::SkinnedMesh::new(&sdf::HorseSdf::new()),
        &animation::clips(),
    )
}
