//! The pool's far field against the GPU's.

use bevy::camera::visibility::VisibilitySystems;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::light::SimulationLightSystems;
use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use bevy_horsepower::prelude::*;
use bevy_horsepower::{CrowdPool, Drawn, FarField, PoolSettings, Shading};
use horsepower_profile::CountingAllocator;

use crate::picture::{differing_pixels, screenshot, screenshot_now};

const SIZE: UVec2 = UVec2::new(400, 240);
const HORSES: u32 = 1500;

/// A paused herd whose horses are 2 to 9 pixels tall.
fn distant_herd() -> (App, Entity) {
    let (mut app, camera) = super::field_app(SIZE);
    let world = app.world_mut();
    let horse = world.load_asset("horse.glb");
    let field = Territory::rect(vec2(-90.0, -120.0), vec2(90.0, 100.0));
    world.insert_resource(Crowd::new(horse, field));
    world.insert_resource(Headcount::Fixed(HORSES));
    world.insert_resource(ClearColor(Color::srgb(0.45, 0.6, 0.3)));
    world.resource_mut::<CrowdSettings>().gradual = false;
    world.resource_mut::<CrowdSettings>().shadow_distance_m = 0.0;
    let view = Transform::from_xyz(0.0, 45.0, 160.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.entity_mut(camera).insert((view, Msaa::Sample4));
    (0..5).for_each(|_| app.update());
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    (app, camera)
}

fn set_far_field(app: &mut App, who: FarField) {
    app.world_mut().resource_mut::<CrowdSettings>().far_field = who;
}

fn drawn(app: &App) -> Drawn {
    app.world().resource::<CrowdStats>().drawn
}

/// The picture less its background, as a sum for each channel of each 8x8 block.
fn blocks(pixels: &[u8]) -> Vec<i32> {
    let width = SIZE.x as usize;
    let mut sums = vec![0; pixels.len() / 64];
    for (index, &value) in pixels.iter().enumerate() {
        let (channel, x, y) = (index % 4, index / 4 % width, index / 4 / width);
        sums[(y / 8 * width / 8 + x / 8) * 4 + channel] +=
            i32::from(value) - i32::from(pixels[channel]);
    }
    sums
}

fn magnitude(values: impl IntoIterator<Item = i32>) -> f64 {
    values.into_iter().map(|value| f64::from(value.abs())).sum()
}

fn assert_both_draw_alike(app: &mut App, camera: Entity, case: &str) {
    let [gpu, cpu] = [FarField::Gpu, FarField::Cpu].map(|who| {
        set_far_field(app, who);
        blocks(&screenshot(app, camera))
    });
    assert!(
        drawn(app).far_animals > HORSES / 4,
        "{case}: {:?}",
        drawn(app)
    );
    let error = magnitude(gpu.iter().zip(cpu).map(|(gpu, cpu)| gpu - cpu)) / magnitude(gpu);
    println!("{case}: the far fields differ by {error:.2}");
    assert!(error < 0.35, "{case}");
}

#[test]
#[ignore = "needs an adapter"]
fn it_is_off_by_default_and_draws_what_the_gpu_does_with_any_lighting_or_projection() {
    let (mut app, camera) = distant_herd();
    assert_eq!(drawn(&app).far_animals, 0);
    assert_both_draw_alike(&mut app, camera, "full lighting");
    app.world_mut().resource_mut::<CrowdSettings>().shading = Shading::Simple;
    assert_both_draw_alike(&mut app, camera, "simple lighting");
    let orthographic = Projection::from(OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical {
            viewport_height: 90.0,
        },
        ..OrthographicProjection::default_3d()
    });
    app.world_mut().entity_mut(camera).insert(orthographic);
    assert_both_draw_alike(&mut app, camera, "orthographic");
}

#[test]
#[ignore = "needs an adapter"]
fn it_flickers_no_more_than_the_gpu_with_4x_msaa() {
    let (mut app, camera) = distant_herd();
    let mut frames = [Vec::new(), Vec::new()];
    for step in 0..8 {
        for (who, frames) in [FarField::Gpu, FarField::Cpu].into_iter().zip(&mut frames) {
            set_far_field(&mut app, who);
            let take = if step == 0 {
                screenshot
            } else {
                screenshot_now
            };
            frames.push(take(&mut app, camera));
        }
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        app.update();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
    }
    // Smooth motion changes a pixel at a steady rate, and flicker does not.
    let [gpu, cpu] = frames.map(|frames| {
        let jolts = frames.array_windows().flat_map(|[a, b, c]| {
            let values = a.iter().zip(b).zip(c);
            values.map(|((&a, &b), &c)| i32::from(a) - 2 * i32::from(b) + i32::from(c))
        });
        magnitude(jolts)
    });
    println!(
        "the pool's far field flickers {:.2} times as much",
        cpu / gpu
    );
    assert!(cpu > 0.0 && cpu <= gpu, "{cpu} against {gpu}");
}

