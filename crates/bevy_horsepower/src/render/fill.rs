//! Poses and skins the seen animals straight into mapped memory, and lists the frame's draws.
//!
//! The buffer holds each bin in turn: an [`Instance`] for each animal, then the SIMD blocks.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use horsepower_anim::{Animator, Creature, Kernel};
use horsepower_pool::Chunked;

use super::census::{Bin, Census};
use super::footing::Footing;
use super::layout::{Instance, Seat};
use super::ring::{Ring, largest_bytes};
use super::upload::{Draw, Parcel};
use super::wardrobe::MOST_PUFFS;
use crate::cast::Cast;
use crate::full_detail::{Block, Product, Workbenches};
use crate::pacing::Timings;
use crate::roster::Roster;
use crate::steering::Tables;
use crate::{Animal, Clips, Coat, CrowdPool, CrowdSettings, Drawn, Movement, Shading};

/// The census and the fill must meet the same tables, so both queries carry this filter.
pub(super) type Drawable = (
    With<Animal>,
    With<Movement>,
    With<Footing>,
    With<Clips>,
    With<Coat>,
);

/// The herd stops growing when it fills this share of the largest buffer, since the view may widen.
const SAFE_FILL: f64 = 0.9;

const WORD_BYTES: usize = size_of::<u32>();

type Table<'a> = (&'a [Movement], &'a [Footing], &'a [Clips], &'a [Coat]);

/// A bin's share of the buffer.
struct Slot<'a> {
    bin: &'a Bin,
    rows: &'a [AtomicU32],
    creature: &'a Creature,
    kernel: Kernel,
    product: Product,
    first_word: usize,
}

impl Slot<'_> {
    fn block_words(&self) -> usize {
        self.product
            .block_words(&self.creature.levels()[self.bin.level], self.kernel)
    }

    fn instance_words(&self) -> usize {
        self.rows.len() * Instance::WORDS
    }

    fn words(&self) -> usize {
        self.instance_words() + self.rows.len().div_ceil(self.kernel.lanes()) * self.block_words()
    }

    /// Drops the animals that would end past `limit_words`.
    fn truncate(&mut self, limit_words: usize) {
        let lanes = self.kernel.lanes();
        let blocks = limit_words.saturating_sub(self.first_word)
            / (self.block_words() + lanes * Instance::WORDS);
        self.rows = &self.rows[..self.rows.len().min(blocks * lanes)];
    }

    fn fill(
        &self,
        words: &mut [u32],
        tables: &[(usize, Table)],
        pool: &CrowdPool,
        workbenches: &Workbenches,
    ) {
        let (lanes, block_words) = (self.kernel.lanes(), self.block_words());
        let (instances, blocks) =
            words[self.first_word..][..self.words()].split_at_mut(self.instance_words());
        let instances: &mut [Instance] = bytemuck::cast_slice_mut(instances);
        let blocks_start = self.first_word + self.instance_words();
        let items = (
            Chunked::new((self.rows, instances), lanes),
            Chunked::new(blocks, block_words),
        );
        pool.for_each_mut(
            &self.bin.stage,
            items,
            |first, ((rows, instances), blocks)| {
                let outputs = instances
                    .chunks_mut(lanes)
                    .zip(blocks.chunks_mut(block_words));
                workbenches.with(|bench| {
                    for ((rows, (instances, words)), block) in
                        rows.chunks(lanes).zip(outputs).zip(first..)
                    {
                        let block_start = blocks_start + block * block_words;
                        self.fill_block(
                            &mut bench.animator,
                            tables,
                            rows,
                            block_start,
                            instances,
                            words,
                        );
                    }
                });
            },
        );
    }

    fn fill_block(
        &self,
        animator: &mut Animator,
        tables: &[(usize, Table)],
        rows: &[AtomicU32],
        block_start: usize,
        instances: &mut [Instance],
        words: &mut [u32],
    ) {
        let mut block = Block::new();
        for (lane, (row, instance)) in rows.iter().zip(instances).enumerate() {
            let row = row.load(Relaxed) as usize;
            let (start, (movements, footings, clips, coats)) =
                tables[tables.partition_point(|(start, _)| *start <= row) - 1];
            let row = row - start;
            let seat = Seat {
                block_start,
                lane,
                lanes: self.kernel.lanes(),
            };
            *instance = Instance::new(&movements[row], &footings[row], coats[row], seat);
            block.push(clips[row].0);
        }
        self.product.write(
            animator.pose(self.kernel, self.creature, self.bin.level, &block),
            words,
        );
    }

    fn draw(&self, settings: &CrowdSettings) -> Draw {
        // Simple shading spends nothing on the ground under the smallest animals.
        let fineness = (self.creature.levels().len() - self.bin.level) as u32
            - u32::from(settings.shading == Shading::Simple && self.bin.level > 0);
        let most_puffs = if settings.dust.is_fully_transparent() {
            0
        } else {
            MOST_PUFFS
        };
        Draw {
            species: self.bin.species,
            level: self.bin.level,
            casts_shadows: self.bin.casts_shadows,
            has_blobs: !self.bin.casts_shadows && fineness > 0,
            puffs: fineness.min(most_puffs),
            instances_at: (self.first_word * WORD_BYTES) as u64,
            instances: self.rows.len() as u32,
        }
    }
}

