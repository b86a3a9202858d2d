//! Measures the committed `assets/horse.glb`, and checks that it is what the generator writes.

mod clips;
mod mesh;

use horsepower_sculpt::preview::Horse;

const COMMITTED: &[u8] = include_bytes!("../../../../assets/horse.glb");

fn horse() -> Horse {
    Horse::read(COMMITTED).expect("the committed horse is readable")
}

#[test]
fn the_committed_file_is_what_the_generator_writes() {
    // Not `assert_eq`, which would print both files.
    assert!(
        horsepower_sculpt::generate().unwrap() == COMMITTED,
        "assets/horse.glb is stale: run `cargo run --release -p horsepower_sculpt`"
    );
}
