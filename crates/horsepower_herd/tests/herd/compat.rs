//! The names of version 0.1.0 still work.

#![expect(deprecated, reason = "the deprecated names are what is tested")]

use horsepower_herd::{Animal, OpenLand, Serial};

use crate::field::{Field, STEP_S};

#[test]
fn the_old_names_do_what_the_new_ones_do() {
    let (mut old, mut new) = (Field::open(1, 100), Field::open(1, 100));
    let spawned = old.state();
    for _ in 0..10 {
        let animals: &mut [Animal] = &mut old.animals;
        old.herd
            .survey(&Serial, [(&*animals, &old.motions[..])], STEP_S);
        old.herd
            .advance_sparingly(animals, &mut old.motions, &OpenLand, &[], |_, _| 3);

        let agents = &mut new.animals[..];
        new.herd
            .rebuild_grid(&Serial, [(&*agents, &new.motions[..])], STEP_S);
        new.herd
            .advance_with_lod(agents, &mut new.motions, &OpenLand, &[], |_, _| 3);
    }
    assert!(old.state() != spawned);
    assert!(old.state() == new.state());
}
