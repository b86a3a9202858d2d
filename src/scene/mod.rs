//! The valley on screen: ground, sky, water and light.

mod material;
mod tiles;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_horsepower::{Clearance, Ground, Land, Terrain};
use horsepower_valley::{HAZE, TO_SUN, Valley};

pub use material::{Materials, to_bevy};

/// The valley that is shown. Replacing it rebuilds the scenery and moves the herd's ground.
#[derive(Resource, Clone, Copy, Default, Deref)]
pub struct Landscape(pub Valley);

impl Ground for Landscape {
    fn height(&self, at: Vec2) -> f32 {
        self.0.height(at)
    }

    fn clearance(&self, at: Vec2) -> Clearance {
        self.0.clearance(at)
    }
}

impl Landscape {
    /// The point of the ground at (x, z).
    pub fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, self.0.height(at), at.y)
    }

    /// Where a ray first meets the ground.
    pub fn hit(&self, ray: Ray3d) -> Option<Vec3> {
        const STEPS: usize = 400;
        const NEAR_ENOUGH_M: f32 = 0.05;
        // No slope is steep enough for a step of this share of the altitude to pass through it.
        const STRIDE: f32 = 0.8;
        let mut point = ray.origin;
        for _ in 0..STEPS {
            let altitude_m = point.y - self.0.height(point.xz());
            if altitude_m < NEAR_ENOUGH_M {
                return Some(point);
            }
            point += ray.direction * altitude_m * STRIDE;
        }
        None
    }
}

/// The haze that every camera on the valley has. It never quite hides the mountains.
pub fn haze() -> DistanceFog {
    DistanceFog {
        color: LinearRgba::from_vec3(HAZE).with_alpha(0.74).into(),
        falloff: FogFalloff::Exponential { density: 0.000_6 },
        ..default()
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(material::plugin)
        .init_resource::<Landscape>()
        .init_resource::<tiles::Tiles>()
        .insert_resource(ClearColor(LinearRgba::from_vec3(HAZE).into()))
        .insert_resource(GlobalAmbientLight {
            color: Color::linear_rgb(0.62, 0.74, 1.0),
            brightness: 520.0,
            ..default()
        })
        .add_systems(Startup, spawn_backdrop)
        .add_systems(
            PreUpdate,
            share_ground.run_if(resource_changed::<Landscape>),
        )
        .add_systems(Update, tiles::refit_tiles.after(crate::camera::MoveCamera));
}

fn share_ground(landscape: Res<Landscape>, mut terrain: ResMut<Terrain>) {
    *terrain = Terrain::new(*landscape);
}

fn spawn_backdrop(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
) {
    let mut add = |mesh| (Mesh3d(meshes.add(to_bevy(mesh))), NotShadowCaster);
    // The shader centres the sky on the eye, so its bounds mean nothing.
    commands.spawn((
        add(horsepower_valley::sky()),
        materials.sky.clone(),
        NoFrustumCulling,
    ));
    commands.spawn((add(horsepower_valley::mountains()), materials.land.clone()));
    commands.spawn((add(horsepower_valley::lakes()), materials.water.clone()));
    commands.spawn((
        DirectionalLight {
            color: Color::linear_rgb(1.0, 0.8, 0.54),
            illuminance: 8200.0,
            ..default()
        },
        Transform::default().looking_to(-TO_SUN, Vec3::Y),
    ));
}
