//! A model's joints, and the order in which the modifiers act on them.

use glam::{Affine3A, Vec2};
use horsepower_anim::{BakedModel, Corrections, Posed};

use crate::hair::Hair;
use crate::head::Head;
use crate::legs::Legs;
use crate::spine::Spine;
use crate::springs::Springs;
use crate::weights::{Modifiers, Weights};

/// What the modifiers need to know of one animal in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    frame: Affine3A,
    height_px: f32,
    springs: Springs,
}

impl Subject {
    /// `frame` takes the model's space to the world, as it will be drawn. Its X and Z axes lie in the
    /// ground's plane. `height_px` is the animal's height on screen.
    pub fn new(frame: Affine3A, height_px: f32, springs: Springs) -> Self {
        Self {
            frame,
            height_px,
            springs,
        }
    }
}

/// The joints of one model that the modifiers move. They are found by name.
///
/// | Part | Joints |
/// |---|---|
/// | Spine | `chest`, `loin`, `pelvis` |
/// | Head | `neck_1` to `neck_4`, `head`, `left_ear`, `right_ear` |
/// | Hair | `mane_1` onwards, `tail_1` onwards |
/// | Legs | `left_` and `right_`, with `upper_arm`, `forearm`, `fore_pastern`, `fore_hoof`, `thigh`, `gaskin`, `hind_pastern`, `hind_hoof` |
#[derive(Clone, Debug)]
pub struct Quadruped {
    spine: Spine,
    head: Head,
    hair: Hair,
    legs: Option<Legs>,
}

impl Quadruped {
    /// A model needs the spine. Any other part that it lacks is left as its clips have it.
    pub fn find(model: &BakedModel) -> Option<Self> {
        Some(Self {
            spine: Spine::find(model)?,
            head: Head::find(model),
            hair: Hair::find(model),
            legs: Legs::find(model),
        })
    }

    /// Adds the changes for the animal in one lane of `posed` to `out`. `ground` gives the world's
    /// height at (x, z), and is called four times at most.
    pub fn modify(
        &self,
        modifiers: Modifiers,
        subject: &Subject,
        ground: impl Fn(Vec2) -> f32,
        posed: &Posed,
        lane: usize,
        out: &mut Corrections,
    ) {
        let (frame, springs) = (&subject.frame, &subject.springs);
        if !(frame.is_finite() && springs.cornering().is_finite()) {
            return;
        }
        let weights = Weights::new(modifiers, subject.height_px);
        let bend = self.spine.bend(springs, weights.spine, posed, lane, out);
        (self.head).turn(springs, weights.head, bend.angle_rad, lane, out);
        if weights.hair > 0.0 {
            self.hair.swing(springs, weights.hair, posed, lane, out);
        }
        let legs = self.legs.as_ref().filter(|_| weights.legs > 0.0);
        let planted = legs
            .and_then(|legs| legs.plant((frame, &bend), weights.legs, ground, posed, lane, out));
        out.set_root(lane, planted.unwrap_or(Affine3A::from_quat(bend.lean)));
    }
}
