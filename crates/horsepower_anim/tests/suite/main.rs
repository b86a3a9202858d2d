//! The crate's behaviour, on the built-in horse and on files that the tests build.

#![expect(clippy::disallowed_methods, reason = "no pinned test uses them")]

mod baking;
mod clip_files;
mod compat;
mod compressed;
mod compression;
mod expect;
mod file;
mod guesses;
mod import;
mod kernels;
mod lods;
mod materials;
mod modifiers;
mod mutation;
#[path = "../support/oracle.rs"]
mod oracle;
mod pinned;
#[path = "../support/posing.rs"]
mod posing;
mod refusals;
mod unskinned;

use std::sync::LazyLock;

use horsepower_anim::{BakedModel, Model, Overrides};
use proptest::test_runner::{Config, RngSeed};

static HORSE: LazyLock<BakedModel> = LazyLock::new(|| {
    BakedModel::new(&Model::open(file::HORSE).unwrap(), &Overrides::default()).unwrap()
});

/// The same cases on every run, unless `PROPTEST_RNG_SEED` asks for others.
fn seeded(cases: u32) -> Config {
    let default = Config::default();
    let is_free = default.rng_seed == RngSeed::Random;
    let rng_seed = if is_free {
        RngSeed::Fixed(1)
    } else {
        default.rng_seed
    };
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..default
    }
}