/// The bins one after another, as far as they fit in `limit_words`.
fn slots<'a>(
    census: &'a Census,
    cast: &'a Cast,
    settings: &CrowdSettings,
    limit_words: usize,
) -> impl Iterator<Item = Slot<'a>> + use<'a> {
    let (kernel, product) = (settings.kernel, Product::for_gpu(settings.skinning));
    let slots = census.bins().scan(0, move |next_word, (bin, rows)| {
        let creature = &cast.species[bin.species].model;
        let mut slot = Slot {
            bin,
            rows,
            creature,
            kernel,
            product,
            first_word: *next_word,
        };
        slot.truncate(limit_words);
        *next_word += slot.words();
        Some(slot)
    });
    slots.filter(|slot| !slot.rows.is_empty())
}

pub(super) fn fill(
    _main_thread: NonSendMarker,
    mut timings: ResMut<Timings>,
    mut parcel: ResMut<Parcel>,
    animals: Query<(&Movement, &Footing, &Clips, &Coat), Drawable>,
    census: Res<Census>,
    cast: Res<Cast>,
    roster: Res<Roster>,
    settings: Res<CrowdSettings>,
    pool: Res<CrowdPool>,
    workbenches: Res<Workbenches>,
    ring: Res<Ring>,
    device: Res<RenderDevice>,
) -> Result {
    let limit_words = largest_bytes(&device) as usize / WORD_BYTES;
    let slots = |limit_words| slots(&census, &cast, &settings, limit_words);
    let words = |limit_words| slots(limit_words).map(|slot| slot.words()).sum::<usize>();
    let fullness = words(usize::MAX) as f64 / limit_words as f64;
    timings.cap =
        (fullness > 0.5).then(|| (f64::from(roster.staying()) * SAFE_FILL / fullness) as u32);

    // A buffer goes round even when it is empty, since that is what paces an app without a window.
    let bytes = (words(limit_words).max(Instance::WORDS) * WORD_BYTES) as u64;
    let mut staging = {
        let _timer = timings.render_wait.time("wait for the GPU");
        ring.take(&device, bytes)
    };

    let timer = timings.animate.time("fill");
    let mut tables = Tables::new();
    let mut start = 0;
    for table in animals.contiguous_iter()? {
        tables.push((start, table));
        start += table.0.len();
    }
    staging.fill(|words| {
        slots(limit_words).for_each(|slot| slot.fill(words, &tables, &pool, &workbenches))
    });
    drop(timer);

    parcel.staging = Some(staging);
    parcel.draws.clear();
    parcel
        .draws
        .extend(slots(limit_words).map(|slot| slot.draw(&settings)));
    timings.upload = parcel.last_upload;
    timings.drawn = tally(&parcel.draws, &cast, bytes);
    Ok(())
}

fn tally(draws: &[Draw], cast: &Cast, upload_bytes: u64) -> Drawn {
    let mut drawn = Drawn {
        upload_bytes,
        ..default()
    };
    for draw in draws {
        let triangles = cast.species[draw.species].model.levels()[draw.level]
            .indices()
            .len() as u64
            / 3;
        drawn.animals += draw.instances;
        drawn.triangles += u64::from(draw.instances) * triangles;
        drawn.draw_calls += 1 + u32::from(draw.has_blobs) + u32::from(draw.puffs > 0);
    }
    drawn
}
