//! Two species on the game's own hills, with a wolf that they run from.
//!
//! The second species is a pony made from the horse, or the glTF file that is given as an argument.

use bevy::prelude::*;
use bevy_horsepower::{
    Creature, Crowd, CrowdModel, CrowdPlugin, FearSource, Headcount, Model, Overrides, Terrain,
    Territory,
};

const HALF_FIELD_M: f32 = 40.0;

fn hills(at: Vec2) -> f32 {
    1.5 * (at.x / 11.0).sin() * (at.y / 14.0).cos()
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CrowdPlugin))
        .insert_resource(Terrain::new(hills))
        .insert_resource(Headcount::frame_rate(60.0).between(120, 400))
        .add_systems(Startup, (set_up_crowd, set_up_scene))
        .add_systems(Update, prowl)
        .run();
}

fn set_up_crowd(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let horse_file = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/horse.glb");
    let file = std::env::args_os().nth(1).unwrap_or(horse_file.into());
    let mut small = Overrides::default();
    small.height_m = Some(1.2);
    let second = CrowdModel::from(Creature::new(&Model::open(file)?, &small)?);

    let field = Territory::rect(Vec2::splat(-HALF_FIELD_M), Vec2::splat(HALF_FIELD_M));
    // Two bands of the second for each band of horses.
    commands.insert_resource(
        Crowd::new(assets.load("horse.glb"), field).with_species(assets.add(second), 2.0),
    );
    Ok(())
}

fn set_up_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut ground = Plane3d::default()
        .mesh()
        .size(200.0, 200.0)
        .subdivisions(100)
        .build();
    if let Some(bevy::mesh::VertexAttributeValues::Float32x3(points)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        for [x, y, z] in points {
            *y = hills(Vec2::new(*x, *z));
        }
    }
    let grass = StandardMaterial {
        base_color: Color::srgb(0.35, 0.5, 0.22),
        perceptual_roughness: 1.0,
        ..default()
    };
    commands.spawn((
        Mesh3d(meshes.add(ground.with_computed_smooth_normals())),
        MeshMaterial3d(materials.add(grass)),
    ));
    commands.spawn((
        FearSource {
            radius_m: 12.0,
            strength: 1.0,
        },
        Mesh3d(meshes.add(Sphere::new(0.6))),
        MeshMaterial3d(materials.add(Color::srgb(0.8, 0.1, 0.1))),
    ));
    let toward_origin = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((
        DirectionalLight {
            shadow_maps_enabled: true,
            ..default()
        },
        toward_origin(-3.0, 3.0, 2.0),
    ));
    commands.spawn((Camera3d::default(), toward_origin(0.0, 12.0, 50.0)));
}

fn prowl(mut wolf: Single<&mut Transform, With<FearSource>>, time: Res<Time>) {
    let at = Vec2::from_angle(0.1 * time.elapsed_secs()) * 25.0;
    wolf.translation = Vec3::new(at.x, hills(at) + 0.6, at.y);
}
