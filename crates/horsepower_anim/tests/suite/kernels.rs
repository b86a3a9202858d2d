//! Every tuned kernel against the reference.

use std::panic::catch_unwind;
use std::ptr::NonNull;

use glam::Vec3;
use horsepower_anim::{Animator, Kernel, MAX_LANES, Playback, Role, WriteOnlyWords};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::file::TestFile;
use crate::posing::{Output, extent, playing, reference, skins, worst_errors};
use crate::{HORSE, seeded};

fn herd(clips: u32) -> impl Strategy<Value = Vec<Playback>> {
    let animal = (
        [0..clips, 0..clips],
        [0.0..=1.0_f32, 0.0..=1.0],
        0.0..=1.0_f32,
    );
    let animal = animal.prop_map(|(clips, phases, blend)| Playback {
        clips,
        phases,
        blend,
    });
    vec(animal, 1..=MAX_LANES + 1)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_horse_is_within_a_millimetre_and_a_degree(animals in herd(7)) {
        for lod in 0..HORSE.lods().len() {
            let (metres, degrees) = worst_errors(&HORSE, lod, &animals);
            prop_assert!(metres < 0.001 && degrees < 1.0, "LOD {lod}: {metres} m, {degrees}°");
        }
    }

    #[test]
    fn any_bits_play_as_some_real_pose(bits in vec(any::<[u32; 5]>(), MAX_LANES)) {
        let (metres, _) = worst_errors(&HORSE, 2, bytemuck::cast_slice(&bits));
        prop_assert!(metres < 0.001);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_rig_blends_as_the_reference_does(seed: u64, animals in herd(3)) {
        let baked = TestFile::random(seed).baked();
        let size = baked.bounds().size().length();
        let expected = skins(&baked, 0, &animals, Kernel::REFERENCE, Output::Floats).concat();
        for kernel in Kernel::available() {
            let found = skins(&baked, 0, &animals, kernel, Output::Floats).concat();
            for (found, expected) in found.iter().zip(&expected) {
                prop_assert!(found.0.distance(expected.0) < 1e-4 * size, "{kernel}");
            }
        }
    }

    #[test]
    fn any_rig_packs_to_within_eight_steps(seed: u64, animals in herd(3)) {
        let baked = TestFile::random(seed).baked();
        let (metres, _) = worst_errors(&baked, 0, &animals);
        prop_assert!(metres < 8.0 * baked.unpack_scale(), "{}", metres / baked.unpack_scale());
    }
}

#[test]
fn two_clips_blend_by_their_shares() {
    let baked = TestFile::triangle().baked();
    let top = |blend| {
        let animal = Playback {
            clips: [0, 0],
            phases: [0.2, 1.0],
            blend,
        };
        Kernel::available()
            .map(|kernel| {
                extent(&skins(&baked, 0, &[animal], kernel, Output::Packed)[0])
                    .1
                    .y
            })
            .collect::<Vec<_>>()
    };
    for (blend, expected) in [
        (0.0, 2.2),
        (0.25, 2.4),
        (1.0, 3.0),
        (7.0, 3.0),
        (-1.0, 2.2),
        (f32::NAN, 2.2),
    ] {
        assert!(
            top(blend).iter().all(|y| (y - expected).abs() < 1e-3),
            "{blend}: {:?}",
            top(blend)
        );
    }
}

#[test]
fn odd_phases_wrap_and_unknown_clips_play_the_first() {
    let baked = TestFile::triangle().baked();
    let posed = |clip, phase| reference(&baked, 0, playing(clip, phase));
    assert_ne!(posed(0, 0.25), posed(0, 0.0));
    for same in [posed(0, 3.25), posed(0, -0.75), posed(u32::MAX, 0.25)] {
        assert_eq!(same, posed(0, 0.25));
    }
    for phase in [f32::NAN, f32::INFINITY, f32::MIN] {
        assert_eq!(posed(0, phase), posed(0, 0.0));
    }
}

#[test]
fn normals_have_about_unit_length() {
    for (_, normal) in reference(&HORSE, 0, playing(HORSE.clip_for(Role::Idle), 0.0)) {
        assert!((0.9..1.001).contains(&normal.length()), "{normal}");
    }
}

#[test]
fn an_animal_does_not_depend_on_its_lane_or_its_neighbours() {
    let animal = Playback {
        clips: [3, 6],
        phases: [0.3, 0.8],
        blend: 0.4,
    };
    for kernel in Kernel::available() {
        let mut crowd: Vec<_> = (0..kernel.lanes())
            .map(|n| playing(n as u32, 0.5))
            .collect();
        crowd[kernel.lanes() - 1] = animal;
        let alone = skins(&HORSE, 0, &[animal], kernel, Output::Packed);
        assert_eq!(
            skins(&HORSE, 0, &crowd, kernel, Output::Packed).last(),
            alone.last()
        );
    }
}

#[test]
fn output_fills_its_block_at_any_alignment_and_no_more() {
    let mut animator = Animator::default();
    for kernel in Kernel::available() {
        let words = HORSE.lods()[1].block_words(kernel);
        let posed = animator.pose(kernel, &HORSE, 1, &[]);
        let [zeros, ones] = [(0, 1), (u32::MAX, 2)].map(|(filler, start)| {
            let mut out = vec![filler; start + words + 1];
            posed.skin(&mut out[start..]);
            assert_eq!([out[start - 1], out[start + words]], [filler; 2]);
            out[start..][..words].to_vec()
        });
        assert_eq!(zeros, ones);
    }
}

#[test]
#[expect(unsafe_code, reason = "`from_raw` is what is tested")]
fn raw_memory_gets_the_same_words_as_a_slice() {
    let mut animator = Animator::default();
    for kernel in Kernel::available() {
        let lod = &HORSE.lods()[1];
        let (vertices, joints) = (lod.block_words(kernel), lod.palette_words(kernel));
        let posed = animator.pose(kernel, &HORSE, 1, &[playing(6, 0.4)]);
        let mut expected = vec![0; vertices + joints];
        posed.skin(&mut expected);
        posed.matrices(&mut expected[vertices..]);

        let mut found = vec![u32::MAX; vertices + joints];
        let first = NonNull::new(found.as_mut_ptr()).unwrap();
        // SAFETY: The two parts lie apart within `found`, which is not used until they are gone.
        let [for_joints, for_vertices] =
            [(vertices, joints), (0, vertices)].map(|(at, len)| unsafe {
                WriteOnlyWords::from_raw(NonNull::slice_from_raw_parts(first.add(at), len))
            });
        posed.skin_into(for_vertices);
        posed.matrices_into(for_joints);
        assert!(found == expected, "{kernel}");
    }
}

#[test]
fn an_output_one_word_short_is_refused() {
    let mut animator = Animator::default();
    for kernel in Kernel::available() {
        let (lod, posed) = (&HORSE.lods()[1], animator.pose(kernel, &HORSE, 1, &[]));
        let skin = || posed.skin(&mut vec![0; lod.block_words(kernel) - 1]);
        let matrices = || posed.matrices(&mut vec![0; lod.palette_words(kernel) - 1]);
        assert!(catch_unwind(skin).is_err() && catch_unwind(matrices).is_err());
    }
}

#[test]
fn every_frame_stays_inside_the_bounds() {
    let bounds = HORSE.bounds();
    for role in Role::ALL {
        for phase in [0.0, 0.21, 0.5, 0.83] {
            let (min, max) = extent(&reference(&HORSE, 0, playing(HORSE.clip_for(role), phase)));
            assert!(min.cmpge(bounds.min).all() && max.cmple(bounds.max).all());
        }
    }
    assert!(
        bounds.size().cmplt(Vec3::new(1.6, 3.0, 4.0)).all(),
        "{bounds:?}"
    );
}

#[test]
fn kernels_are_chosen_by_name() {
    assert_eq!("auto".parse(), Ok(Kernel::best()));
    assert_eq!(Kernel::available().last(), Some(Kernel::REFERENCE));
    for kernel in Kernel::available() {
        assert_eq!(kernel.name().to_uppercase().parse(), Ok(kernel));
        assert!(kernel.lanes() <= MAX_LANES);
    }
    let message = "mmx".parse::<Kernel>().unwrap_err().to_string();
    assert!(
        message.contains("mmx") && message.contains("reference"),
        "{message}"
    );
}
