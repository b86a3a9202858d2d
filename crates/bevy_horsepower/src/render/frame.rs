//! The main world's part of drawing: it culls, skins into a staging buffer, and lists the draws.
//!
//! That is one system, so that no other can move an animal between the culling and the skinning.

use std::time::Duration;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

use super::cascades::Cascades;
use super::cull::Culler;
use super::daylight::Daylight;
use super::far_field::FarLayer;
use super::frame_buffer::{WORD_BYTES, lay_out};
use super::layers::LayerGroups;
use super::layout::Instance;
use super::lod::LodTolerance;
use super::modifiers::BuiltInModifiers;
use super::staging::{StagingRing, max_buffer_bytes};
use super::upload::ExtractedCrowdFrame;
use super::views::Views;
use super::visible::{AnimalQuery, VisibleAnimals, VisibleBins};
use crate::animation::PoseContext;
use crate::core::{CrowdPool, Drawn, FADE, FrameTimings, SpeciesTable, Terrain};
use crate::population::Herds;

/// The herd stops growing when it fills this share of the largest buffer, since the view may widen.
const SAFE_FILL: f64 = 0.9;

/// Between the main schedules, an app with a renderer waits for it and then extracts.
pub(super) fn time_wait_for_renderer(mut timings: ResMut<FrameTimings>) {
    let waited = timings.began.map_or(Duration::ZERO, |end| end.elapsed());
    timings.render_wait.0 += waited;
}

pub(super) fn cull_and_skin(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut bins: ResMut<VisibleBins>,
    mut tolerance: ResMut<LodTolerance>,
    mut frame: ResMut<ExtractedCrowdFrame>,
    mut far: ResMut<FarLayer>,
    mut animals: AnimalQuery,
    context: PoseContext,
    pool: Res<CrowdPool>,
    herds: Res<Herds>,
    (views, cascades, daylight, groups): (
        Res<Views>,
        Res<Cascades>,
        Res<Daylight>,
        Res<LayerGroups>,
    ),
    (terrain, modifiers): (Res<Terrain>, Res<BuiltInModifiers>),
    time: Res<Time<Real>>,
    ring: Res<StagingRing>,
    device: Res<RenderDevice>,
) -> Result {
    let (species, settings) = (&context.species, &context.settings);
    let timer = timings.animate.time("visibility");
    if species.is_changed() || groups.is_changed() {
        bins.set_species(species, groups.len());
    }
    let far_view = far.begin(&views, &daylight, &context);
    let culler = Culler {
        views: &views,
        far_view: far_view.as_ref(),
        cascades: &cascades,
        terrain: &terrain,
        terrain_changed: terrain.is_changed(),
        tolerance: *tolerance,
        fade_step: if settings.gradual {
            time.delta().div_duration_f32(FADE)
        } else {
            1.0
        },
    };
    let visible = bins.cull(&mut animals, &culler, &pool)?;
    tolerance.fit_budget(
        extra_triangles(&visible, species),
        settings.triangle_budget,
        views.height_px(),
    );
    drop(timer);

    let timer = timings.animate.time("far herd");
    far.rasterise(&visible, &context, &pool);
    let far_words = far.words();
    drop(timer);

    let max_words = max_buffer_bytes(&device) as usize / WORD_BYTES;
    let ranges = |max_words| lay_out(&visible, &context, far_words..max_words);
    let words = |max_words| far_words + ranges(max_words).map(|range| range.words()).sum::<usize>();
    let fullness = words(usize::MAX) as f64 / max_words as f64;
    timings.buffer_cap =
        (fullness > 0.5).then(|| (f64::from(herds.shared_count()) * SAFE_FILL / fullness) as u32);

    // Even an empty frame takes a buffer, since waiting for one paces an app without a window.
    let bytes = (words(max_words).max(Instance::WORDS) * WORD_BYTES) as u64;
    let timer = timings.render_wait.time("wait for the GPU");
    let mut staging = ring.take(&device, &pool, bytes);
    drop(timer);

    let timer = timings.animate.time("near herd");
    staging.write(|mut out| {
        far.write(out.take(far_words), settings.kernel, &pool);
        for range in ranges(max_words) {
            let out = out.take(range.words());
            range.write(out, &visible, (&*modifiers, &*terrain), &pool);
        }
    });
    drop(timer);

    frame.staging = Some(staging);
    frame.draws.clear();
    frame
        .draws
        .extend(ranges(max_words).map(|range| range.draw()));
    frame.plumes.clear();
    frame.plumes.extend(far.dust_draws());
    frame.cameras.clear();
    frame
        .cameras
        .extend(views.iter().map(|view| (view.camera, view.groups)));
    frame.far_tiles = far.tile_count();
    timings.upload = frame.last_upload;
    timings.drawn = Drawn {
        upload_bytes: bytes,
        far_pixels: far.covered_pixels(),
        ..count_drawn(&frame, &visible, species, &cascades)
    };
    Ok(())
}

fn triangles(table: &SpeciesTable, species: usize, lod: usize) -> usize {
    table[species].model.lods()[lod].indices().len() / 3
}

/// The coarsest level is outside the budget, or a large herd would leave its near animals none.
fn extra_triangles(visible: &VisibleAnimals, table: &SpeciesTable) -> f32 {
    let of_each_bin = visible.near_bins().map(|(bin, rows, _)| {
        let coarsest = table[bin.species].model.lods().len() - 1;
        let extra =
            triangles(table, bin.species, bin.lod) - triangles(table, bin.species, coarsest);
        (extra * rows.len()) as f32
    });
    of_each_bin.sum()
}

fn count_drawn(
    frame: &ExtractedCrowdFrame,
    visible: &VisibleAnimals,
    table: &SpeciesTable,
    cascades: &Cascades,
) -> Drawn {
    const QUAD_TRIANGLES: u64 = 2;
    let mut drawn = Drawn {
        gpu_triangles: QUAD_TRIANGLES * u64::from(frame.far_tiles),
        draw_calls: u32::from(frame.far_tiles > 0),
        ..default()
    };
    for (bin, rows) in visible.far_bins() {
        drawn.far_animals += rows.len() as u32;
        drawn.triangles += (rows.len() * triangles(table, bin.species, bin.lod)) as u64;
    }
    drawn.animals = drawn.far_animals;
    for draw in &frame.plumes {
        drawn.gpu_triangles += QUAD_TRIANGLES * u64::from(draw.instances * draw.puffs);
        drawn.draw_calls += 1;
    }
    for draw in &frame.draws {
        let body = triangles(table, draw.species, draw.lod) as u64;
        let passes = 1 + cascades.maps_in(draw.cascades) as u64;
        let quads = u64::from(draw.has_blobs()) + u64::from(draw.puffs);
        drawn.animals += draw.instances;
        drawn.triangles += u64::from(draw.instances) * body;
        drawn.gpu_triangles += u64::from(draw.instances) * (passes * body + QUAD_TRIANGLES * quads);
        drawn.draw_calls += 1 + u32::from(draw.has_blobs()) + u32::from(draw.puffs > 0);
    }
    let in_view: usize = visible.bins().map(|(_, rows)| rows.len()).sum();
    drawn.dropped = in_view as u32 - drawn.animals;
    drawn
}
