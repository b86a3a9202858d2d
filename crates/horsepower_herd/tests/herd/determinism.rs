//! A seed decides everything.

use std::ops::Range;

use glam::Vec2;
use horsepower_herd::{Executor, Threat};

use crate::field::{Field, STEP_S};

/// Deals the items out to threads, last first.
struct Backwards(usize);

impl Executor for Backwards {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        std::thread::scope(|scope| {
            for first in 0..self.0.min(count) {
                scope.spawn(move || {
                    (first..count)
                        .step_by(self.0)
                        .rev()
                        .for_each(|item| job(item..item + 1))
                });
            }
        });
    }
}

fn frightened(seed: u64) -> Field {
    let mut field = Field::open(seed, 5000);
    field.threats.push(Threat {
        position: Vec2::ZERO,
        radius_m: 30.0,
        strength: 1.0,
    });
    field
}

#[test]
fn threads_job_sizes_and_row_order_change_no_bit() {
    let (mut plain, mut shuffled) = (frightened(1), frightened(1));
    shuffled.animals.reverse();
    shuffled.motions.reverse();
    for step in 1..=90 {
        plain.step();
        let Field {
            herd,
            animals,
            motions,
            threats,
            land,
        } = &mut shuffled;
        let tables = animals
            .chunks(37 * step)
            .zip(motions.chunks(37 * step))
            .rev();
        herd.rebuild_grid(&Backwards(1 + step % 4), tables, STEP_S);
        for (animals, motions) in animals.chunks_mut(step).zip(motions.chunks_mut(step)).rev() {
            herd.advance(animals, motions, &**land, threats);
        }
    }
    shuffled.animals.reverse();
    shuffled.motions.reverse();
    assert!(plain.state() == shuffled.state());
}

#[test]
fn another_seed_is_another_herd() {
    assert!(frightened(1).state() != frightened(2).state());
}
