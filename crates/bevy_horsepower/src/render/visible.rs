//! Sorts the animals in view into bins that are drawn alike.
//!
//! It is a counting sort in two passes on the pool. Only the sum over the bins is serial.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::prelude::*;
use horsepower_pool::{PerThread, Pool, Stage};
use smallvec::SmallVec;

use super::cascades::CascadeMask;
use super::cull::{CullBounds, Culler, Extras, Field};
use super::draw_state::DrawState;
use crate::animation::LookAt;
use crate::core::{
    Altitude, Animal, AnimalInfo, Attachments, Clips, Coat, Movement, SpeciesTable, Tint, column,
};

/// One entry for each table of animals. Each mix of a game's own components makes another table.
type Tables<T> = SmallVec<[T; 16]>;

pub(super) type AnimalQuery<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static AnimalInfo,
        &'static Movement,
        &'static Clips,
        &'static Coat,
        &'static mut DrawState,
        (
            Option<&'static InheritedVisibility>,
            Option<&'static Tint>,
            Option<&'static Altitude>,
            Has<Attachments>,
            Has<LookAt>,
        ),
    ),
    With<Animal>,
>;

/// Rasterising and resolving share a name, and so a colour in the overlay.
pub(super) const FAR_STAGE: &str = "far herd";

/// Animals of one species at one level of detail, which are drawn in the same way.
pub(super) struct Bin {
    pub species: usize,
    /// Which of the different `RenderLayers` they have.
    pub group: u8,
    pub lod: usize,
    pub field: Field,
    /// Each bin's animals cost the same, so each has a stage of its own.
    pub stage: Stage,
    first: u32,
    count: AtomicU32,
}

/// An animal's index, counted through all the tables. Threads write these in parallel.
#[derive(Default)]
pub(super) struct Row(AtomicU32);

/// The sort's memory, which is kept from frame to frame.
#[derive(Resource, Default)]
pub(super) struct VisibleBins {
    bins: Vec<Bin>,
    bounds: Vec<CullBounds>,
    /// The animals in view, bin after bin.
    rows: Vec<Row>,
    job_counts: PerThread<Vec<u32>>,
}

impl VisibleBins {
    pub fn set_species(&mut self, table: &SpeciesTable, groups: usize) {
        self.bins.clear();
        self.bounds.clear();
        for (species, entry) in table.iter().enumerate() {
            self.bounds
                .push(CullBounds::new(&entry.model, self.bins.len()));
            let lods = entry.model.lods().len();
            for level in 0..groups * lods {
                self.bins.extend(Field::all().map(|field| Bin {
                    species,
                    group: (level / lods) as u8,
                    lod: level % lods,
                    field,
                    stage: Stage::new(if field == Field::Far {
                        FAR_STAGE
                    } else {
                        "near herd"
                    }),
                    first: 0,
                    count: default(),
                }));
            }
        }
    }

