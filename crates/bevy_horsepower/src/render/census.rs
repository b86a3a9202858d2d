//! Culls the animals, chooses their levels of detail, and sorts them into bins that are drawn alike.
//!
//! It is a counting sort in two passes on the pool. Only the sum over the bins is serial.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use horsepower_anim::Bounds;
use horsepower_pool::{PerThread, Stage};

use super::footing::Footing;
use super::views::Views;
use crate::cast::{Cast, Species};
use crate::pacing::Timings;
use crate::roster::{FADE, Roster};
use crate::workers::column;
use crate::{Animal, CrowdPool, CrowdSettings, Movement, Terrain};

/// Below the first, finer meshes would look no different. Past the second, nothing has a shape.
const TOLERANCES_PX: (f32, f32) = (0.4, 40.0);

/// The triangles may miss their budget by this factor before the tolerance moves.
const BUDGET_SLACK: f32 = 1.15;

/// A low sun throws a shadow this many heights, so an animal out of view may cast one into it.
const SHADOW_LENGTH: f32 = 3.0;

/// Animals of one species at one level of detail, either all in the shadow maps or none.
pub(super) struct Bin {
    pub species: usize,
    pub level: usize,
    pub casts_shadows: bool,
    /// Each bin's animals cost the same, so each has a stage of its own.
    pub stage: Stage,
    first: u32,
    count: AtomicU32,
}

/// What the first pass needs of a species.
struct Outline {
    first_bin: usize,
    errors_m: Vec<f32>,
    height_m: f32,
    radius_m: f32,
}

#[derive(Resource)]
pub(super) struct Census {
    bins: Vec<Bin>,
    outlines: Vec<Outline>,
    /// The seen animals, bin after bin. A row counts through all tables, in the order of a query.
    rows: Vec<AtomicU32>,
    /// The error that a level of detail may show. The triangle budget steers it.
    tolerance_px: f32,
    tallies: PerThread<Vec<u32>>,
}

impl Default for Census {
    fn default() -> Self {
        Self {
            bins: default(),
            outlines: default(),
            rows: default(),
            tolerance_px: 2.0,
            tallies: default(),
        }
    }
}

impl Census {
    /// The bins that hold any animals, finest first within a species, each with its rows.
    pub fn bins(&self) -> impl Iterator<Item = (&Bin, &[AtomicU32])> + Clone {
        (self.bins.iter())
            .map(|bin| {
                (
                    bin,
                    &self.rows[bin.first as usize..][..bin.count.load(Relaxed) as usize],
                )
            })
            .filter(|(_, rows)| !rows.is_empty())
    }

    fn lay_out(&mut self, cast: &Cast) {
        self.bins.clear();
        self.outlines.clear();
        for (species, Species { model, .. }) in cast.species.iter().enumerate() {
            let Bounds { min, max } = model.bounds();
            self.outlines.push(Outline {
                first_bin: self.bins.len(),
                errors_m: model.levels().iter().map(|level| level.error_m()).collect(),
                height_m: model.height_m(),
                radius_m: (min.abs().max(max.abs()) - Vec3::Y * 0.5 * model.height_m()).length(),
            });
            for level in 0..model.levels().len() {
                self.bins.extend([true, false].map(|casts_shadows| Bin {
                    species,
                    level,
                    casts_shadows,
                    stage: Stage::new("skin"),
                    first: 0,
                    count: default(),
                }));
            }
        }
    }

    /// Gives each seen animal of one job its rank, with one atomic addition a bin.
    fn rank(&self, footings: &mut [Footing]) {
        self.tallies.with(|tally| {
            tally.clear();
            tally.resize(self.bins.len(), 0);
            for bin in footings.iter().filter_map(|footing| footing.bin) {
                tally[usize::from(bin)] += 1;
            }
            for (next, bin) in tally
                .iter_mut()
                .zip(&self.bins)
                .filter(|(count, _)| **count > 0)
            {
                *next = bin.count.fetch_add(*next, Relaxed);
            }
            for footing in footings {
                if let Some(bin) = footing.bin {
                    footing.rank = tally[usize::from(bin)];
                    tally[usize::from(bin)] += 1;
                }
            }
        });
    }

    fn make_room(&mut self) {
        let mut seen = 0;
        for bin in &mut self.bins {
            bin.first = seen;
            seen += *bin.count.get_mut();
        }
        if self.rows.len() < seen as usize {
            self.rows.resize_with(seen as usize, default);
        }
    }

