//! What each modifier does to the horse.

mod support;

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2};
use horsepower_anim::{Animator, Corrections, Kernel, Playback, Posed, Role, unpack_vertex};
use horsepower_modifiers::{Modifiers, Quadruped, Springs, Subject};

use self::support::{HORSE, STEP_S, after_turning, frame_on, playing};

const LARGE_PX: f32 = 300.0;
const ROLES: [Role; 6] = [
    Role::Idle,
    Role::Graze,
    Role::Walk,
    Role::Trot,
    Role::Canter,
    Role::Gallop,
];

/// One horse, in the last lane of a block.
#[derive(Clone, Copy)]
struct Case {
    kernel: Kernel,
    modifiers: Modifiers,
    playback: Playback,
    springs: Springs,
    height_px: f32,
    heading: Vec2,
    ground: fn(Vec2) -> f32,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            kernel: Kernel::best(),
            modifiers: Modifiers::ALL,
            playback: playing(Role::Idle, 0.0),
            springs: Springs::new(Vec2::Y, 0.0),
            height_px: LARGE_PX,
            heading: Vec2::Y,
            ground: |_| 0.0,
        }
    }
}

impl Case {
    fn frame(&self) -> Affine3A {
        frame_on(self.ground, Vec2::ZERO, self.heading)
    }

    fn posed<T>(&self, read: impl FnOnce(&Posed, usize) -> T) -> T {
        let (mut animator, mut out) = (Animator::default(), Corrections::default());
        let block = vec![self.playback; self.kernel.lanes()];
        let mut posed = animator.pose(self.kernel, &HORSE, 0, &block);
        let subject = Subject::new(self.frame(), self.height_px, self.springs);
        let (joints, lane) = (Quadruped::find(&HORSE).unwrap(), block.len() - 1);
        joints.modify(
            self.modifiers,
            &subject,
            self.ground,
            &posed,
            lane,
            &mut out,
        );
        posed.correct(&mut out);
        read(&posed, lane)
    }

    /// In the world.
    fn joint(&self, name: &str) -> Affine3A {
        let joint = HORSE.find_joint(name).unwrap();
        self.frame() * self.posed(|posed, lane| posed.joint_transform(lane, joint).unwrap())
    }

    fn at(&self, name: &str) -> Vec3 {
        self.joint(name).translation.into()
    }

    /// The skinned mesh, in the world.
    fn vertices(&self) -> Vec<Vec3> {
        let (lanes, frame) = (self.kernel.lanes(), self.frame());
        let mut floats = vec![0.0; HORSE.lods()[0].block_floats(self.kernel)];
        self.posed(|posed, _| posed.skin_f32(&mut floats));
        let position = |vertex: &[f32]| [1, 2, 3].map(|axis| vertex[axis * lanes - 1]).into();
        let vertices = floats.chunks(6 * lanes).map(position);
        vertices.map(|at| frame.transform_point3(at)).collect()
    }

    fn unmodified(self) -> Self {
        Self {
            modifiers: Modifiers::default(),
            ..self
        }
    }
}

fn slope(at: Vec2) -> f32 {
    20.0_f32.to_radians().tan() * at.x
}

/// The same slope, with tussocks that no plane under the horse can follow.
fn rough_slope(at: Vec2) -> f32 {
    slope(at) + 0.05 * (2.6 * at.x + 1.0).sin() * (2.2 * at.y + 0.5).cos()
}

/// The vertices of each hoof's sole, found in the standing horse.
fn soles() -> Vec<Vec<usize>> {
    let standing = Case::default().unmodified().vertices();
    let corners = [vec2(1.0, 1.0), vec2(1.0, -1.0), -Vec2::ONE, vec2(-1.0, 1.0)];
    let sole = |corner| {
        let is_in =
            |&index: &usize| standing[index].y < 0.02 && standing[index].xz().signum() == corner;
        (0..standing.len()).filter(is_in).collect()
    };
    corners.map(sole).into()
}

/// The furthest that a planted hoof's lowest point is from the ground, over every clip and heading.
fn worst_hoof_m(base: Case) -> f32 {
    let soles = soles();
    let clearances = |case: Case| -> Vec<f32> {
        let vertices = case.vertices();
        let above = |&index: &usize| vertices[index].y - (case.ground)(vertices[index].xz());
        let lowest = |sole: &Vec<usize>| sole.iter().map(above).fold(f32::MAX, f32::min);
        soles.iter().map(lowest).collect()
    };
    let (mut worst_m, mut planted) = (0.0_f32, 0);
    for role in ROLES {
        for phase in 0..24_u8 {
            let playback = playing(role, f32::from(phase) / 24.0);
            let level = Case {
                playback,
                ..Case::default()
            };
            let on_level = clearances(level.unmodified());
            for heading in 0..8_u8 {
                let on_slope = clearances(Case {
                    playback,
                    heading: Vec2::from_angle(TAU * f32::from(heading) / 8.0),
                    ..base
                });
                for (level_m, slope_m) in on_level.iter().zip(on_slope) {
                    if *level_m < 0.005 {
                        worst_m = worst_m.max(slope_m.abs());
                        planted += 1;
                    }
                }
            }
        }
    }
    assert!(planted > 2000, "only {planted} hooves were planted");
    worst_m
}

