//! Rasterises the far bins on the pool, and resolves the touched tiles into the frame's buffer.
//!
//! Its part of the buffer is a [`TileInstance`] for each tile, each tile's pixels, and then the dust.

use bevy::color::Alpha;
use bevy::prelude::*;
use horsepower_anim::{Kernel, MAX_LANES};
use horsepower_pool::{Chunked, PerThread, Pool, Stage};
use horsepower_raster::{Light, Placement, Rasteriser, Resolver, TILE_PIXELS, Tile, View};
use horsepower_settings::FarField;
use smallvec::SmallVec;

use super::coat;
use super::dust::FarDust;
use super::material::TileInstance;
use super::meshes::FarMeshes;
use crate::animation::{Block, PoseContext};
use crate::render::daylight::Daylight;
use crate::render::mapped::MappedWords;
use crate::render::upload::Draw;
use crate::render::views::Views;
use crate::render::visible::{FAR_STAGE, Row, VisibleAnimals};

/// One thread's rasteriser, and whether it has begun this frame.
#[derive(Default)]
struct ThreadRasteriser {
    rasteriser: Rasteriser,
    has_begun: bool,
}

#[derive(Resource, Default)]
pub(in crate::render) struct FarLayer {
    /// For each species, once the far field has been used.
    meshes: Vec<FarMeshes>,
    view: View,
    light: Light,
    /// The pixels of the picture in one of the layer's.
    pixel_area: f32,
    by_thread: PerThread<ThreadRasteriser>,
    /// The rasterisers that drew in this frame. They are moved here so that every job can read them.
    finished: Vec<Rasteriser>,
    tiles: Vec<Tile>,
    resolvers: PerThread<Resolver>,
    dust: FarDust,
}

impl FarLayer {
    /// Starts a frame. Returns the layer's view, if the pool draws the far field in it.
    pub fn begin(
        &mut self,
        views: &Views,
        daylight: &Daylight,
        context: &PoseContext,
    ) -> Option<View> {
        let mut finished = self.finished.drain(..);
        let lenders = self.by_thread.iter_mut().filter(|thread| thread.has_begun);
        for (thread, rasteriser) in lenders.zip(&mut finished) {
            *thread = ThreadRasteriser {
                rasteriser,
                has_begun: false,
            };
        }
        drop(finished);
        if context.species.is_changed() {
            self.meshes.clear();
        }
        let camera = views
            .only()
            .filter(|_| context.settings.far_field == FarField::Cpu)?;
        if self.meshes.is_empty() {
            self.meshes
                .extend(context.species.iter().map(FarMeshes::new));
        }
        self.view = View::new(camera.clip_from_view, camera.world_from_view, camera.size);
        self.light = daylight.for_rasteriser(context.settings.shading);
        self.pixel_area = (camera.size.as_vec2() / self.view.size().as_vec2()).element_product();
        let has_dust = !context.settings.dust.is_fully_transparent();
        let eye = has_dust.then_some(camera.eye);
        self.dust.begin(eye, context.settings.shading);
        Some(self.view)
    }

    pub fn rasterise(&mut self, visible: &VisibleAnimals, context: &PoseContext, pool: &Pool) {
        for (bin, rows) in visible.far_bins() {
            let (job, mesh) = (
                context.job(bin.species, bin.lod),
                self.meshes[bin.species].get(bin.lod),
            );
            let species = &context.species[bin.species];
            let (lanes, lean) = (job.kernel.lanes(), species.lean(0.0));
            pool.for_each_mut(&bin.stage, Chunked::new(rows, lanes), |_, rows| {
                self.with_rasteriser(|rasteriser| {
                    context.scratch.with(|scratch| {
                        for rows in rows.chunks(lanes) {
                            let (clips, placements) = gather(visible, rows, lean);
                            let posed =
                                job.run(&mut scratch.animator, &clips, visible.entities(rows));
                            rasteriser.draw(job.kernel, mesh, &posed, &placements);
                            for (table, index) in rows.iter().map(|row| visible.locate(row)) {
                                self.dust.offer(bin, species, table, index);
                            }
                        }
                    });
                });
            });
        }

        self.dust.finish();
        let drew = self.by_thread.iter_mut().filter(|thread| thread.has_begun);
        self.finished
            .extend(drew.map(|thread| std::mem::take(&mut thread.rasteriser)));
        let is_touched = |tile: &Tile| self.finished.iter().any(|each| each.touches(*tile));
        self.tiles.clear();
        self.tiles.extend(self.view.tiles().filter(is_touched));
    }

    fn with_rasteriser(&self, draw: impl FnOnce(&mut Rasteriser)) {
        self.by_thread.with(|thread| {
            if !std::mem::replace(&mut thread.has_begun, true) {
                thread.rasteriser.begin(&self.view, &self.light);
            }
            draw(&mut thread.rasteriser);
        });
    }

    pub fn tile_count(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub fn covered_pixels(&self) -> u64 {
        ((self.tiles.len() * TILE_PIXELS) as f32 * self.pixel_area) as u64
    }

    /// The plumes of dust.
    pub fn dust_draws(&self) -> impl Iterator<Item = Draw> {
        self.dust.draws(self.tile_words())
    }

    pub fn words(&self) -> usize {
        self.tile_words() + self.dust.words()
    }

    fn tile_words(&self) -> usize {
        self.tiles.len() * (TileInstance::WORDS + TILE_PIXELS)
    }

    /// Writes its [`words`](Self::words), which must begin the frame's buffer.
    pub fn write(&self, mut out: MappedWords, kernel: Kernel, pool: &Pool) {
        static RESOLVE: Stage = Stage::new(FAR_STAGE);
        let first_words = (self.tiles.len() * TileInstance::WORDS..).step_by(TILE_PIXELS);
        for (&tile, first_word) in self.tiles.iter().zip(first_words) {
            out.push(&TileInstance::new(&self.view, tile, first_word));
        }
        let pixels = out.take(self.tiles.len() * TILE_PIXELS);
        self.dust.write(out);
        let items = (&self.tiles[..], Chunked::new(pixels, TILE_PIXELS));
        pool.for_each_mut(&RESOLVE, items, |_, (tiles, mut out)| {
            self.resolvers.with(|resolver| {
                for &tile in tiles {
                    out.push_words(resolver.resolve(kernel, &self.view, tile, &self.finished));
                }
            });
        });
    }
}

fn gather(
    visible: &VisibleAnimals,
    rows: &[Row],
    lean: f32,
) -> (Block, SmallVec<[Placement; MAX_LANES]>) {
    let (mut clips, mut placements) = (Block::new(), SmallVec::new());
    for row in rows {
        let (table, index) = visible.locate(row);
        let (movement, state) = (&table.movements[index], &table.states[index]);
        let mut placement = Placement::default();
        placement.position = state.ground.point(movement.position);
        (placement.heading, placement.slope) = (movement.heading, state.ground.slope * lean);
        placement.size = movement.size * state.growth();
        placement.coat = coat::index_of(table.coats[index]);
        placements.push(placement);
        clips.push(table.clips[index].0);
    }
    (clips, placements)
}
