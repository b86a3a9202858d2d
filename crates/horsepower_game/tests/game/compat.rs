//! The names of version 0.1.0 still work.

#![expect(deprecated, reason = "the deprecated names are what is tested")]

use horsepower_game::{Figure, Game, Level};

#[test]
fn a_snapshot_can_be_taken_apart_under_its_old_name() {
    let Figure { fear, penned, .. } = Game::new(Level::ALL[0]).rider();
    assert_eq!((fear, penned), (0.0, false));
}

#[test]
fn the_old_list_of_levels_is_the_start_of_the_new_one() {
    let old: [Level; 5] = Level::ALL;
    assert!(Level::all().starts_with(&old));
}