#[test]
fn on_a_20_degree_slope_a_planted_hoof_is_within_3_cm_of_the_ground() {
    for (name, ground) in [("even", slope as fn(_) -> _), ("rough", rough_slope)] {
        for turn_rad_per_s in [0.0, 1.0] {
            let case = Case {
                ground,
                springs: after_turning(turn_rad_per_s, 5.0, None),
                ..Case::default()
            };
            let [with_m, without_m] = [case, case.unmodified()].map(worst_hoof_m);
            println!("{name}, turning {turn_rad_per_s}: {with_m} m, or {without_m} m unmodified");
            assert!(with_m < 0.03);
            assert!(name == "even" || without_m > 0.06);
        }
    }
}

#[test]
fn the_hips_stay_level_across_a_slope() {
    let case = Case {
        ground: slope,
        ..Case::default()
    };
    let tilt_m = |case: Case| case.at("left_thigh").y - case.at("right_thigh").y;
    let on_level_m = tilt_m(Case::default());
    assert!((tilt_m(case) - on_level_m).abs() < 0.002);
    assert!(tilt_m(case.unmodified()) - on_level_m > 0.1);
}

#[test]
fn no_leg_jumps_from_one_moment_to_the_next() {
    for role in ROLES {
        let offsets = (0..=400_u16).map(|step| {
            let case = Case {
                playback: playing(role, f32::from(step) / 400.0),
                ground: rough_slope,
                ..Case::default()
            };
            ["left_forearm", "left_gaskin"].map(|name| case.at(name) - case.unmodified().at(name))
        });
        for pair in offsets.collect::<Vec<_>>().windows(2) {
            for (before, after) in pair[0].iter().zip(pair[1]) {
                assert!(before.distance(after) < 0.02, "{role:?}: {pair:?}");
            }
        }
    }
}

#[test]
fn both_ends_of_the_body_bend_into_a_turn_and_it_leans() {
    for side in [1.0, -1.0] {
        let standing = Case {
            springs: after_turning(side, 0.0, None),
            ..Case::default()
        };
        let moved_m = |case: Case, name| side * (case.at(name) - case.unmodified().at(name)).x;
        assert!(moved_m(standing, "head") > 0.2 && moved_m(standing, "tail_1") > 0.08);
        assert!(moved_m(standing, "body").abs() < 1e-3);
        let running = Case {
            springs: after_turning(side, 8.0, None),
            ..standing
        };
        assert!(moved_m(running, "body") > 0.2);
    }
}

#[test]
fn the_tail_swings_out_of_a_turn_and_overshoots_before_it_settles() {
    let mut case = Case {
        playback: playing(Role::Gallop, 0.0),
        springs: after_turning(0.6, 10.0, None),
        ..Case::default().unmodified()
    };
    case.modifiers.follow_through = true;
    let mane = |case: Case| case.joint("mane_2").z_axis;
    assert!(mane(case).angle_between(mane(case.unmodified())) > 0.2);
    let swings_m: Vec<f32> = (0..120)
        .map(|_| {
            let swing_m = (case.at("tail_5") - case.unmodified().at("tail_5")).x;
            case.springs.update(Vec2::Y, 10.0, None, STEP_S);
            swing_m
        })
        .collect();
    assert!(swings_m[0] < -0.15, "{swings_m:?}");
    assert!(swings_m.iter().any(|&swing_m| swing_m > 0.03));
    assert!(swings_m[119].abs() < 0.002);
}

#[test]
fn the_head_turns_to_a_threat_and_the_ears_go_further() {
    let turn_rad = |name, threat| {
        let case = Case {
            springs: after_turning(0.0, 0.0, Some(threat)),
            ..Case::default()
        };
        let change = case.joint(name) * case.unmodified().joint(name).inverse();
        change.z_axis.x.atan2(change.z_axis.z)
    };
    for bearing_rad in [-0.8, 0.3] {
        let threat = 10.0 * Vec2::from_angle(bearing_rad).yx();
        assert!((turn_rad("head", threat) - bearing_rad).abs() < 0.02);
    }
    let behind = vec2(10.0, -5.0);
    assert!(turn_rad("left_ear", behind) > turn_rad("head", behind) + 0.7);
    assert!(turn_rad("head", Vec2::X * 101.0).abs() < 1e-4);
}

