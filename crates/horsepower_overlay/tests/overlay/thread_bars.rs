//! The summary's bar for each thread, as it is painted.

use egui::{Color32, Rect, Shape, vec2};

use crate::harness::{OverlayHarness, User, WINDOW, harness, harness_with, hybrid, ms};

/// The opaque rectangles of all meshes: the parts of bars, without their empty tracks.
fn painted(harness: &OverlayHarness) -> Vec<(Rect, Color32)> {
    let meshes = harness
        .output()
        .shapes
        .iter()
        .filter_map(|it| match &it.shape {
            Shape::Mesh(mesh) => Some(mesh),
            _ => None,
        });
    meshes
        .flat_map(|mesh| mesh.vertices.chunks(4))
        .filter(|corners| corners[0].color.is_opaque())
        .map(|corners| {
            (
                Rect::from_two_pos(corners[0].pos, corners[3].pos),
                corners[0].color,
            )
        })
        .collect()
}

/// The colour of the longest part of a bar, which is `animate`, and of the shortest.
fn extreme_colors(harness: &OverlayHarness) -> [Color32; 2] {
    let mut parts = painted(harness);
    parts.sort_by(|a, b| b.0.height().total_cmp(&a.0.height()));
    [parts[0].1, parts[parts.len() - 1].1]
}

#[test]
fn every_thread_has_a_bar_that_can_be_seen_even_when_the_frame_is_mostly_waiting() {
    for (threads, least) in [
        (2, vec2(90.0, 40.0)),
        (16, vec2(10.0, 40.0)),
        (64, vec2(5.0, 20.0)),
        (128, vec2(3.0, 12.0)),
    ] {
        let mut harness = harness(threads);
        harness.state_mut().readings.frame.total = ms(400);
        harness.wait(1.0);
        let [animate, _] = extreme_colors(&harness);
        let mut bars = painted(&harness);
        bars.retain(|&(_, color)| color == animate);
        assert_eq!(bars.len(), threads);
        for (index, (bar, _)) in bars.iter().enumerate() {
            assert!(
                bar.width() >= least.x && bar.height() >= least.y,
                "{threads}: {bar:?}"
            );
            assert!(harness.rect_of("Time per thread").contains_rect(*bar));
            assert!(
                !bars[..index]
                    .iter()
                    .any(|(other, _)| other.intersects(*bar))
            );
        }
    }
}

#[test]
fn hovering_a_bar_gives_that_threads_time_per_stage() {
    let mut harness = harness(128);
    let (last, _) = *painted(&harness).last().unwrap();
    harness.hover_at(last.center());
    harness.run_steps(3);
    assert!(harness.sees("worker 127: busy for 50% of a frame\nsteer: 4.00 ms\nanimate: 16.0 ms"));
}

#[test]
fn threads_are_grouped_by_kind_of_core_whatever_their_order() {
    let mut harness = harness_with(hybrid(2, 4), WINDOW, 1.0);
    // The last two wrap round onto a performance core.
    harness.state_mut().tuning.threads = Some(10);
    harness.wait(1.0);
    let efficiency = harness.rect_of("4 efficiency");
    assert!(harness.rect_of("6 performance").right() < efficiency.left());
    for (offset, thread) in [(-16.0, "worker 9:"), (4.0, "worker 4:")] {
        harness.hover_at(efficiency.left_top() + vec2(offset, -20.0));
        harness.run_steps(3);
        assert!(harness.sees(thread), "{thread}");
    }
}

#[test]
fn no_kind_of_core_is_claimed_where_the_os_does_not_tell() {
    let mut harness = harness_with(hybrid(2, 4), WINDOW, 1.0);
    harness.state_mut().knows_cpus = false;
    harness.wait(1.5);
    assert!(harness.sees("8 on cores that the system chooses") && !harness.sees("efficiency"));
}

#[test]
fn a_stage_keeps_its_colour_when_others_come_before_it() {
    let mut harness = harness(2);
    let [animate, steer] = extreme_colors(&harness);
    assert_ne!(animate, steer);
    harness.state_mut().readings.stages = vec!["animate", "steer"];
    harness.wait(1.0);
    assert_eq!(extreme_colors(&harness), [steer, animate]);

    let count =
        |harness: &OverlayHarness| painted(harness).iter().filter(|it| it.1 == steer).count();
    assert_eq!(count(&harness), 2);
    // The panel has a bar and a row of its table for each thread.
    harness.open("Threads");
    assert_eq!(count(&harness), 6);
}
