//! The names of version 0.1.0 still work.

#![expect(deprecated, reason = "the deprecated names are what is tested")]

use horsepower_herd::{Animal, OpenLand, Serial};

use crate::simulation::{STEP_S, Simulation};

#[test]
fn the_old_names_do_what_the_new_ones_do() {
    let (mut old, mut new) = (Simulation::open(1, 100), Simulation::open(1, 100));
    let spawned = old.state();
    for _ in 0..10 {
        let agents: &mut [Animal] = &mut old.agents;
        old.herd
            .survey(&Serial, [(&*agents, &old.motions[..])], STEP_S);
        old.herd
            .advance_sparingly(agents, &mut old.motions, &OpenLand, &[], |_, _| 3);

        let agents = &mut new.agents[..];
        new.herd
            .rebuild_grid(&Serial, [(&*agents, &new.motions[..])], STEP_S);
        new.herd
            .advance_with_lod(agents, &mut new.motions, &OpenLand, &[], |_, _| 3);
    }
    assert!(old.state() != spawned);
    assert!(old.state() == new.state());
}
