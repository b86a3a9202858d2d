//! Clips by name, footfalls, joints and attachments.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

/// An app with no herd, and one horse of the game's own.
fn lone_horse(motion: Motion) -> (App, Entity) {
    let (mut app, horse) = app(0, 1);
    let horse = app
        .world_mut()
        .spawn((AnimalModel(horse), Movement(motion)))
        .id();
    step(&mut app, 2);
    (app, horse)
}

fn walking() -> Motion {
    Motion {
        gait: Gait::Walk,
        speed_mps: 1.5,
        ..default()
    }
}

fn clips(app: &App, horse: Entity) -> Playback {
    app.world().get::<Clips>(horse).unwrap().0
}

fn joint(app: &mut App, horse: Entity, name: &'static str) -> Transform {
    ask(app, move |animals| animals.joint(horse, name)).unwrap()
}

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn listen_for_ends(app: &mut App) {
    let hear = |ended: On<ClipEnded>, mut heard: ResMut<Heard>| heard.0.push(ended.clip.clone());
    app.init_resource::<Heard>().add_observer(hear);
}

#[test]
fn a_clip_fades_in_plays_once_says_so_and_fades_back_to_the_gait() {
    let (mut app, horse) = lone_horse(walking());
    listen_for_ends(&mut app);
    let walk = clips(&app, horse).clips[1];
    let (graze, seconds) = ask(&mut app, move |animals| {
        let model = animals.model(horse).unwrap();
        (
            model.find_clip("graze").unwrap(),
            model.cycle(model.clip_for(Role::Graze)).seconds,
        )
    });
    insert(&mut app, horse, PlayClip::once("graze"));
    let (mut head, mut frames) = (joint(&mut app, horse, "head").translation, 0);
    while app.world().get::<PlayClip>(horse).is_some() {
        app.update();
        frames += 1;
        let before = std::mem::replace(&mut head, joint(&mut app, horse, "head").translation);
        assert!(head.distance(before) < 0.4, "a jump in frame {frames}");
        assert!(
            frames != 3
                || (clips(&app, horse).clips == [walk, graze]
                    && (clips(&app, horse).blend - 0.5).abs() < 0.01)
        );
        let is_early = frames as f32 / 30.0 < seconds - 0.01;
        assert!(!is_early || app.world().resource::<Heard>().0.is_empty());
    }
    assert!((frames as f32 / 30.0 - seconds - 0.2).abs() < 0.1);
    app.update();
    assert_eq!(clips(&app, horse).clips, [walk; 2]);
    assert_eq!(app.world().resource::<Heard>().0, ["graze"]);
}

#[test]
fn a_held_clip_stays_on_its_last_frame_and_an_unknown_one_ends_at_once() {
    let (mut app, horse) = lone_horse(walking());
    listen_for_ends(&mut app);
    insert(&mut app, horse, PlayClip::once("fly"));
    app.update();
    insert(&mut app, horse, PlayClip::once("gallop").and_hold());
    step(&mut app, 100);
    assert_eq!(
        (clips(&app, horse).phases[1], clips(&app, horse).blend),
        (1.0, 1.0)
    );
    assert_eq!(app.world().resource::<Heard>().0, ["fly", "gallop"]);
}

#[test]
fn each_stride_has_four_footfalls_under_the_animal_that_asks() {
    #[derive(Resource, Default)]
    struct Steps(Vec<Footfall>);
    let position = vec2(30.0, -8.0);
    let (mut app, horse) = lone_horse(Motion {
        position,
        ..walking()
    });
    app.init_resource::<Steps>()
        .add_observer(|step: On<Footfall>, mut steps: ResMut<Steps>| steps.0.push(*step));
    step(&mut app, 60);
    insert(&mut app, horse, Footfalls::default());
    // Ten strides of 1.04 s.
    step(&mut app, 313);
    let steps = &app.world().resource::<Steps>().0;
    assert!(steps.len().abs_diff(40) <= 1, "{}", steps.len());
    assert!(
        steps
            .iter()
            .all(|step| step.position.y == 0.0 && step.position.xz().distance(position) < 1.5)
    );
    assert!(
        steps
            .windows(5)
            .all(|five| five[0].joint == five[4].joint && five[0].joint != five[1].joint)
    );
}

