//! One step of the herd, on the pool.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_herd::Threat;
use horsepower_pool::Stage;
use smallvec::SmallVec;

use crate::animal::Mind;
use crate::cast::Herding;
use crate::pacing::Timings;
use crate::workers::{Staged, column};
use crate::{CrowdPool, CrowdSettings, FearSource, Movement, Terrain};

/// An animal that no camera watches thinks once in this many frames.
const UNWATCHED_INTERVAL: u32 = 4;

/// One entry for each table of animals. A game makes a table with each mix of its own components.
pub(crate) type Tables<T> = SmallVec<[T; 16]>;

pub(crate) fn steer(
    _main_thread: NonSendMarker,
    mut timings: ResMut<Timings>,
    mut herd: ResMut<Herding>,
    pool: Res<CrowdPool>,
    terrain: Res<Terrain>,
    time: Res<Time>,
    sources: Query<(&FearSource, &GlobalTransform)>,
    mut animals: Query<(&mut Mind, &mut Movement)>,
    mut threats: Local<Vec<Threat>>,
    settings: Res<CrowdSettings>,
    #[cfg(feature = "render")] views: Option<Res<crate::render::Views>>,
) -> Result {
    static GRID: Stage = Stage::new("grid");
    static HERD: Stage = Stage::new("herd");
    let _timer = timings.herd.time("steer");

    threats.clear();
    threats.extend(
        sources
            .iter()
            .filter_map(|(source, place)| source.threat(place.translation(), &terrain)),
    );

    let tables: Tables<_> = (animals.contiguous_iter()?)
        .map(|(minds, movements)| (Mind::peel_slice(minds), Movement::peel_slice(movements)))
        .collect();
    herd.survey(
        &Staged(&pool, &GRID),
        tables.iter().copied(),
        time.delta_secs(),
    );
    drop(tables);

    #[cfg(feature = "render")]
    let watched = |at, within_m| {
        views
            .as_ref()
            .is_some_and(|views| views.watch(at, within_m))
    };
    #[cfg(not(feature = "render"))]
    let watched = |_, _| false;
    let (herd, terrain, threats) = (&*herd, &*terrain, &threats[..]);
    for (minds, movements) in animals.contiguous_iter_mut()? {
        let table = (
            Mind::peel_slice_mut(column(minds)),
            Movement::peel_slice_mut(column(movements)),
        );
        pool.for_each_mut(&HERD, table, |_, (minds, motions)| {
            match settings.attention_m {
                None => herd.advance(minds, motions, terrain, threats),
                Some(attention_m) => {
                    herd.advance_sparingly(minds, motions, terrain, threats, |_, motion| {
                        if watched(motion.position, attention_m) {
                            1
                        } else {
                            UNWATCHED_INTERVAL
                        }
                    })
                }
            }
        });
    }
    Ok(())
}
