//! Whether more cores visibly mean more horses: the drawn scene against its targets.
//!
//! `cargo bench --bench scene [-- PART…]`. The parts `pictures`, `software` and `scenery` need an
//! adapter.

mod pictures;
mod projection;
mod scenery;
mod simulated;
mod software;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/turns.rs"]
mod turns;

/// The scene score, at the size that the targets are stated for.
const SCENE: &str = "bench --scene --offscreen --size 1920x1080";

fn main() {
    let parts: [(&str, fn()); 5] = [
        ("pictures", pictures::measure),
        ("simulated", simulated::measure),
        ("projection", projection::measure),
        ("software", software::measure),
        ("scenery", scenery::measure),
    ];
    let args = std::env::args().skip(1);
    let wanted: Vec<_> = args.filter(|arg| arg != "--bench").collect();
    for (name, measure) in parts {
        if wanted.is_empty() || wanted.iter().any(|part| part == name) {
            println!("\n{name}");
            measure();
        }
    }
}