/// A horse that every modifier changes.
fn busy() -> Case {
    Case {
        playback: playing(Role::Canter, 0.3),
        springs: after_turning(0.5, 5.0, Some(vec2(-8.0, 2.0))),
        ground: rough_slope,
        ..Case::default()
    }
}

fn furthest_m(a: Case, b: Case) -> f32 {
    let pairs = a.vertices().into_iter().zip(b.vertices());
    pairs.map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

#[test]
fn each_modifier_has_its_own_switch_and_fades_in_with_size() {
    let switches: [fn(&mut Modifiers); 4] = [
        |all| all.leg_ik = true,
        |all| all.spine_bend = true,
        |all| all.follow_through = true,
        |all| all.look_at_threats = true,
    ];
    for switch_on in switches {
        let mut case = busy().unmodified();
        switch_on(&mut case.modifiers);
        let whole_m = furthest_m(case, case.unmodified());
        assert!(whole_m > 0.05, "{:?}", case.modifiers);
        let mut last_m = 0.0;
        for height_px in (0..100_u8).step_by(2).map(f32::from) {
            let now_m = furthest_m(Case { height_px, ..case }, case.unmodified());
            assert!((now_m - last_m).abs() < 0.15 * whole_m, "{height_px}");
            assert!(case.modifiers.affect(height_px) || now_m < 1e-5);
            last_m = now_m;
        }
        assert!((last_m - whole_m).abs() < 1e-5);
    }
}

#[test]
fn every_kernel_agrees_and_leaves_the_other_lanes_alone() {
    let reference = Case {
        kernel: Kernel::REFERENCE,
        ..busy()
    };
    for kernel in Kernel::available() {
        let case = Case { kernel, ..busy() };
        assert!(furthest_m(case, reference) < 1e-3, "{kernel}");
        let head = HORSE.find_joint("head").unwrap();
        let first = |case: Case| case.posed(|posed, _| posed.joint_position(0, head));
        assert!(kernel.lanes() == 1 || first(case) == first(case.unmodified()));
    }
}

#[test]
fn the_most_extreme_poses_fit_the_packed_output() {
    let kernel = Kernel::best();
    let mut words = vec![0; HORSE.lods()[0].block_words(kernel)];
    for role in ROLES {
        for (side, speed_mps) in [(1.0, 0.0), (-1.0, 0.0), (1.0, 14.0), (-1.0, 14.0)] {
            for step in 0..16_u8 {
                let case = Case {
                    playback: playing(role, f32::from(step) / 16.0),
                    springs: after_turning(3.0 * side, speed_mps, Some(vec2(5.0 * side, -9.0))),
                    heading: Vec2::from_angle(f32::from(step)),
                    ground: |at| 1.6 * rough_slope(at),
                    ..Case::default()
                };
                case.posed(|posed, _| posed.skin(&mut words));
                let (lanes, frame) = (kernel.lanes(), case.frame());
                for (index, exact) in case.vertices().into_iter().enumerate() {
                    let (packed, _) =
                        unpack_vertex(&words, lanes, lanes - 1, index, HORSE.unpack_scale());
                    let error_m = frame.transform_point3(packed).distance(exact);
                    assert!(
                        error_m < 0.005,
                        "{role:?} {step} {side} {speed_mps}: {exact}"
                    );
                }
            }
        }
    }
}

#[test]
fn values_that_are_not_finite_leave_a_finite_pose_and_pass() {
    for bad in [f32::NAN, f32::INFINITY] {
        let steps = [
            (Vec2::splat(bad), 1.0, STEP_S),
            (Vec2::Y, bad, STEP_S),
            (Vec2::Y, 1.0, bad),
        ];
        for (heading, speed_mps, dt_s) in steps {
            let mut case = busy();
            case.springs.update(heading, speed_mps, None, dt_s);
            assert!(case.vertices().iter().all(|vertex| vertex.is_finite()));
            for _ in 0..200 {
                case.springs.update(Vec2::Y, 0.0, None, STEP_S);
            }
            case.ground = |_| 0.0;
            assert!(furthest_m(case, case.unmodified()) < 1e-3);
        }
    }
    let beside_a_hole = Case {
        ground: |at| if at.y < -0.5 { f32::NAN } else { 0.0 },
        ..busy()
    };
    assert!(beside_a_hole.at("left_hind_hoof").is_finite());
}
