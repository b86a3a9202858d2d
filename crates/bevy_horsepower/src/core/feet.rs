//! What a model's feet do: how it stands, and when each lands.

use bevy::prelude::*;
use horsepower_anim::{Animator, BakedModel, Kernel, Playback, Posed, Role};

/// A foot is within this share of the animal's height from the ground.
const FOOT_SHARE: f32 = 0.12;
/// Joints this near, across and along the body, are of one foot. It is in heights.
const FOOT_SIZE: Vec2 = Vec2::new(0.04, 0.15);
const PHASES: usize = 64;

fn pose<'a>(animator: &'a mut Animator, model: &'a BakedModel, clip: u32, phase: f32) -> Posed<'a> {
    let playback = Playback {
        clips: [clip; 2],
        phases: [phase; 2],
        blend: 0.0,
    };
    animator.pose(Kernel::REFERENCE, model, 0, &[playback])
}

/// Whether it stands on two legs, and so stays upright on a slope.
pub(super) fn is_biped(model: &BakedModel) -> bool {
    let lod = &model.lods()[0];
    let mut floats = vec![0.0; lod.block_floats(Kernel::REFERENCE)];
    pose(&mut Animator::default(), model, model.standing_clip(), 0.0).skin_f32(&mut floats);
    let corner = |index: u32| Vec3::from_slice(&floats[6 * index as usize..]) / model.height_m();
    let triangles = lod.indices().as_chunks().0.iter();
    has_one_left_foot(triangles.map(|triangle| triangle.map(corner)))
}

/// The triangles are in heights. A snake also touches the ground in one piece, but in a long one.
fn has_one_left_foot(triangles: impl Iterator<Item = [Vec3; 3]>) -> bool {
    let mut spans: Vec<_> = triangles
        .map(|[a, b, c]| (a.min(b).min(c), a.max(b).max(c)))
        .filter(|(min, max)| min.y < 0.5 * FOOT_SHARE && min.x + max.x >= 0.0)
        .map(|(min, max)| (min.z, max.z))
        .collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(start, first_end)) = spans.first() else {
        return false;
    };
    let end = (spans.iter()).try_fold(first_end, |end, &(from, to)| {
        (from <= end + 0.05).then(|| end.max(to))
    });
    end.is_some_and(|end| end - start < 0.6)
}

/// The moment in a clip at which a foot comes down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub clip: u32,
    pub phase: f32,
    pub joint: usize,
    /// Where it comes down, in the model's space.
    pub at: Vec3,
}

/// Every landing in the clips of the gaits.
pub(super) fn landings(model: &BakedModel) -> Vec<Landing> {
    let mut clips = [Role::Walk, Role::Trot, Role::Canter, Role::Gallop]
        .map(|role| model.clip_for(role))
        .to_vec();
    clips.sort_unstable();
    clips.dedup();
    let mut animator = Animator::default();
    let mut joints_at = |clip, phase| -> Vec<Vec3> {
        let posed = pose(&mut animator, model, clip, phase);
        let joints = 0..model.joint_names().len();
        joints
            .map(|joint| posed.joint_position(0, joint).unwrap_or(Vec3::MAX))
            .collect()
    };
    let standing = joints_at(model.standing_clip(), 0.0);
    let mut lowest_first: Vec<_> = (0..standing.len()).collect();
    lowest_first.retain(|&joint| standing[joint].y < FOOT_SHARE * model.height_m());
    lowest_first.sort_by(|&a, &b| standing[a].y.total_cmp(&standing[b].y));

    let mut landings = Vec::new();
    for clip in clips {
        let frames: Vec<_> = (0..PHASES)
            .map(|frame| joints_at(clip, frame as f32 / PHASES as f32))
            .collect();
        let mut feet: Vec<Vec2> = Vec::new();
        for &joint in &lowest_first {
            let place = standing[joint].xz() / model.height_m();
            if feet
                .iter()
                .any(|foot| (*foot - place).abs().cmplt(FOOT_SIZE).all())
            {
                continue;
            }
            let heights: Vec<_> = frames
                .iter()
                .map(|joints| joints[joint].y / model.height_m())
                .collect();
            let touchdowns = touchdowns(&heights);
            feet.extend(touchdowns.first().map(|_| place));
            landings.extend(touchdowns.into_iter().map(|frame| Landing {
                clip,
                phase: frame as f32 / PHASES as f32,
                joint,
                at: frames[frame][joint].with_y(0.0),
            }));
        }
    }
    landings
}

/// The frames of a loop at which a joint comes near its lowest, after being lifted.
fn touchdowns(heights: &[f32]) -> Vec<usize> {
    const LEAST_LIFT: f32 = 0.01;
    let (low, high) = (heights.iter()).fold((f32::MAX, f32::MIN), |(low, high), &y| {
        (low.min(y), high.max(y))
    });
    let mut is_lifted = false;
    // The first lap only finds out whether it starts in the air.
    let laps = (0..2 * heights.len()).filter(|frame| {
        let share = (heights[frame % heights.len()] - low) / (high - low).max(LEAST_LIFT);
        is_lifted |= share > 0.6;
        share < 0.15 && std::mem::take(&mut is_lifted)
    });
    laps.filter_map(|frame| frame.checked_sub(heights.len()))
        .collect()
}

#[cfg(test)]
mod tests {
    use horsepower_anim::Model;

    use super::*;

    fn horse() -> BakedModel {
        let model = Model::open(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../assets/horse.glb"
        ));
        BakedModel::new(&model.unwrap(), &default()).unwrap()
    }

    #[test]
    fn only_one_short_foot_on_each_side_makes_a_biped() {
        let stands_on = |soles: &[(f32, f32)]| {
            let sole = |x, (heel, toe)| [vec3(x, 0.0, heel), vec3(x, 0.0, toe), vec3(x, 0.1, heel)];
            has_one_left_foot(
                soles
                    .iter()
                    .flat_map(|&span| [sole(0.1, span), sole(-0.1, span)]),
            )
        };
        assert!(stands_on(&[(-0.05, 0.05), (0.04, 0.12)]));
        assert!(!stands_on(&[(-0.2, -0.15), (0.1, 0.15)]));
        assert!(!stands_on(&[(-3.0, 3.0)]));
        assert!(!is_biped(&horse()));
    }

    #[test]
    fn a_walking_horses_hooves_land_a_quarter_of_a_stride_apart() {
        let horse = horse();
        let all = landings(&horse);
        assert_eq!(all.len(), 16, "{all:?}");
        let walk = all
            .iter()
            .filter(|landing| landing.clip == horse.clip_for(Role::Walk));
        for landing in walk {
            let expected =
                f32::from(landing.at.x < 0.0) * 0.5 + f32::from(landing.at.z > 0.0) * 0.25;
            let error = (landing.phase - expected + 0.5).rem_euclid(1.0) - 0.5;
            assert!(error.abs() < 0.1, "{landing:?}");
        }
    }
}
