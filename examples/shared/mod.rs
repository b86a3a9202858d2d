//! What the examples have in common: a flat field, a sun, a camera and the pointer.

#![allow(dead_code, reason = "no example uses all of it")]

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{BakedModel, Model};

/// An app with the crowd's plugin, that looks at the middle of a field from `eye`.
pub fn app(title: &str, eye: Vec3) -> App {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, CrowdPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.75, 0.92)));
    let world = app.world_mut();
    world.resource_mut::<GlobalAmbientLight>().brightness = 500.0;
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        window.title = title.into();
    }
    let sun = DirectionalLight {
        shadow_maps_enabled: true,
        ..default()
    };
    let towards_the_middle = |from| Transform::from_translation(from).looking_at(Vec3::Y, Vec3::Y);
    world.spawn((sun, towards_the_middle(vec3(-3.0, 5.0, 2.0))));
    world.spawn((Camera3d::default(), towards_the_middle(eye)));
    let ground = prop(
        world,
        Plane3d::new(Vec3::Y, Vec2::splat(500.0)),
        Color::srgb(0.35, 0.5, 0.22),
    );
    world.spawn(ground);
    app
}

/// The components that draw a shape in one colour.
pub fn prop<Shape: Into<Mesh>>(
    world: &mut World,
    shape: Shape,
    color: Color,
) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let material = StandardMaterial {
        base_color: color,
        perceptual_roughness: 1.0,
        ..default()
    };
    (
        Mesh3d(world.add_asset(shape)),
        MeshMaterial3d(world.add_asset(material)),
    )
}

/// The built-in horse, at any height. A game would load its own models from `assets/`.
pub fn horse(world: &mut World, height_m: f32) -> Handle<CrowdModel> {
    let model = Model::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/horse.glb"));
    let mut overrides = Overrides::default();
    overrides.height_m = Some(height_m);
    let baked = model.and_then(|model| BakedModel::new(&model, &overrides));
    world.add_asset(baked.expect("the horse is a valid model"))
}

/// A square about a point.
pub fn field(centre: Vec2, side_m: f32) -> Territory {
    Territory::rect(centre - 0.5 * side_m, centre + 0.5 * side_m)
}

#[derive(SystemParam)]
pub struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Pointer<'_, '_> {
    pub fn ray(&self) -> Option<Ray3d> {
        let (camera, place) = *self.camera;
        camera
            .viewport_to_world(place, self.window.cursor_position()?)
            .ok()
    }

    pub fn on_ground(&self) -> Option<Vec3> {
        self.ray()?
            .plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))
    }
}
