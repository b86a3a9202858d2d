//! A model's alpha mask, sides and sampler, on an animal that is one upright card.

use std::io::Cursor;

use bevy::core_pipeline::prepass::{DepthPrepass, NormalPrepass};
use bevy::prelude::*;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{BakedModel, FarField, Model};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::picture::{differing_pixels, screenshot};

const SIZE: UVec2 = UVec2::new(240, 160);

/// A card 2 m square that faces +z. Its u goes from `u` to `u + 1`.
fn card(pixels: &RgbaImage, u: f32, mut material: Value, sampler: &Value) -> CrowdModel {
    let corners = [
        [0.0, 0.0],
        [1.0, 0.0],
        [1.0, 1.0],
        [0.0, 0.0],
        [1.0, 1.0],
        [0.0, 1.0_f32],
    ];
    let positions = corners.map(|[x, y]| [2.0 * x - 1.0, 2.0 * y, 0.0]);
    let uvs = corners.map(|[x, y]| [u + x, y]);
    let weights = [[1.0, 0.0, 0.0, 0.0]; 6];
    // The zeros are the joint indices, and a clip's one key.
    let numbers = [
        positions.as_flattened(),
        uvs.as_flattened(),
        weights.as_flattened(),
        &[0.0; 6],
    ]
    .concat();
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let accessor = |first: usize, count: usize, shape: &str| json!({"bufferView": 0, "byteOffset": 4 * first, "count": count, "type": shape, "componentType": 5126});
    material["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
    let gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "card.bin", "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [
            accessor(0, 6, "VEC3"), accessor(18, 6, "VEC2"), accessor(54, 1, "SCALAR"), accessor(54, 1, "VEC3"),
            accessor(30, 6, "VEC4"),
            {"bufferView": 0, "byteOffset": 4 * 54, "count": 6, "type": "VEC4", "componentType": 5121},
        ],
        "images": [{"uri": "card.png"}],
        "samplers": [sampler],
        "textures": [{"source": 0, "sampler": 0}],
        "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 4, "JOINTS_0": 5}, "material": 0}]}],
        "nodes": [{}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0]}],
        "animations": [{
            "samplers": [{"input": 2, "output": 3}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png).unwrap();
    let read = |name: &str| {
        Ok(if name == "card.bin" {
            &bytes
        } else {
            png.get_ref()
        }
        .clone())
    };
    let model = Model::from_bytes("card", gltf.to_string().as_bytes(), read).unwrap();
    BakedModel::new(&model, &default()).unwrap().into()
}

/// A quarter of it is red strands.
fn hair(material: Value) -> CrowdModel {
    let strands = RgbaImage::from_fn(64, 64, |x, _| {
        Rgba([255, 0, 0, if x % 16 < 4 { 255 } else { 0 }])
    });
    card(&strands, 0.0, material, &json!({}))
}

struct Stage {
    app: App,
    camera: Entity,
}

impl Stage {
    fn new() -> Self {
        let (mut app, camera) = super::field_app(SIZE);
        app.insert_resource(Headcount::Fixed(0))
            .insert_resource(ClearColor(Color::WHITE));
        app.world_mut().resource_mut::<CrowdSettings>().gradual = false;
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        let mut stage = Self { app, camera };
        stage.look_from(vec3(0.0, 1.0, 3.5));
        stage
    }

    fn look_from(&mut self, eye: Vec3) {
        let view = Transform::from_translation(eye).looking_at(Vec3::Y, Vec3::Y);
        self.app.world_mut().entity_mut(self.camera).insert(view);
    }

    fn picture(&mut self, model: CrowdModel, heading: Vec2) -> Vec<u8> {
        let world = self.app.world_mut();
        let model = world.add_asset(model);
        world.insert_resource(Crowd::new(
            model,
            Territory::rect(Vec2::splat(-8.0), Vec2::splat(8.0)),
        ));
        (0..3).for_each(|_| self.app.update());
        let movement = Movement(Motion {
            heading,
            ..default()
        });
        let animal = self.app.world_mut().spawn((Animal::new(0), movement)).id();
        let picture = screenshot(&mut self.app, self.camera);
        self.app.world_mut().despawn(animal);
        picture
    }
}

fn count(picture: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> f32 {
    picture.chunks(4).filter(|pixel| is_wanted(pixel)).count() as f32
}

fn red(picture: &[u8]) -> f32 {
    count(picture, |pixel| pixel[0] / 2 > pixel[2])
}

#[track_caller]
fn assert_about_a_quarter(share: f32) {
    assert!((0.15..0.36).contains(&share), "{share}");
}

#[test]
#[ignore = "needs an adapter"]
fn a_mask_cuts_holes_from_both_sides_and_at_any_distance() {
    let mut stage = Stage::new();
    let masked = || hair(json!({"alphaMode": "BLEND", "doubleSided": true}));
    let slab = red(&stage.picture(hair(json!({})), Vec2::Y));
    assert!(slab > 5000.0);
    assert_eq!(red(&stage.picture(hair(json!({})), -Vec2::Y)), 0.0);

    let [front, back] = [Vec2::Y, -Vec2::Y].map(|heading| stage.picture(masked(), heading));
    assert_about_a_quarter(red(&front) / slab);
    assert_about_a_quarter(red(&back) / slab);
    let reddest = |picture: &[u8]| {
        picture
            .chunks(4)
            .map(|p| p[0].saturating_sub(p[2]))
            .max()
            .unwrap()
    };
    assert!(
        reddest(&front).abs_diff(reddest(&back)) < 6,
        "the back is not lit as the front is"
    );

    for prepass in 0..2 {
        let mut camera = stage.app.world_mut().entity_mut(stage.camera);
        camera.insert(DepthPrepass);
        if prepass == 1 {
            camera.insert(NormalPrepass);
        }
        assert!(differing_pixels(&front, &stage.picture(masked(), Vec2::Y)) < 50);
    }

    // The pool blends a pixel's samples, so the measure here is how much blue is taken away.
    let ink = |picture: Vec<u8>| -> f32 {
        let taken = |p: &[u8]| f32::from(p[0].saturating_sub(p[2]));
        picture.chunks(4).map(taken).sum()
    };
    for (distance_m, far_field) in [(20.0, FarField::Gpu), (60.0, FarField::Cpu)] {
        stage.look_from(vec3(0.0, 1.0, distance_m));
        stage
            .app
            .world_mut()
            .resource_mut::<CrowdSettings>()
            .far_field = far_field;
        let [cut, whole] =
            [masked(), hair(json!({}))].map(|model| ink(stage.picture(model, Vec2::Y)));
        assert!(
            (0.08..0.45).contains(&(cut / whole)),
            "{cut} of {whole} at {distance_m} m"
        );
    }
}

#[test]
#[ignore = "needs an adapter"]
fn a_mask_cuts_holes_in_the_shadow() {
    let mut stage = Stage::new();
    let world = stage.app.world_mut();
    let ground = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(50.0))));
    let material = MeshMaterial3d(world.add_asset::<StandardMaterial>(Color::WHITE));
    world.spawn((ground, material));
    let (mut sun, mut place) = (world
        .query::<(&mut DirectionalLight, &mut Transform)>()
        .single_mut(world))
    .unwrap();
    sun.shadow_maps_enabled = true;
    *place = Transform::from_xyz(0.0, 1.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y);
    // From straight above, the card is a line and its shadow is a square.
    let above = Transform::from_xyz(0.0, 6.0, 0.0).looking_at(Vec3::ZERO, Vec3::Z);
    world.entity_mut(stage.camera).insert(above);

    let [cut, whole] = ["MASK", "OPAQUE"].map(|mode| {
        let picture = stage.picture(
            hair(json!({"alphaMode": mode, "doubleSided": true})),
            Vec2::Y,
        );
        count(&picture, |pixel| pixel[1] < picture[1] - picture[1] / 4)
    });
    assert!(whole > 2000.0, "{whole}");
    assert_about_a_quarter(cut / whole);
}

