//! Chooses each animal's two clips from its gait, and advances them with its ground speed.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use horsepower_anim::Playback;
use horsepower_herd::{Gait, Motion};
use horsepower_pool::Stage;

use super::phase::next_phase;
use super::play_clip::PlayClip;
use crate::core::{
    Animal, AnimalInfo, Clips, CrowdPool, FrameTimings, GaitBlend, GaitClip, GaitClips, Movement,
    SpeciesTable, column,
};
use crate::population::HasBadMotion;

/// About half a stride.
const GAIT_FADE_S: f32 = 0.3;
/// Lowering the head to graze is slow.
const REST_FADE_S: f32 = 0.9;
/// A fade that is already out of date ends within this, so that the next can start.
const HURRIED_FADE_S: f32 = 0.15;

fn advance(
    gait_clips: &GaitClips,
    blend: &mut GaitBlend,
    playback: &mut Playback,
    motion: &Motion,
    dt_s: f32,
) {
    let [from, to] = blend.fade.get_or_insert([motion.gait; 2]);
    if *to != motion.gait && (playback.blend >= 1.0 || from == to) {
        (*from, *to) = (*to, motion.gait);
        playback.phases[0] = playback.phases[1];
        playback.blend = 0.0;
    }
    let fade_s = match motion.gait {
        gait if gait != *to => HURRIED_FADE_S,
        gait if gait >= Gait::Walk => GAIT_FADE_S,
        _ => REST_FADE_S,
    };
    playback.blend = (playback.blend + dt_s / fade_s).min(1.0);

    let pair = [gait_clips.get(*from), gait_clips.get(*to)];
    // Two gaits share one stride length, and so stay in phase.
    let travelling = pair.iter().all(|entry| entry.stride_m > 0.0);
    let shared_m = travelling.then(|| pair[0].stride_m.lerp(pair[1].stride_m, playback.blend));
    for (phase, entry) in playback.phases.iter_mut().zip(pair) {
        let stride_m = shared_m.unwrap_or(entry.stride_m);
        *phase = next_phase(*phase, GaitClip { stride_m, ..entry }, motion, dt_s);
    }
    playback.clips = pair.map(|entry| entry.clip);
}

pub(super) fn advance_clips(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    pool: Res<CrowdPool>,
    species: Res<SpeciesTable>,
    time: Res<Time>,
    bad_motion: Res<HasBadMotion>,
    mut animals: Query<
        (
            &AnimalInfo,
            &Movement,
            Option<&mut GaitBlend>,
            &mut Clips,
            Has<PlayClip>,
        ),
        With<Animal>,
    >,
) -> Result {
    static CLIPS: Stage = Stage::new("gaits");
    let _timer = timings.animate.time("gaits");
    let dt_s = time.delta_secs();
    let check = |movements: &[Movement]| {
        if !movements.iter().all(|movement| movement.is_finite()) {
            bad_motion.set();
        }
    };
    for (infos, movements, blends, clips, plays_one) in animals.contiguous_iter_mut()? {
        let Some(blends) = blends.filter(|_| !plays_one) else {
            pool.for_each_mut(&CLIPS, movements, |_, movements| check(movements));
            continue;
        };
        let table = (infos, movements, column(blends), column(clips));
        pool.for_each_mut(&CLIPS, table, |_, (infos, movements, blends, clips)| {
            for (((info, movement), blend), clips) in
                infos.iter().zip(movements).zip(blends).zip(clips)
            {
                if let Some(species) = species.get(usize::from(info.species)) {
                    advance(&species.gait_clips, blend, clips, movement, dt_s);
                }
            }
            check(movements);
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT_S: f32 = 1.0 / 30.0;

    /// Clip `n` plays gait `n` in a second, and covers `n - 2` metres if that is positive.
    fn gait_clips() -> GaitClips {
        GaitClips(std::array::from_fn(|gait| GaitClip {
            clip: gait as u32,
            seconds: 1.0,
            stride_m: (gait as u32).saturating_sub(2) as f32,
        }))
    }

    fn play(stretches: &[(Gait, f32, usize)]) -> Vec<Playback> {
        let (mut blend, mut playback) = (GaitBlend::default(), Playback::default());
        let frames = stretches.iter().flat_map(|&(gait, speed_mps, frames)| {
            std::iter::repeat_n(
                Motion {
                    gait,
                    speed_mps,
                    ..default()
                },
                frames,
            )
        });
        frames
            .map(|motion| {
                advance(&gait_clips(), &mut blend, &mut playback, &motion, DT_S);
                playback
            })
            .collect()
    }

    #[test]
    fn playback_follows_ground_speed() {
        let half_a_second = play(&[(Gait::Trot, 3.0, 15)]);
        assert!((half_a_second[14].phases[1] - 1.5 / 2.0).abs() < 1e-4);
    }

    #[test]
    fn gaits_fade_in_phase() {
        let frames = play(&[(Gait::Walk, 1.5, 20), (Gait::Trot, 3.0, 20)]);
        assert_eq!(frames[20].clips, [Gait::Walk as u32, Gait::Trot as u32]);
        assert!(frames[20].blend < 0.2 && frames[39].blend == 1.0);
        assert!(
            frames
                .iter()
                .all(|frame| frame.phases[0] == frame.phases[1])
        );
    }

    #[test]
    fn no_clip_leaves_while_it_still_shows() {
        let frames = play(&[
            (Gait::Idle, 0.0, 5),
            (Gait::Graze, 0.0, 5),
            (Gait::Gallop, 9.0, 20),
        ]);
        for pair in frames
            .windows(2)
            .filter(|pair| pair[0].clips != pair[1].clips)
        {
            assert!(
                pair[0].blend == 1.0 || pair[0].clips[0] == pair[0].clips[1],
                "{pair:?}"
            );
            assert_eq!(pair[0].clips[1], pair[1].clips[0]);
        }
        assert_eq!(frames[29].clips[1], Gait::Gallop as u32);
    }

    #[test]
    fn a_bad_speed_does_not_poison_the_phase() {
        let frames = play(&[(Gait::Walk, f32::NAN, 1), (Gait::Walk, 1.5, 2)]);
        assert!(frames[2].phases[1] > 0.0);
    }
}