#[test]
fn an_attachment_and_its_children_are_at_the_joint_in_the_same_frame_and_go_with_the_animal() {
    let (mut app, horse) = lone_horse(Motion {
        heading: Vec2::X,
        size: 2.0,
        ..walking()
    });
    let above = Transform::from_xyz(0.0, 0.25, 0.0);
    let hat = app
        .world_mut()
        .spawn(AttachedTo::joint(horse, "head").with_offset(above))
        .id();
    let feather = app.world_mut().spawn((ChildOf(hat), above)).id();
    for frame in 0..20 {
        app.world_mut().get_mut::<Movement>(horse).unwrap().position = vec2(0.0, frame as f32);
        app.update();
        let head = joint(&mut app, horse, "head");
        assert!(
            head.translation
                .abs_diff_eq(vec3(2.3, 3.6, frame as f32), 0.6),
            "{head:?}"
        );
        assert!((head.rotation * Vec3::Z).x > 0.8);
        let found = app
            .world()
            .get::<GlobalTransform>(feather)
            .unwrap()
            .translation();
        assert!(found.abs_diff_eq(head.translation + head.rotation * Vec3::Y, 1e-3));
    }
    app.world_mut().despawn(horse);
    assert!(app.world().get_entity(feather).is_err());
}

#[test]
fn a_head_turns_towards_its_target_up_to_its_limit() {
    let (mut app, horse) = lone_horse(default());
    app.world_mut().entity_mut(horse).remove::<GaitBlend>();
    let rest = joint(&mut app, horse, "head");
    let mut yaw_looking_at = |way: Option<Vec3>| {
        match way {
            Some(way) => insert(&mut app, horse, LookAt::new("head", rest.translation + way)),
            None => _ = app.world_mut().entity_mut(horse).remove::<LookAt>(),
        }
        app.update();
        (joint(&mut app, horse, "head").rotation * rest.rotation.inverse())
            .to_euler(EulerRot::YXZ)
            .0
    };
    let yaws = [Some(vec3(1.0, 0.0, 2.0)), Some(Vec3::NEG_X), None].map(&mut yaw_looking_at);
    assert!(
        Vec3::from(yaws).abs_diff_eq(vec3(0.5_f32.atan(), -0.9, 0.0), 1e-3),
        "{yaws:?}"
    );
}

#[test]
fn a_modifier_can_set_a_joint_outright() {
    struct Pin(Transform);
    impl PoseModifier for Pin {
        fn modify(&self, pose: &mut AnimalPose) {
            let head = pose.model().find_joint("head").unwrap();
            pose.set_joint(head, self.0.translation, self.0.rotation);
        }
    }
    let (mut app, horse) = lone_horse(walking());
    let wanted = Transform::from_xyz(0.2, 1.7, 1.0).with_rotation(Quat::from_rotation_z(0.4));
    app.world_mut()
        .resource_mut::<PoseModifiers>()
        .insert(Pin(wanted));
    step(&mut app, 7);
    let head = joint(&mut app, horse, "head");
    assert!(
        head.translation.abs_diff_eq(wanted.translation, 1e-4)
            && head.rotation.angle_between(wanted.rotation) < 2e-3
    );
}

#[test]
fn the_games_own_animals_do_not_step_in_time() {
    let (mut app, horse) = app(0, 1);
    let horses = [(); 8].map(|()| {
        app.world_mut()
            .spawn((AnimalModel(horse.clone()), Movement(walking())))
            .id()
    });
    step(&mut app, 3);
    let phases = horses.map(|horse| clips(&app, horse).phases[1]);
    let spread = phases.into_iter().fold(0.0, f32::max) - phases.into_iter().fold(1.0, f32::min);
    assert!(spread > 0.3, "{phases:?}");
}