#[test]
#[ignore = "needs an adapter"]
fn the_files_wrapping_and_filter_are_used() {
    let mut stage = Stage::new();
    let red_then_blue = RgbaImage::from_fn(2, 1, |x, _| {
        Rgba([[255, 0, 0, 255], [0, 0, 255, 255]][x as usize])
    });
    // The colours a quarter and three quarters of the way across, and the pixels that mix the two.
    let mut look = |sampler: Value| {
        let picture = stage.picture(card(&red_then_blue, -1.0, json!({}), &sampler), Vec2::Y);
        let is_red = [SIZE.x / 2 - 28, SIZE.x / 2 + 28].map(|x| {
            let pixel = &picture[4 * (SIZE.y / 2 * SIZE.x + x) as usize..];
            pixel[0] > pixel[2]
        });
        let is_purple = |p: &[u8]| p[0].min(p[2]).saturating_sub(p[1]) > 15;
        (is_red, count(&picture, is_purple))
    };
    let (repeated, mixed) = look(json!({}));
    assert!(
        repeated == [true, false] && mixed > 1000.0,
        "{repeated:?}, {mixed}"
    );
    assert_eq!(look(json!({"wrapS": 33071})), ([true, true], 0.0));
    assert_eq!(look(json!({"wrapS": 33648})).0, [false, true]);
    assert_eq!(look(json!({"magFilter": 9728})), ([true, false], 0.0));
}
