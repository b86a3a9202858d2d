//! Leg IK: levels the back across a slope, and folds each leg until its hoof meets the ground.
//!
//! The clips are made for flat ground. A hoof keeps the height that they give it, but above the real
//! ground. The body drops to suit the lowest hoof, so that no leg has to stretch.

use glam::{Affine3A, Quat, Vec2, Vec3A, Vec3Swizzles};
use horsepower_anim::{BakedModel, Corrections, Posed};

use crate::math::{limit, small_yaw, smoothstep};
use crate::spine::{Bend, Girdle};

/// The most that a hoof is raised or lowered, as a share of the model's height. A cliff's edge must
/// not fold a leg flat.
const MAX_STEP_SHARE: f32 = 0.1;
/// The height of a hoof's joint above its sole, in the same unit.
const HOOF_SHARE: f32 = 0.035;
/// A hinge that is nearly straight, or bent the other way, is left alone. This is the sine of the
/// angle from which it folds in full.
const FOLDS_FROM: f32 = 0.15;

#[derive(Clone, Debug)]
struct Leg {
    girdle: Girdle,
    /// The shoulder or the hip.
    top: usize,
    /// The elbow or the stifle.
    hinge: usize,
    fetlock: usize,
    hoof: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Legs {
    legs: [Leg; 4],
    max_step_m: f32,
    hoof_m: f32,
}

impl Legs {
    pub fn find(model: &BakedModel) -> Option<Self> {
        let leg = |side, girdle| {
            let names = match girdle {
                Girdle::Shoulders => ["upper_arm", "forearm", "fore_pastern", "fore_hoof"],
                Girdle::Hips => ["thigh", "gaskin", "hind_pastern", "hind_hoof"],
            };
            let [top, hinge, fetlock, hoof] =
                names.map(|name| model.find_joint(&format!("{side}_{name}")));
            Some(Leg {
                girdle,
                top: top?,
                hinge: hinge?,
                fetlock: fetlock?,
                hoof: hoof?,
            })
        };
        Some(Self {
            legs: [
                leg("left", Girdle::Shoulders)?,
                leg("right", Girdle::Shoulders)?,
                leg("left", Girdle::Hips)?,
                leg("right", Girdle::Hips)?,
            ],
            max_step_m: MAX_STEP_SHARE * model.height_m(),
            hoof_m: HOOF_SHARE * model.height_m(),
        })
    }

    /// Returns the transform for the whole body, with the bend's lean, unless the LOD lacks a joint.
    pub fn plant(
        &self,
        (frame, bend): (&Affine3A, &Bend),
        weight: f32,
        ground: impl Fn(Vec2) -> f32,
        posed: &Posed,
        lane: usize,
        out: &mut Corrections,
    ) -> Option<Affine3A> {
        let position = |joint| posed.joint_position(lane, joint).map(Vec3A::from);
        let mut root = without_shear(frame, weight) * Affine3A::from_quat(bend.lean);
        let body = frame * root;
        let normal = frame.z_axis.cross(frame.x_axis);
        let rise_per_m = normal.dot(body.y_axis).recip();

        let mut chains = [([Vec3A::ZERO; 3], 0.0); 4];
        for (leg, (chain, lift_m)) in self.legs.iter().zip(&mut chains) {
            let fetlock = position(leg.fetlock)?;
            let top = position(leg.top)?;
            *chain = [top, position(leg.hinge)?, fetlock];
            let hoof = bend.carry(leg.girdle, top) + (position(leg.hoof).unwrap_or(fetlock) - top);
            let under = body.transform_point3a(hoof.with_y(0.0));
            let gap_m = (ground(under.xz()) - under.y) * normal.y * rise_per_m;
            *lift_m = weight * limit(gap_m, self.max_step_m);
        }
        if chains.iter().any(|(_, lift_m)| lift_m.is_nan()) {
            return None;
        }

        let drop_m = (chains.iter()).fold(f32::MAX, |least, &(_, lift_m)| least.min(lift_m));
        // A hoof rolls onto the slope about its joint, which would push its sole into the ground.
        let cross_slope = -weight * normal.dot(body.x_axis) * rise_per_m;
        let secant = (1.0 + cross_slope * cross_slope).sqrt();
        let onto_slope = Quat::from_xyzw(0.0, 0.0, cross_slope, 1.0 + secant);
        root.translation += root.y_axis * (drop_m + self.hoof_m * (secant - 1.0));
        for (leg, (chain, lift_m)) in self.legs.iter().zip(chains) {
            let [swing, fold] = two_bone_ik(chain, Vec3A::Y * (lift_m - drop_m), leg.girdle);
            // A leg that turned with the spine would drag its hoof across the line of travel.
            let straight_on = small_yaw(-weight * bend.yaw_rad(leg.girdle));
            out.set_rotation(lane, leg.top, straight_on * swing);
            out.set_rotation(lane, leg.hinge, fold);
            out.set_rotation(lane, leg.fetlock, (swing * fold).conjugate());
            out.set_rotation(lane, leg.hoof, onto_slope);
        }
        Some(root)
    }
}

/// Across a slope, a frame shears the animal so that both sides reach the ground. This undoes it.
fn without_shear(frame: &Affine3A, weight: f32) -> Affine3A {
    let vertical = Vec3A::new(0.0, frame.y_axis.y, frame.z_axis.y);
    let mut root = Affine3A::IDENTITY;
    root.x_axis -= vertical * (weight * frame.x_axis.y / vertical.length_squared());
    root
}

/// The rotations of a chain's first two joints that move its end by `step`. The second is about X.
fn two_bone_ik([top, hinge, end]: [Vec3A; 3], step: Vec3A, girdle: Girdle) -> [Quat; 2] {
    let (upper, lower, wanted) = (hinge - top, end - hinge, end + step - top);
    // An elbow points back, and a stifle forward.
    let way = match girdle {
        Girdle::Shoulders => -1.0,
        Girdle::Hips => 1.0,
    };
    // Angles are in the side view, each held as its cosine and sine.
    let (upper_2d, lower_2d) = (upper.yz(), lower.yz());
    let lengths = (upper_2d.length_squared() * lower_2d.length_squared()).sqrt();
    let now = Vec2::new(upper_2d.dot(lower_2d), upper_2d.perp_dot(lower_2d)) / lengths;
    let shortening = (end - top).yz().length_squared() - wanted.yz().length_squared();
    let share = smoothstep(0.0, FOLDS_FROM, way * now.y);
    let cosine = limit(now.x - 0.5 * share * shortening / lengths, 1.0);
    let then = Vec2::new(cosine, (1.0 - cosine * cosine).sqrt().copysign(now.y));
    let fold = Quat::from_xyzw(now.perp_dot(then), 0.0, 0.0, 1.0 + now.dot(then)).normalize();

    let reached = upper + fold * lower;
    let halfway = (reached.length_squared() * wanted.length_squared()).sqrt() + reached.dot(wanted);
    [Quat::from_vec4(reached.cross(wanted).extend(halfway)), fold]
}