    /// The coarsest level is outside the budget, or a large herd would leave its near animals none.
    fn steer_tolerance(&mut self, cast: &Cast, triangle_budget: u32) {
        let spent = self.bins().map(|(bin, rows)| {
            let levels = cast.species[bin.species].model.levels();
            let extra =
                levels[bin.level].indices().len() - levels[levels.len() - 1].indices().len();
            (extra / 3 * rows.len()) as f32
        });
        let excess = (spent.sum::<f32>() + 1.0) / (triangle_budget as f32 + 1.0);
        if !(BUDGET_SLACK.recip()..BUDGET_SLACK).contains(&excess) {
            // Triangles go roughly with the inverse square of the tolerance; this closes half the gap.
            let factor = excess.powf(0.25).clamp(0.8, 2.0);
            self.tolerance_px =
                (self.tolerance_px * factor).clamp(TOLERANCES_PX.0, TOLERANCES_PX.1);
        }
    }
}

/// What the first pass looks at.
struct Inspector<'a> {
    census: &'a Census,
    views: &'a Views,
    terrain: &'a Terrain,
    shadow_distance_m: f32,
}

impl Inspector<'_> {
    fn bin_for(&self, animal: &Animal, movement: &Movement, footing: &mut Footing) -> Option<u16> {
        let outline = self.census.outlines.get(usize::from(animal.species()))?;
        let at = movement.position;
        footing.follow_ground(at, self.views.ground_distance_m(at), self.terrain);
        let centre = footing.point(at) + Vec3::Y * 0.5 * outline.height_m * movement.size;
        let casts_shadows = |distance_m| distance_m < self.shadow_distance_m;
        let sight = self.views.sight(centre, |distance_m| {
            let shadow_m = if casts_shadows(distance_m) {
                SHADOW_LENGTH
            } else {
                1.0
            } * outline.height_m;
            (outline.radius_m + shadow_m) * movement.size
        })?;
        let tolerance_m = self.census.tolerance_px / (sight.pixels_per_m * movement.size);
        let level = footing.choose_level(&outline.errors_m, tolerance_m);
        Some((outline.first_bin + 2 * level + usize::from(!casts_shadows(sight.distance_m))) as u16)
    }
}

pub(super) fn take_census(
    _main_thread: NonSendMarker,
    mut timings: ResMut<Timings>,
    mut census: ResMut<Census>,
    mut animals: Query<(&Animal, &Movement, &mut Footing), super::fill::Drawable>,
    pool: Res<CrowdPool>,
    cast: Res<Cast>,
    roster: Res<Roster>,
    views: Res<Views>,
    terrain: Res<Terrain>,
    settings: Res<CrowdSettings>,
    time: Res<Time<Real>>,
) -> Result {
    static CULL: Stage = Stage::new("cull");
    static SORT: Stage = Stage::new("sort");
    let _timer = timings.animate.time("census");
    if cast.is_changed() {
        census.lay_out(&cast);
    }
    for bin in &mut census.bins {
        *bin.count.get_mut() = 0;
    }

    let fade = if settings.gradual {
        time.delta().div_duration_f32(FADE)
    } else {
        1.0
    };
    let (staying, ground_moved) = (roster.staying(), terrain.is_changed());
    let inspector = Inspector {
        census: &census,
        views: &views,
        terrain: &terrain,
        shadow_distance_m: settings.shadow_distance_m,
    };
    for (animals, movements, footings) in animals.contiguous_iter_mut()? {
        pool.for_each_mut(
            &CULL,
            (animals, movements, column(footings)),
            |_, (animals, movements, footings)| {
                for ((animal, movement), footing) in
                    animals.iter().zip(movements).zip(&mut *footings)
                {
                    if ground_moved {
                        footing.forget_ground();
                    }
                    footing.fade(
                        animal
                            .id()
                            .map_or(1.0, |id| if id < staying { fade } else { -fade }),
                    );
                    footing.bin = inspector.bin_for(animal, movement, footing);
                }
                inspector.census.rank(footings);
            },
        );
    }

    census.make_room();
    let Census { bins, rows, .. } = &*census;
    let mut table_start = 0;
    for (_, _, footings) in animals.contiguous_iter()? {
        pool.for_each_mut(&SORT, footings, |first, footings| {
            for (footing, row) in footings.iter().zip(table_start + first..) {
                if let Some(bin) = footing.bin {
                    rows[(bins[usize::from(bin)].first + footing.rank) as usize]
                        .store(row as u32, Relaxed);
                }
            }
        });
        table_start += footings.len();
    }
    census.steer_tolerance(&cast, settings.triangle_budget);
    Ok(())
}
