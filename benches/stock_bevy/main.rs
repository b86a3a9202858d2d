//! The count at 30 fps against stock Bevy's, on our horse and on each model given.
//!
//! `cargo bench --features stock-bevy --bench stock_bevy [-- MODEL.glb…]`. The feature builds Bevy again.

mod stock;
#[path = "../support/mod.rs"]
mod support;

use std::env;
use std::path::{Path, PathBuf};

use self::support::{horsepower, result_of, row};

fn main() {
    let horse = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/horse.glb");
    let others = env::args_os()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .map(PathBuf::from);
    for model in [horse].into_iter().chain(others) {
        let ours = result_of(horsepower("bench --quick --skinning gpu --model").arg(&model));
        let stock = stock::count_at_30_fps(&model, ours.setup.threads);
        let horses = f64::from(ours.horses.unwrap_or_default());
        let measure = format!(
            "{}: {horses} against stock Bevy's {stock:.0}",
            ours.setup.model.name
        );
        row(&measure, format!("{:.0}x", horses / stock), "at least 50x");
    }
}
