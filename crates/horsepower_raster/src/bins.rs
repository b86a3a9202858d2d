//! One thread's fragments, sorted by tile.

use glam::IVec2;

use crate::view::{TILE_COLUMNS, TILE_ROWS};
use crate::{Tile, View};

pub(crate) const FRAGMENT_COLUMNS: i32 = 8;
pub(crate) const FRAGMENT_ROWS: i32 = 4;
/// How far a fragment reaches from its first sample. The shear adds two columns.
pub(crate) const REACH: IVec2 = IVec2::new(FRAGMENT_COLUMNS + 1, FRAGMENT_ROWS - 1);

/// Shifting a sample's column and row by these gives its tile's.
pub(crate) const TILE_SHIFTS: IVec2 =
    IVec2::new(TILE_COLUMNS.ilog2() as i32, TILE_ROWS.ilog2() as i32);

/// A tile's fragments are stored in chunks of this many.
const CHUNK: u32 = 32;

/// The part of a triangle that lies in a window of 8 by 4 samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fragment {
    /// The column of the window's first sample, without the shear, and in the high half its row.
    pub place: u32,
    /// A byte for each row of the window, and in it a bit for each sample.
    pub mask: u32,
    pub sample: u32,
}

impl Fragment {
    pub fn of_one_sample(at: IVec2, sample: u32) -> Self {
        Self {
            place: (at.y << 16 | at.x) as u32,
            mask: 1,
            sample,
        }
    }

    #[inline(always)]
    pub fn first(&self) -> IVec2 {
        IVec2::new((self.place as i16).into(), self.place.cast_signed() >> 16)
    }
}

/// The tiles share one store of chunks, so animals that move between tiles cause no allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileBins {
    pub tile_counts: IVec2,
    fragments: Vec<Fragment>,
    /// For each tile, where its newest fragment ends in `fragments`. It is 0 if there is none.
    ends: Vec<u32>,
    /// For each chunk in use, the same for its tile's chunk before it.
    earlier_ends: Vec<u32>,
}

impl TileBins {
    pub fn clear(&mut self, view: &View) {
        self.tile_counts = view.tile_counts().as_ivec2();
        self.ends.clear();
        self.ends
            .resize(self.tile_counts.element_product() as usize, 0);
        self.earlier_ends.clear();
    }

    pub fn touches(&self, Tile(index): Tile) -> bool {
        self.ends.get(index as usize).is_some_and(|&end| end > 0)
    }

    /// A tile's fragments, a chunk at a time.
    #[inline(always)]
    pub fn runs(&self, Tile(index): Tile) -> impl Iterator<Item = &[Fragment]> {
        let mut end = self.ends.get(index as usize).copied().unwrap_or(0);
        std::iter::from_fn(move || {
            let chunk = end.checked_sub(1)? / CHUNK;
            let run = &self.fragments[(chunk * CHUNK) as usize..end as usize];
            end = self.earlier_ends[chunk as usize];
            Some(run)
        })
    }

    #[inline(always)]
    pub fn push(&mut self, tile: usize, fragment: Fragment) {
        let mut end = self.ends[tile];
        if end.is_multiple_of(CHUNK) {
            end = self.add_chunk(end);
        }
        self.fragments[end as usize] = fragment;
        self.ends[tile] = end + 1;
    }

    /// Adds a fragment to each tile that its window reaches.
    #[inline(never)]
    pub fn push_to_all(&mut self, fragment: Fragment) {
        let low = (fragment.first() >> TILE_SHIFTS).max(IVec2::ZERO);
        let high = ((fragment.first() + REACH) >> TILE_SHIFTS).min(self.tile_counts - 1);
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                self.push((y * self.tile_counts.x + x) as usize, fragment);
            }
        }
    }

    /// Returns where it starts.
    #[inline(never)]
    fn add_chunk(&mut self, earlier_end: u32) -> u32 {
        let start = self.earlier_ends.len() as u32 * CHUNK;
        self.earlier_ends.push(earlier_end);
        if self.fragments.len() == start as usize {
            self.fragments.extend([Fragment::default(); CHUNK as usize]);
        }
        start
    }
}
