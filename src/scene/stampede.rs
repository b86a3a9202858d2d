//! Shows a wave of fear: a mark where it began, and a wall of dust that travels with its front.

use std::f32::consts::TAU;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy_horsepower::{CrowdSettings, Daylight, FearWave};

use super::camera::{MoveCamera, OrbitCamera};
use super::landscape::Landscape;

const SHADER: &str = "embedded://horsepower/scene/stampede.wgsl";

const MARK_COLOR: Vec3 = Vec3::new(1.0, 0.86, 0.5);
/// The mark lasts until the front has come this far, which is about three seconds.
const MARK_UNTIL_M: f32 = 85.0;
/// The mark's radius. Beyond the second distance it keeps its size on screen.
const MARK_RADIUS_M: f32 = 1.3;
const MARK_GROWS_FROM_M: f32 = 35.0;
const MARK_SEGMENTS: u32 = 48;

/// The front's height at the centre, and what it gains with each metre, so that it shows from afar.
const FRONT_HEIGHT_M: f32 = 1.0;
const FRONT_RISE: f32 = 0.028;
const FRONT_OPACITY: f32 = 0.6;
/// The width of its lumps, in its own heights.
const LUMP_HEIGHTS: f32 = 2.4;
const FRONT_SEGMENTS: u32 = 256;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct RingMaterial {
    #[uniform(0)]
    daylight: Daylight,
}

impl Material for RingMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// A band that stands on the ground, round a point.
struct Ring {
    centre: Vec2,
    /// At its foot and at its top.
    radii_m: [f32; 2],
    height_m: f32,
    color: Vec4,
    /// From 0 for a line of light to 1 for dust.
    billowing: f32,
    segments: u32,
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "stampede.wgsl");
    app.add_plugins(MaterialPlugin::<RingMaterial>::default())
        .add_systems(Startup, spawn_rings)
        .add_systems(Update, update_rings.after(MoveCamera));
}

/// Every ring is in one mesh. While there is no wave it has one of no size, so that its shader is
/// ready for the first click.
fn spawn_rings(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<RingMaterial>>,
    landscape: Res<Landscape>,
) {
    commands.spawn((
        Name::new("Stampede rings"),
        Mesh3d(meshes.add(mesh_of([], &landscape))),
        MeshMaterial3d(materials.add(RingMaterial {
            daylight: default(),
        })),
        NoFrustumCulling,
    ));
}

fn update_rings(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<RingMaterial>>,
    mut had_waves: Local<bool>,
    entity: Single<(&Mesh3d, &MeshMaterial3d<RingMaterial>)>,
    camera: Single<&Transform, With<OrbitCamera>>,
    waves: Query<(&FearWave, &Transform)>,
    landscape: Res<Landscape>,
    daylight: Res<Daylight>,
    settings: Res<CrowdSettings>,
) -> Result {
    let has_waves = !waves.is_empty();
    if std::mem::replace(&mut *had_waves, has_waves) || has_waves {
        let (mesh, material) = *entity;
        let daylight = *daylight;
        materials.insert(material.id(), RingMaterial { daylight })?;
        let dust = settings.dust.to_linear().to_vec3();
        let rings = waves.iter().flat_map(|(wave, place)| {
            let (centre, distance_m) = (
                place.translation.xz(),
                place.translation.distance(camera.translation),
            );
            std::iter::once(front(wave, centre, dust)).chain(mark(wave, centre, distance_m))
        });
        meshes.insert(mesh.id(), mesh_of(rings, &landscape))?;
    }
    Ok(())
}

/// It leans back, and so shows from above too.
fn front(wave: &FearWave, centre: Vec2, dust: Vec3) -> Ring {
    let height_m = FRONT_HEIGHT_M + FRONT_RISE * wave.radius_m;
    let left = (4.0 * (1.0 - wave.radius_m / wave.reach_m)).clamp(0.0, 1.0);
    Ring {
        centre,
        radii_m: [wave.radius_m, (wave.radius_m - 2.0 * height_m).max(0.0)],
        height_m,
        color: dust.extend(FRONT_OPACITY * left),
        billowing: 1.0,
        segments: FRONT_SEGMENTS,
    }
}

/// A shaft of light, a ring about it, and a ripple that leaves the ring.
fn mark(wave: &FearWave, centre: Vec2, distance_m: f32) -> impl Iterator<Item = Ring> + use<> {
    let age = wave.radius_m / MARK_UNTIL_M;
    let unit_m = MARK_RADIUS_M * (distance_m / MARK_GROWS_FROM_M).max(1.0);
    let ripple = (3.0 * age).fract();
    let parts = [
        ([0.07, 0.02], 3.0, 1.0),
        ([1.0, 1.25], 0.4, 1.0),
        ([1.0 + 1.6 * ripple, 1.2 + 1.6 * ripple], 0.3, 1.0 - ripple),
    ];
    let parts = parts.into_iter().filter(move |_| age < 1.0);
    parts.map(move |(radii, height, opacity)| Ring {
        centre,
        radii_m: radii.map(|radius| radius * unit_m),
        height_m: height * unit_m,
        color: MARK_COLOR.extend(opacity * (1.0 - age * age)),
        billowing: 0.0,
        segments: MARK_SEGMENTS,
    })
}

/// A vertex's normal holds the lumps of dust so far round, the share of the way up, and the billowing.
fn mesh_of(rings: impl IntoIterator<Item = Ring>, landscape: &Landscape) -> Mesh {
    // Bevy does not take an empty mesh.
    let (mut positions, mut shares) = (vec![Vec3::ZERO], vec![Vec3::ZERO]);
    let (mut colors, mut indices) = (vec![Vec4::ZERO], vec![0; 3]);
    for ring in rings {
        let first = positions.len() as u32;
        let lumps = TAU * ring.radii_m[0] / (LUMP_HEIGHTS * ring.height_m);
        for segment in 0..=ring.segments {
            let round = segment as f32 / ring.segments as f32;
            for (radius_m, up) in ring.radii_m.into_iter().zip([0.0, 1.0]) {
                let ground =
                    landscape.point(ring.centre + Vec2::from_angle(TAU * round) * radius_m);
                positions.push(ground + Vec3::Y * up * ring.height_m);
                // The pattern stays still straight up the valley, where the camera looks.
                shares.push(vec3(lumps * (round - 0.75), up, ring.billowing));
                colors.push(ring.color);
            }
        }
        let quad = |segment| [0, 1, 2, 2, 1, 3].map(|corner| first + 2 * segment + corner);
        indices.extend((0..ring.segments).flat_map(quad));
    }
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, shares)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(indices))
}
