//! Counts each frame's load, and holds the render thread back as a busy GPU would.

use std::any::TypeId;
use std::thread;
use std::time::Instant;

use bevy::camera::MainPassResolutionOverride;
use bevy::camera::visibility::{CascadesVisibleEntities, VisibleEntities};
use bevy::prelude::*;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy_horsepower::{CrowdStats, CrowdSystems};

use super::model::{self, Load};
use crate::config::SimulatedGpu;
use crate::graphics::scene_quality::SceneQuality;
use crate::run::{RenderInfo, SimulatedFrame};

/// A mesh's data leaves the main world at the end of its first frame, so its size is kept here.
#[derive(Component)]
struct TriangleCount(u64);

pub fn add_to(app: &mut App, gpu: SimulatedGpu) {
    let set_time =
        move |In(load), mut frame: ResMut<SimulatedFrame>| frame.0 = model::time(gpu, &load);
    app.add_systems(
        Last,
        (count_new_meshes, measure_load.pipe(set_time))
            .chain()
            .after(CrowdSystems::Measure),
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<SimulatedFrame>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, wait_for_the_gpu.after(RenderSystems::PostCleanup));
}

fn count_new_meshes(
    mut commands: Commands,
    added: Query<(Entity, &Mesh3d), Added<Mesh3d>>,
    meshes: Res<Assets<Mesh>>,
) {
    for (entity, mesh) in &added {
        let indices = meshes.get(mesh).and_then(|mesh| mesh.try_indices().ok());
        let count = TriangleCount(indices.map_or(0, |indices| indices.len() as u64 / 3));
        commands.entity(entity).try_insert(count);
    }
}

fn measure_load(
    camera: Single<(&VisibleEntities, Option<&MainPassResolutionOverride>), With<Camera3d>>,
    suns: Query<(&DirectionalLight, &CascadesVisibleEntities)>,
    counts: Query<&TriangleCount>,
    stats: Res<CrowdStats>,
    quality: Res<SceneQuality>,
    info: Res<RenderInfo>,
) -> Load {
    let (in_view, scaled) = *camera;
    let cascades = (suns.iter().filter(|(sun, _)| sun.shadow_maps_enabled))
        .flat_map(|(_, visible)| visible.entities.values().flatten());
    let meshes = (in_view.iter(TypeId::of::<Mesh3d>()))
        .chain(cascades.flat_map(|cascade| &cascade.entities));
    let scenery: u64 = counts.iter_many(meshes).map(|count| count.0).sum();
    let pixels = scaled.map_or(info.size, |size| size.0).element_product();
    // The far field's layer is shaded once for each pixel, and so is an enlarged scene.
    let enlarged = scaled.map_or(0, |_| info.size.element_product());
    Load {
        upload_bytes: stats.drawn.upload_bytes,
        triangles: scenery + stats.drawn.gpu_triangles,
        samples: model::samples(&quality, pixels.into())
            + stats.drawn.far_pixels
            + u64::from(enlarged),
    }
}

fn extract(mut frame: ResMut<SimulatedFrame>, main: Extract<Res<SimulatedFrame>>) {
    *frame = **main;
}

/// The GPU starts a frame when it has finished the one before, and the CPU may then go on.
fn wait_for_the_gpu(frame: Res<SimulatedFrame>, mut busy_until: Local<Option<Instant>>) {
    let now = Instant::now();
    let start = busy_until.map_or(now, |until| until.max(now));
    thread::sleep(start - now);
    *busy_until = Some(start + frame.0);
}
