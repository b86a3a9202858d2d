//! On a machine with several NUMA nodes, brings each animal's memory to the thread that works on it.
//!
//! The main thread fills Bevy's tables, so they start on its node. The pool splits every loop over
//! a table alike, so a loop that touches the table afresh puts each part beside its thread.

use bevy::prelude::*;
use horsepower_pool::{Chunked, Stage};
use horsepower_topology::touch_first;

use crate::core::{AgentState, Animal, AnimalInfo, Clips, Coat, CrowdPool, Movement, column};

/// A page that lies across two jobs' parts stays where it is, so a part has many pages.
const PART_BYTES: usize = 128 << 10;

/// A pass faults and copies every page, so the split may drift by this share first.
const TOLERATED_DRIFT: f64 = 1.0 / 8.0;

/// What decides which thread gets a row, and where the row is.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Split {
    address: usize,
    rows: usize,
    threads: usize,
}

impl Split {
    fn is_near(self, other: Self) -> bool {
        (self.address, self.threads) == (other.address, other.threads)
            && self.rows.abs_diff(other.rows) as f64 <= TOLERATED_DRIFT * self.rows as f64
    }
}

/// How each table was split when it was last touched.
#[derive(Default)]
pub(super) struct Touched(Vec<Split>);

pub(super) fn has_several(pool: Res<CrowdPool>) -> bool {
    pool.topology().numa_nodes().len() > 1 && pool.threads() > 1
}

pub(super) fn touch_moved_tables(
    pool: Res<CrowdPool>,
    mut animals: Query<
        (
            Option<&mut AgentState>,
            &mut Movement,
            &mut Clips,
            &mut AnimalInfo,
            &mut Coat,
        ),
        With<Animal>,
    >,
    mut touched: Local<Touched>,
) -> Result {
    let before = std::mem::take(&mut touched.0);
    for (agents, movements, clips, infos, coats) in animals.contiguous_iter_mut()? {
        let movements = column(movements);
        let split = Split {
            address: movements.as_ptr().addr(),
            rows: movements.len(),
            threads: pool.threads(),
        };
        let kept = before.iter().find(|old| old.is_near(split));
        touched.0.push(*kept.unwrap_or(&split));
        if kept.is_none() {
            touch(&pool, agents.map(column).unwrap_or_default());
            touch(&pool, movements);
            touch(&pool, column(clips));
            touch(&pool, column(infos));
            touch(&pool, column(coats));
        }
    }
    Ok(())
}

static TOUCH: Stage = Stage::new("first touch");

fn touch<T: Send>(pool: &CrowdPool, column: &mut [T]) {
    let parts = Chunked::new(column, PART_BYTES / size_of::<T>());
    pool.for_each_mut(&TOUCH, parts, |_, part| touch_first(part));
}

#[cfg(test)]
mod tests {
    use horsepower_herd::Motion;
    use horsepower_pool::{Pool, Settings};
    use horsepower_topology::Topology;

    use super::*;

    #[test]
    fn a_table_is_touched_again_only_when_its_split_has_changed_much() {
        let mut world = World::new();
        let pool = Pool::new(Topology::uniform(2), Settings::with_threads(2)).unwrap();
        world.insert_resource(CrowdPool::from(pool));
        let at = |id: u32| {
            Movement(Motion {
                position: Vec2::splat(id as f32),
                ..default()
            })
        };
        let spawn = |world: &mut World, ids: std::ops::Range<u32>| {
            world
                .spawn_batch(ids.map(|id| (Animal::ambient(id, 0), at(id))))
                .collect::<Vec<_>>()
        };
        let touches = |world: &mut World| {
            let before = TOUCH.wall_time();
            world
                .run_system_cached::<(), _, _>(touch_moved_tables)
                .unwrap();
            TOUCH.wall_time() > before
        };

        let entities = spawn(&mut world, 0..20_000);
        assert_eq!([touches(&mut world), touches(&mut world)], [true, false]);
        for (gone, is_touched) in [(18_000..20_000, false), (16_000..18_000, true)] {
            entities[gone]
                .iter()
                .for_each(|&entity| _ = world.despawn(entity));
            assert_eq!(touches(&mut world), is_touched);
        }
        world
            .resource::<CrowdPool>()
            .apply(Settings::with_threads(3))
            .unwrap();
        assert!(touches(&mut world));

        let mut animals = world.query::<(&Animal, &Movement)>();
        assert!(
            animals
                .iter(&world)
                .all(|(animal, movement)| *movement == at(animal.id().unwrap()))
        );
    }
}
