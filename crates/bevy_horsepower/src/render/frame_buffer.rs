//! Lays out a frame's buffer, and poses and skins the near animals into it.
//!
//! After the far field's tiles, the buffer holds each near bin in turn: an [`Instance`] for each
//! animal, then the SIMD blocks.

use std::ops::Range;

use bevy::color::Alpha;
use horsepower_pool::{Chunked, Pool};

use super::cascades::CascadeMask;
use super::layout::{BlockLane, Instance};
use super::mapped::MappedWords;
use super::modifiers::BuiltInModifiers;
use super::species_assets::MAX_PUFFS;
use super::upload::Draw;
use super::visible::{Bin, Row, VisibleAnimals};
use crate::animation::{Block, PoseContext, PoseJob, skin};
use crate::core::{Shading, Terrain};

pub(super) const WORD_BYTES: usize = size_of::<u32>();

/// A bin's part of the buffer.
pub(super) struct BinRange<'a> {
    bin: &'a Bin,
    rows: &'a [Row],
    cascades: CascadeMask,
    context: &'a PoseContext<'a>,
    job: PoseJob<'a>,
    block_words: usize,
    first_word: usize,
}

/// The near bins one after another, as far as they fit in `words`.
pub(super) fn lay_out<'a>(
    visible: &VisibleAnimals<'a>,
    context: &'a PoseContext<'a>,
    words: Range<usize>,
) -> impl Iterator<Item = BinRange<'a>> + use<'a> {
    let ranges = visible
        .near_bins()
        .scan(words.start, move |next_word, (bin, rows, cascades)| {
            let job = context.job(bin.species, bin.lod);
            let mut range = BinRange {
                bin,
                rows,
                cascades,
                context,
                job,
                block_words: skin::block_words(job, context.settings.skinning),
                first_word: *next_word,
            };
            range.truncate(words.end);
            *next_word += range.words();
            Some(range)
        });
    ranges.filter(|range| !range.rows.is_empty())
}

impl BinRange<'_> {
    pub fn words(&self) -> usize {
        self.instance_words() + self.rows.len().div_ceil(self.lanes()) * self.block_words
    }

    fn lanes(&self) -> usize {
        self.job.kernel.lanes()
    }

    fn instance_words(&self) -> usize {
        self.rows.len() * Instance::WORDS
    }

    /// Drops the animals that would end past `max_words`.
    fn truncate(&mut self, max_words: usize) {
        let blocks = max_words.saturating_sub(self.first_word)
            / (self.block_words + self.lanes() * Instance::WORDS);
        self.rows = &self.rows[..self.rows.len().min(blocks.saturating_mul(self.lanes()))];
    }

    /// Writes the bin's [`words`](Self::words) on the pool.
    pub fn write(
        &self,
        mut out: MappedWords,
        visible: &VisibleAnimals,
        (modifiers, terrain): (&BuiltInModifiers, &Terrain),
        pool: &Pool,
    ) {
        let lanes = self.lanes();
        let first_block_start = self.first_word + self.instance_words();
        let items = (
            Chunked::new(self.rows, lanes),
            Chunked::new(out.take(self.instance_words()), lanes * Instance::WORDS),
            Chunked::new(out, self.block_words),
        );
        let stage = &self.bin.stage;
        let species = (self.bin.species, &self.context.species[self.bin.species]);
        pool.for_each_mut(stage, items, |first, (rows, mut instances, mut blocks)| {
            self.context.scratch.with(|scratch| {
                for (rows, index) in rows.chunks(lanes).zip(first..) {
                    let block_start = first_block_start + index * self.block_words;
                    let block = self.write_instances(visible, rows, block_start, &mut instances);
                    let mut posed = self.job.pose(&mut scratch.animator, &block);
                    modifiers.apply(&mut posed, species, visible, rows, terrain);
                    self.job.modify(&mut posed, visible.entities(rows));
                    let out = blocks.take(self.block_words);
                    skin::write(&posed, self.context.settings.skinning, out.into());
                }
            });
        });
    }

    /// Returns the animals' clips.
    fn write_instances(
        &self,
        visible: &VisibleAnimals,
        rows: &[Row],
        block_start: usize,
        out: &mut MappedWords,
    ) -> Block {
        let mut block = Block::new();
        for (lane, row) in rows.iter().enumerate() {
            let (table, index) = visible.locate(row);
            let source = BlockLane {
                block_start,
                lane,
                lanes: self.lanes(),
            };
            out.push(&Instance::new(
                &self.context.species[self.bin.species],
                table,
                index,
                source,
            ));
            block.push(table.clips[index].0);
        }
        block
    }

    pub fn draw(&self) -> Draw {
        let settings = &self.context.settings;
        // Finer levels get more dust. Simple shading is for adapters that blend slowly.
        let fineness = (self.job.model.lods().len() - self.bin.lod) as u32;
        let is_sparing = settings.shading == Shading::Simple && self.bin.lod > 0;
        let fineness = if is_sparing { fineness / 2 } else { fineness };
        let has_dust = !settings.dust.is_fully_transparent();
        Draw {
            species: self.bin.species,
            group: self.bin.group,
            lod: self.bin.lod,
            cascades: self.cascades,
            puffs: if has_dust {
                fineness.clamp(1, MAX_PUFFS)
            } else {
                0
            },
            instances_at: (self.first_word * WORD_BYTES) as u64,
            instances: self.rows.len() as u32,
        }
    }
}
