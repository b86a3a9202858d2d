//! What a game can change about how one animal is drawn.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_horsepower::prelude::*;

use crate::picture::{differing_pixels, screenshot};

const SIZE: UVec2 = UVec2::new(320, 200);

/// A paused app with one grey horse, its camera, and the horse.
pub fn lone_horse() -> (App, Entity, Entity) {
    let (mut app, camera) = super::field_app(SIZE);
    app.insert_resource(Headcount::Fixed(0));
    let world = app.world_mut();
    world.resource_mut::<CrowdSettings>().gradual = false;
    let side_on = Movement(Motion {
        heading: Vec2::X,
        size: 2.0,
        ..default()
    });
    let grey = Coat {
        color: CoatColor::Grey,
        variation: 0,
    };
    let horse = world.spawn((Animal::new(0), side_on, grey)).id();
    app.update();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    (app, camera, horse)
}

fn covered(picture: &[u8]) -> usize {
    differing_pixels(picture, &picture[..4].repeat(picture.len() / 4))
}

fn add_camera(app: &mut App, extras: impl Bundle) -> Entity {
    let image = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::Image(app.world_mut().add_asset(image).into());
    app.world_mut()
        .spawn((Camera3d::default(), target, Msaa::Off, extras))
        .id()
}

#[test]
#[ignore = "needs an adapter"]
fn an_animal_can_be_tinted_hidden_and_put_on_another_cameras_layer() {
    let (mut app, camera, horse) = lone_horse();
    let plain = screenshot(&mut app, camera);
    assert!(covered(&plain) > 500);

    app.world_mut().entity_mut(horse).insert(Tint(Color::WHITE));
    assert_eq!(differing_pixels(&plain, &screenshot(&mut app, camera)), 0);
    app.world_mut()
        .entity_mut(horse)
        .insert(Tint(Color::linear_rgb(1.0, 0.0, 0.0)));
    let red = screenshot(&mut app, camera);
    assert!(
        red.chunks(4)
            .filter(|pixel| pixel[0] / 2 > pixel[1])
            .count()
            > covered(&plain) / 2
    );

    app.world_mut()
        .entity_mut(horse)
        .remove::<Tint>()
        .insert(Visibility::Hidden);
    assert_eq!(covered(&screenshot(&mut app, camera)), 0);

    let view = *app.world().get::<Transform>(camera).unwrap();
    let second = add_camera(&mut app, (view, RenderLayers::from_layers(&[70])));
    app.world_mut()
        .entity_mut(horse)
        .insert((Visibility::Visible, RenderLayers::from_layers(&[70])));
    let is_seen =
        |app: &mut App| [camera, second].map(|camera| covered(&screenshot(app, camera)) > 100);
    assert_eq!(is_seen(&mut app), [false, true]);
    app.world_mut().entity_mut(horse).remove::<RenderLayers>();
    assert_eq!(is_seen(&mut app), [true, false]);
}

#[test]
#[ignore = "needs an adapter"]
fn a_banking_animal_is_drawn_where_its_joints_are_said_to_be() {
    let (mut app, camera, horse) = lone_horse();
    let altitude = Altitude {
        height_m: 1.5,
        pitch_rad: 0.6,
        bank_rad: 0.9,
    };
    app.world_mut()
        .entity_mut(horse)
        .insert((altitude, Tint(Color::linear_rgb(4.0, 0.0, 0.0))));
    let picture = screenshot(&mut app, camera);
    for name in ["head", "pelvis"] {
        let find = |In((horse, name)), animals: Animals| animals.joint(horse, name);
        let joint: Option<Transform> = app
            .world_mut()
            .run_system_cached_with(find, (horse, name))
            .unwrap();
        let (lens, place) = (
            app.world().get::<Camera>(camera).unwrap(),
            app.world().get(camera).unwrap(),
        );
        let at = lens
            .world_to_viewport(place, joint.unwrap().translation)
            .unwrap()
            .as_uvec2();
        let pixel = &picture[4 * (at.y * SIZE.x + at.x) as usize..][..3];
        assert!(pixel[0] > pixel[1].saturating_add(20), "{name}: {pixel:?}");
    }
}

#[test]
#[ignore = "needs an adapter"]
fn a_minimap_does_not_change_the_main_views_shadows() {
    let (mut app, camera, _) = lone_horse();
    let world = app.world_mut();
    let ground = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(50.0))));
    let material = MeshMaterial3d(world.add_asset::<StandardMaterial>(Color::WHITE));
    world.spawn((ground, material));
    let (mut sun, mut place) = world
        .query::<(&mut DirectionalLight, &mut Transform)>()
        .single_mut(world)
        .unwrap();
    sun.shadow_maps_enabled = true;
    *place = Transform::from_xyz(-1.0, 1.5, -1.0).looking_at(Vec3::ZERO, Vec3::Y);

    // A real shadow beside a far minimap, and then a blob beside a near one.
    let pictures = [(80.0, 300.0), (10.0, 8.0)].map(|(shadow_distance_m, minimap_m)| {
        app.world_mut()
            .resource_mut::<CrowdSettings>()
            .shadow_distance_m = shadow_distance_m;
        let alone = screenshot(&mut app, camera);
        let above = Transform::from_xyz(0.0, minimap_m, 0.0).looking_at(Vec3::ZERO, Vec3::Z);
        let zoomed = Projection::from(OrthographicProjection {
            scale: 0.05,
            ..OrthographicProjection::default_3d()
        });
        let minimap = add_camera(&mut app, (above, zoomed));
        let differing = differing_pixels(&alone, &screenshot(&mut app, camera));
        app.world_mut().despawn(minimap);
        (alone, differing)
    });
    let between_kinds = differing_pixels(&pictures[0].0, &pictures[1].0);
    assert!(
        between_kinds > 100
            && pictures
                .iter()
                .all(|(_, differing)| differing * 10 < between_kinds)
    );
}
