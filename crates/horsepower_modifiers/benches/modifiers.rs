//! The time that all four modifiers add to one horse in the valley, on one thread, by kernel.
//!
//! `cargo bench -p horsepower_modifiers`. Runs with and without them take turns, and each keeps its
//! median. The time includes the springs, the search for a threat and the ground's height.

#[path = "../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use glam::{Affine3A, Vec2, Vec3Swizzles};
use horsepower_anim::{Animator, Corrections, Kernel, Playback, Role, Scratch};
use horsepower_modifiers::{Attention, Modifiers, Quadruped, Springs, Subject};
use horsepower_valley::Valley;

use self::support::{HORSE, STEP_S, after_turning, frame_on, playing};

const HORSES: u16 = 512;
const ROUNDS: usize = 201;
const TARGET_NS: f64 = 2000.0;

struct Herd {
    valley: Valley,
    joints: Quadruped,
    clips: Vec<Playback>,
    bodies: Vec<(Affine3A, Springs)>,
    animator: Animator,
    corrections: Corrections,
    output: Scratch,
}

impl Herd {
    fn new() -> Self {
        let valley = Valley::default();
        let numbers = || (0..HORSES).map(f32::from);
        let body = |number: f32| {
            let at = Vec2::from_angle(2.4 * number) * 4.0 * number.sqrt();
            let frame = frame_on(|at| valley.height(at), at, Vec2::from_angle(number));
            (frame, after_turning(number.sin(), 5.0, None))
        };
        Self {
            valley,
            joints: Quadruped::find(&HORSE).expect("it is the horse"),
            clips: (numbers().map(|number| playing(Role::Canter, 0.618 * number))).collect(),
            bodies: numbers().map(body).collect(),
            animator: Animator::default(),
            corrections: Corrections::default(),
            output: Scratch::default(),
        }
    }

    /// Poses and skins every horse, and returns the nanoseconds for one.
    fn frame(&mut self, kernel: Kernel, heading: Vec2, is_modified: bool) -> f64 {
        let threats = black_box([(Vec2::ZERO, 200.0), (Vec2::X * 30.0, 40.0)]);
        let ground = |at| self.valley.height(at);
        let output = self.output.words(HORSE.lods()[0].block_words(kernel));
        let blocks =
            (self.clips.chunks(kernel.lanes())).zip(self.bodies.chunks_mut(kernel.lanes()));
        let began = Instant::now();
        for (clips, bodies) in blocks {
            let mut posed = self.animator.pose(kernel, &HORSE, 0, clips);
            if is_modified {
                let out = &mut self.corrections;
                out.clear();
                for (lane, (frame, springs)) in bodies.iter_mut().enumerate() {
                    let threat = Attention::strongest(frame.translation.xz(), threats);
                    springs.update(heading, 5.0, threat, STEP_S);
                    let subject = Subject::new(*frame, 300.0, *springs);
                    (self.joints).modify(Modifiers::ALL, &subject, ground, &posed, lane, out);
                }
                posed.correct(out);
            }
            posed.skin(output);
            black_box(&*output);
        }
        began.elapsed().as_secs_f64() * 1e9 / f64::from(HORSES)
    }
}

fn main() {
    println!("Nanoseconds a horse. The target for the modifiers is under {TARGET_NS}.");
    let mut herd = Herd::new();
    for kernel in Kernel::available() {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            let heading = Vec2::from_angle(0.02 * round as f32);
            for (times, is_modified) in times.iter_mut().zip([false, true]) {
                times.push(herd.frame(kernel, heading, is_modified));
            }
        }
        let [plain, modified] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        let added = modified - plain;
        println!(
            "{kernel:<10} pose and skin {plain:>6.0}   modifiers {added:>5.0} ({:.2} of that)   {}",
            added / plain,
            if added < TARGET_NS { "met" } else { "missed" }
        );
    }
}
