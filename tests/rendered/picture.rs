//! Every way of skinning draws the same picture.

use std::sync::mpsc;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_horsepower::{CrowdSettings, CrowdStats, Headcount, Kernel, Skinning};

/// Long enough for animals to grow in, levels of detail to settle and materials to change.
const SETTLING_FRAMES: usize = 25;

pub fn screenshot(app: &mut App, camera: Entity) -> Vec<u8> {
    (0..SETTLING_FRAMES).for_each(|_| app.update());
    screenshot_now(app, camera)
}

pub fn screenshot_now(app: &mut App, camera: Entity) -> Vec<u8> {
    let (sender, receiver) = mpsc::channel();
    let target = app.world().get::<RenderTarget>(camera).unwrap().clone();
    app.world_mut()
        .spawn(Screenshot(target))
        .observe(move |captured: On<ScreenshotCaptured>| {
            sender.send(captured.image.data.clone().unwrap()).unwrap();
        });
    loop {
        app.update();
        if let Ok(pixels) = receiver.try_recv() {
            return pixels;
        }
    }
}

pub fn differing_pixels(a: &[u8], b: &[u8]) -> usize {
    const VISIBLE: u8 = 12;
    let differ = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > VISIBLE);
    a.chunks(4).zip(b.chunks(4)).filter(differ).count()
}

#[test]
#[ignore = "needs an adapter"]
fn both_skinning_modes_and_every_kernel_draw_the_same_picture() {
    let (mut app, camera) = super::field_app(UVec2::new(400, 240));
    screenshot(&mut app, camera);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let first = screenshot(&mut app, camera);
    let background = first[..4].repeat(first.len() / 4);
    let covered = differing_pixels(&first, &background);
    assert!(covered > 3000, "the horses cover only {covered} pixels");

    for kernel in Kernel::available() {
        for skinning in [Skinning::Gpu, Skinning::Cpu] {
            let mut settings = app.world_mut().resource_mut::<CrowdSettings>();
            (settings.kernel, settings.skinning) = (kernel, skinning);
            let differing = differing_pixels(&first, &screenshot(&mut app, camera));
            assert!(
                differing * 100 < covered,
                "{kernel}, {skinning:?}: {differing} of {covered} pixels differ"
            );
        }
    }

    app.world_mut()
        .entity_mut(camera)
        .insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let differing = differing_pixels(&first, &screenshot(&mut app, camera));
    assert!(
        differing * 100 < covered,
        "with prepasses, {differing} of {covered} pixels differ"
    );

    let few = app.world().resource::<CrowdStats>().drawn;
    app.insert_resource(Headcount::Fixed(1400));
    (0..3).for_each(|_| app.update());
    let many = app.world().resource::<CrowdStats>().drawn;
    assert!(
        many.animals > 50 * few.animals && many.draw_calls <= 16,
        "{many:?}"
    );
}