#[test]
#[ignore = "needs an adapter"]
fn the_thread_count_does_not_change_it() {
    let (mut app, camera) = distant_herd();
    set_far_field(&mut app, FarField::Cpu);
    let [one, seven] = [1, 7].map(|threads| {
        let pool = app.world().resource::<CrowdPool>();
        pool.apply(PoolSettings::with_threads(threads)).unwrap();
        screenshot(&mut app, camera)
    });
    assert_eq!(drawn(&app).far_animals, drawn(&app).animals);
    assert!(one == seven);
}

#[test]
#[ignore = "needs an adapter"]
fn a_wall_hides_the_horses_behind_it_and_not_those_in_front() {
    let (mut app, camera) = distant_herd();
    let world = app.world_mut();
    let mesh = world.add_asset(Rectangle::new(2000.0, 2000.0));
    let material = world.add_asset::<StandardMaterial>(StandardMaterial {
        unlit: true,
        ..Color::srgb(0.4, 0.6, 0.9).into()
    });
    let wall = world.spawn((Mesh3d(mesh), MeshMaterial3d(material))).id();
    let mut covered_with_wall_at = |z| {
        let place = Transform::from_xyz(0.0, 0.0, z);
        app.world_mut().entity_mut(wall).insert(place);
        [FarField::Gpu, FarField::Cpu].map(|who| {
            set_far_field(&mut app, who);
            let picture = screenshot(&mut app, camera);
            differing_pixels(&picture, &picture[..4].repeat(picture.len() / 4)) as f32
        })
    };
    let [all, some, none] = [-130.0, 30.0, 110.0].map(&mut covered_with_wall_at);
    let [gpu, cpu] = [0, 1].map(|who| some[who] / all[who]);
    assert!(
        cpu > 0.1 && cpu < 0.9 && (cpu - gpu).abs() < 0.08,
        "{cpu} against {gpu}"
    );
    assert_eq!(none, [0.0; 2]);
}

#[test]
#[ignore = "needs an adapter"]
fn the_gpu_takes_over_while_there_is_a_second_camera() {
    let (mut app, camera) = distant_herd();
    set_far_field(&mut app, FarField::Cpu);
    let world = app.world_mut();
    let target = world.get::<RenderTarget>(camera).unwrap().clone();
    let second = Camera {
        order: 1,
        ..default()
    };
    let second = world.spawn((Camera3d::default(), second, target)).id();
    (0..3).for_each(|_| app.update());
    assert!(drawn(&app).far_animals == 0 && drawn(&app).animals > HORSES / 4);
    app.world_mut().despawn(second);
    (0..3).for_each(|_| app.update());
    assert!(drawn(&app).far_animals > HORSES / 4);
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The main thread's allocations in one frame's culling, skinning and rasterising.
#[derive(Resource, Default)]
struct Allocations(u64);

#[test]
#[ignore = "needs an adapter"]
fn a_steady_frame_allocates_nothing() {
    let (mut app, _) = distant_herd();
    set_far_field(&mut app, FarField::Cpu);
    let pool = app.world().resource::<CrowdPool>();
    pool.apply(PoolSettings::with_threads(1)).unwrap();
    let lap = |world: &mut World| {
        let count = &mut world.resource_mut::<Allocations>().0;
        *count = CountingAllocator::on_this_thread() - *count;
    };
    let begin = move |world: &mut World| {
        // wgpu allocates if the crowd must wait for its buffer.
        let device = world.resource::<RenderDevice>();
        device.poll(PollType::wait_indefinitely()).unwrap();
        world.insert_resource(Allocations(0));
        lap(world);
    };
    // Bevy's own systems allocate, so they run first.
    let laps = (
        begin
            .in_set(AnimationSystems::Modifiers)
            .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible)
            .after(SimulationLightSystems::CheckLightVisibility),
        lap.after(AnimationSystems::Skin),
    );
    app.init_resource::<Allocations>()
        .add_systems(PostUpdate, laps)
        .edit_schedule(PostUpdate, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    let mut frames = std::iter::repeat_with(|| {
        app.update();
        app.world().resource::<Allocations>().0
    });
    assert!(
        frames.by_ref().take(40).sum::<u64>() > 0,
        "the first frames allocate"
    );
    // A buffer grows now and then, as the herd covers more of the picture.
    let counts: Vec<_> = frames.take(40).collect();
    assert!(
        counts.iter().filter(|&&count| count > 0).count() <= 2,
        "{counts:?}"
    );
}
