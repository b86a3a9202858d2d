//! [`Rasteriser`]: the first step, from posed animals to fragments.

use fearless_simd::prelude::*;
use horsepower_anim::{Kernel, Posed, Scratch};

use crate::bins::{Fragment, TileBins};
use crate::dispatch::dispatch;
use crate::fragment_queue::FragmentQueue;
use crate::mesh::SHADOW_CORNERS;
use crate::project::{VERTEX_FIELDS, project};
use crate::setup::TriangleQueue;
use crate::{Light, Mesh, Placement, Tile, View, coverage, oracle};

/// The words of a skinned vertex.
const SKINNED_WORDS: usize = 3;

/// Draws animals, and keeps their fragments until the next frame. Each thread needs its own.
///
/// It allocates only for a larger mesh or layer, or more fragments, than it has seen before.
#[derive(Clone, Debug, Default)]
pub struct Rasteriser {
    view: View,
    light: Light,
    skinned: Scratch,
    projected: Scratch,
    /// Made at the first draw, so that an empty rasteriser costs no allocation.
    queues: Option<Box<(TriangleQueue, FragmentQueue)>>,
    pub(crate) bins: TileBins,
}

impl Rasteriser {
    /// Starts a frame, and forgets the last.
    pub fn begin(&mut self, view: &View, light: &Light) {
        (self.view, self.light) = (*view, *light);
        self.bins.clear(view);
    }

    /// Skins and draws one block, with shadows. `posed` must come from `kernel`, and from the
    /// model and level of detail of `mesh`. Animal `n` is its lane `n`.
    ///
    /// An animal that does not [suit](View::suits) the view may be drawn wrongly, or in part.
    ///
    /// # Panics
    ///
    /// If there are more `animals` than [`Kernel::lanes`], or `posed` has more vertices than `mesh`.
    pub fn draw(&mut self, kernel: Kernel, mesh: &Mesh, posed: &Posed, animals: &[Placement]) {
        assert!(
            animals.len() <= kernel.lanes(),
            "more animals than the kernel has lanes"
        );
        let words = mesh.vertex_count * SKINNED_WORDS * kernel.lanes();
        posed.skin(self.skinned.words(words));
        dispatch!(kernel, simd => self.draw_block(simd, mesh, animals), {
            let skinned = self.skinned.words(words);
            for animal in animals {
                oracle::draw(&self.view, &self.light, mesh, skinned, animal, |at, sample| {
                    self.bins.push_to_all(Fragment::of_one_sample(at, sample));
                });
            }
        });
    }

    /// Whether any fragment of this frame may lie in a tile.
    pub fn touches(&self, tile: Tile) -> bool {
        self.bins.touches(tile)
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, simd: S, mesh: &Mesh, animals: &[Placement]) {
        let lanes = S::u32s::LEN;
        let skinned = self
            .skinned
            .words(mesh.vertex_count * SKINNED_WORDS * lanes);
        let vertices = mesh.vertex_count + SHADOW_CORNERS.len();
        let projected = self.projected.words(vertices * VERTEX_FIELDS * lanes);
        project(
            simd,
            &self.view,
            &self.light,
            mesh,
            animals,
            skinned,
            projected,
        );

        let mut first_albedos = S::u32s::splat(simd, 0);
        for (lane, animal) in first_albedos.as_mut_slice().iter_mut().zip(animals) {
            *lane = mesh.first_albedo(animal.coat);
        }
        let (triangles, fragments) = &mut **self.queues.get_or_insert_default();
        let mut next = 0;
        while next < mesh.triangles.len() {
            next = triangles.fill(simd, mesh, next, projected, first_albedos);
            coverage::rasterise(
                simd,
                &self.light,
                mesh,
                triangles,
                fragments,
                &mut self.bins,
            );
        }
        fragments.flush(&mut self.bins);
    }
}