    /// Culls and sorts. The result borrows the tables, so nothing can move a row while it lives.
    pub fn cull<'a>(
        &'a mut self,
        query: &'a mut AnimalQuery,
        culler: &Culler,
        pool: &Pool,
    ) -> Result<VisibleAnimals<'a>> {
        static CULL: Stage = Stage::new("visibility");
        static SORT: Stage = Stage::new("sort");
        for bin in &mut self.bins {
            *bin.count.get_mut() = 0;
        }
        let mut tables = Tables::new();
        let mut first_row = 0;
        for (entities, infos, movements, clips, coats, states, optional) in
            query.contiguous_iter_mut()?
        {
            let (visibilities, tints, altitudes, has_attachments, has_look_at) = optional;
            let extras = |row: usize| Extras {
                is_hidden: visibilities.is_some_and(|all| !all[row].get()),
                needs_gpu: tints.is_some() || altitudes.is_some(),
                height_m: altitudes.map_or(0.0, |all| all[row].height_m),
            };
            let states = column(states);
            let columns = (infos, movements, &mut *states);
            pool.for_each_mut(&CULL, columns, |first, (infos, movements, states)| {
                for (((info, movement), state), row) in
                    infos.iter().zip(movements).zip(&mut *states).zip(first..)
                {
                    culler.update(&self.bounds, info, movement, extras(row), state);
                }
                self.rank(states);
            });
            tables.push(Table {
                first_row,
                entities,
                movements,
                clips,
                coats,
                tints,
                altitudes,
                states,
                takes_modifiers: !(altitudes.is_some() || has_attachments || has_look_at),
            });
            first_row += entities.len();
        }

        self.allocate_rows();
        for table in &tables {
            pool.for_each_mut(&SORT, table.states, |first, states| {
                for (state, row) in states.iter().zip(table.first_row + first..) {
                    if let Some(bin) = state.bin {
                        let index = self.bins[bin as usize].first + state.rank;
                        self.rows[index as usize].0.store(row as u32, Relaxed);
                    }
                }
            });
        }
        Ok(VisibleAnimals {
            bins: &self.bins,
            rows: &self.rows,
            tables,
        })
    }

    /// Gives each visible animal of one job its rank, with one atomic addition for each bin.
    fn rank(&self, states: &mut [DrawState]) {
        self.job_counts.with(|counts| {
            counts.clear();
            counts.resize(self.bins.len(), 0);
            for bin in states.iter().filter_map(|state| state.bin) {
                counts[bin as usize] += 1;
            }
            let in_use = counts.iter_mut().zip(&self.bins);
            for (next, bin) in in_use.filter(|(count, _)| **count > 0) {
                *next = bin.count.fetch_add(*next, Relaxed);
            }
            for state in states {
                if let Some(bin) = state.bin {
                    state.rank = counts[bin as usize];
                    counts[bin as usize] += 1;
                }
            }
        });
    }

    fn allocate_rows(&mut self) {
        let mut total = 0;
        for bin in &mut self.bins {
            bin.first = total;
            total += *bin.count.get_mut();
        }
        if self.rows.len() < total as usize {
            self.rows.resize_with(total as usize, default);
        }
    }
}

/// The columns of one ECS table.
pub(super) struct Table<'a> {
    first_row: usize,
    pub entities: &'a [Entity],
    pub movements: &'a [Movement],
    pub clips: &'a [Clips],
    pub coats: &'a [Coat],
    pub tints: Option<&'a [Tint]>,
    pub altitudes: Option<&'a [Altitude]>,
    pub states: &'a [DrawState],
    /// The built-in pose modifiers leave an animal that the game lifts, dresses or aims as it is.
    pub takes_modifiers: bool,
}

/// The animals in view in this frame, and the tables that their rows point into.
pub(super) struct VisibleAnimals<'a> {
    bins: &'a [Bin],
    rows: &'a [Row],
    tables: Tables<Table<'a>>,
}

impl<'a> VisibleAnimals<'a> {
    /// The bins that hold any animals, finest first within a species, each with its rows.
    pub fn bins(&self) -> impl Iterator<Item = (&'a Bin, &'a [Row])> + use<'a> {
        let rows = self.rows;
        let with_rows = move |bin: &'a Bin| {
            let count = bin.count.load(Relaxed) as usize;
            (bin, &rows[bin.first as usize..][..count])
        };
        let bins = self.bins.iter().map(with_rows);
        bins.filter(|(_, rows)| !rows.is_empty())
    }

    /// Those of the bins that the GPU draws, each with its shadow maps.
    pub fn near_bins(&self) -> impl Iterator<Item = (&'a Bin, &'a [Row], CascadeMask)> + use<'a> {
        self.bins().filter_map(|(bin, rows)| match bin.field {
            Field::Near(cascades) => Some((bin, rows, cascades)),
            Field::Far => None,
        })
    }

    /// Those of the bins that the pool draws.
    pub fn far_bins(&self) -> impl Iterator<Item = (&'a Bin, &'a [Row])> + use<'a> {
        self.bins().filter(|(bin, _)| bin.field == Field::Far)
    }

    /// The entities of some rows.
    pub fn entities(&self, rows: &[Row]) -> impl Iterator<Item = Entity> {
        rows.iter().map(|row| {
            let (table, index) = self.locate(row);
            table.entities[index]
        })
    }

    /// An animal's table, and its index in that table.
    pub fn locate(&self, row: &Row) -> (&Table<'a>, usize) {
        let row = row.0.load(Relaxed) as usize;
        let table = &self.tables[self.tables.partition_point(|table| table.first_row <= row) - 1];
        (table, row - table.first_row)
    }
}
