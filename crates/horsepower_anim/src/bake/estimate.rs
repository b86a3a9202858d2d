//! Estimates a model's height, facing and gait speeds, in the file's own units and axes.

use glam::{Vec3, Vec3Swizzles};

use crate::clip::Clip;
use crate::names::has_word;
use crate::{Bounds, Facing, Model, Origin, Vertex};

/// The most vertices that are tracked on the body, and again on the feet.
const TRACKED_VERTICES: usize = 128;
const STRIDE_SAMPLES: usize = 96;
/// Vertices in this lowest fraction of the height are feet.
const FOOT_FRACTION: f32 = 0.06;
/// A foot is planted while it is within this fraction of its lift from its lowest point.
const PLANTED_FRACTION: f32 = 0.12;
/// A clip that ends this many heights from where it began has root motion.
const ROOT_MOTION_HEIGHTS: f32 = 0.1;
/// Feet that are slower than this, in heights a second, do not show a gait.
const MIN_HEIGHTS_PER_SECOND: f32 = 0.1;
/// Planted feet drive the body only if their net slide is this share of all their sliding. A sway
/// goes equally far each way.
const MIN_NET_SLIDE: f32 = 0.35;
/// Nor do they if the body itself moves this share as fast that way, as one that hovers does.
const MAX_BODY_SLIDE: f32 = 0.75;
/// A head or a tail must be this many heights from the centre to show the facing.
const HEAD_LEAD_HEIGHTS: f32 = 0.15;

/// How a gait clip moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct GaitMotion {
    /// Where the clip ends relative to where it began, if it travels.
    pub travel: Option<Vec3>,
    /// The body's velocity over the ground.
    pub velocity: Option<(Vec3, Origin)>,
}

/// A model's first idle pose, from which the estimates are measured.
pub(super) struct StandingPose<'a> {
    model: &'a Model,
    pub bounds: Bounds,
    body: Vec<&'a Vertex>,
    /// Vertices near the ground, and where they stand.
    feet: Vec<(&'a Vertex, Vec3)>,
    head: Option<Vec3>,
    tail: Option<Vec3>,
}

impl<'a> StandingPose<'a> {
    pub fn new(model: &'a Model, standing: &Clip) -> Self {
        let skeleton = &model.skeleton;
        let matrices = skeleton.joint_matrices(standing, standing.start_seconds);
        let placed: Vec<_> = model
            .mesh
            .vertices
            .iter()
            .map(|v| (v, v.skinned(&matrices)))
            .collect();
        let bounds = Bounds::around(placed.iter().map(|&(_, position)| position));
        let ankle = bounds.min.y + FOOT_FRACTION * bounds.size().y;
        let feet: Vec<_> = placed
            .into_iter()
            .filter(|(_, position)| position.y <= ankle)
            .collect();
        let world = skeleton.world(standing, standing.start_seconds);
        let nodes = || skeleton.nodes.iter().zip(&world);
        let named = |words| nodes().filter(move |(node, _)| has_word(&node.name, words));
        let head = named(&["head"][..])
            .next()
            .or_else(|| named(&["skull", "beak", "jaw", "neck"]).next_back());
        Self {
            model,
            bounds,
            body: subsample(&model.mesh.vertices).collect(),
            feet: subsample(&feet).copied().collect(),
            head: head.map(|(_, at)| at.translation.into()),
            tail: named(&["tail"])
                .next_back()
                .map(|(_, at)| at.translation.into()),
        }
    }

    /// The height or, for something that lies flat, a tenth of its length.
    pub fn height(&self) -> f32 {
        let size = self.bounds.size();
        size.y.max(size.max_element() / 10.0)
    }

    /// The way to the head or, for an animal that holds it over its middle, away from the tail.
    pub fn facing_of_head(&self) -> Option<Facing> {
        let centre = self.bounds.centre();
        let leads = [
            self.head.map(|head| head - centre),
            self.tail.map(|tail| centre - tail),
        ];
        (leads.into_iter().flatten().map(|lead| lead.with_y(0.0)))
            .find(|lead| lead.length() > HEAD_LEAD_HEIGHTS * self.height())
            .map(Facing::nearest)
    }

    /// `walks` is true for a clip whose name says that it is on foot.
    pub fn gait_motion(&self, clip: &Clip, walks: bool) -> GaitMotion {
        let seconds = clip.seconds();
        if seconds <= 0.0 {
            return GaitMotion {
                travel: None,
                velocity: None,
            };
        }
        let [start, end] = [clip.start_seconds, clip.end_seconds]
            .map(|time| self.model.skeleton.joint_matrices(clip, time));
        let moves = self
            .body
            .iter()
            .map(|vertex| vertex.skinned(&end) - vertex.skinned(&start));
        let travel = horizontal_median(moves.collect());
        if travel.length() > ROOT_MOTION_HEIGHTS * self.height() {
            let velocity = Some((travel / seconds, Origin::RootMotion));
            return GaitMotion {
                travel: Some(travel),
                velocity,
            };
        }

        GaitMotion {
            travel: None,
            velocity: self
                .velocity_of_feet(clip, walks)
                .map(|v| (v, Origin::Feet)),
        }
    }

    /// The velocity at which the planted feet would not slide, if they stride at all.
    fn velocity_of_feet(&self, clip: &Clip, walks: bool) -> Option<Vec3> {
        let body = self.paths(clip, self.body.iter().copied());
        let body_step =
            |at: usize| horizontal_median(body.iter().map(|p| p[at + 1] - p[at]).collect());
        let body_steps: Vec<Vec3> = (0..STRIDE_SAMPLES).map(body_step).collect();
        let (mut slides, mut body_slide) = (Vec::new(), Vec3::ZERO);
        for path in self.paths(clip, self.feet.iter().map(|&(foot, _)| foot)) {
            let reach = Bounds::around(path.iter().copied());
            let ground = reach.min.y + PLANTED_FRACTION * reach.size().y;
            for (&[from, to], body_step) in path.array_windows().zip(&body_steps) {
                if from.y.max(to.y) <= ground {
                    slides.push((to - from).with_y(0.0));
                    body_slide += body_step;
                }
            }
        }
        let net: Vec3 = slides.iter().sum();
        let strides = net.length() > MIN_NET_SLIDE * slides.iter().map(|s| s.length()).sum::<f32>()
            && body_slide.dot(net) < MAX_BODY_SLIDE * net.length_squared();
        let velocity = -horizontal_median(slides) * STRIDE_SAMPLES as f32 / clip.seconds();
        // The lowest part of a snake or a bird may be its belly or a wing, which moves any way at
        // all. So the head wins, except over a clear stride along the body. Stiff legs swing nearly
        // as far back as forth, and need the head to agree.
        let is_believed = self.facing_of_head().map_or(strides, |head| {
            let forward = head.correction() * velocity;
            let signs = [forward.z > 0.0, strides, walks]
                .into_iter()
                .filter(|&sign| sign);
            forward.z.abs() > forward.x.abs() && signs.count() >= 2
        });
        (is_believed && velocity.length() > MIN_HEIGHTS_PER_SECOND * self.height())
            .then_some(velocity)
    }

    /// The phase at which the left hind foot is farthest forward, which is about when it lands.
    pub fn touchdown(&self, clip: &Clip, gait_motion: GaitMotion, facing: Facing) -> Option<f32> {
        let rotation = facing.correction();
        let middle = Bounds::around(self.feet.iter().map(|&(_, at)| rotation * at));
        let left_and_behind = |at: Vec3| {
            let place = (rotation * at - middle.centre()).xz()
                / middle.size().xz().max(glam::Vec2::splat(f32::MIN_POSITIVE));
            place.x - place.y
        };
        let &(foot, _) = (self.feet.iter())
            .max_by(|a, b| left_and_behind(a.1).total_cmp(&left_and_behind(b.1)))?;
        let path = self.paths(clip, [foot].into_iter()).pop()?;
        let phase = |sample: usize| sample as f32 / STRIDE_SAMPLES as f32;
        let travel = gait_motion.travel.unwrap_or_default();
        let lead = |sample: usize| (rotation * (path[sample] - travel * phase(sample))).z;
        (0..STRIDE_SAMPLES)
            .max_by(|&a, &b| lead(a).total_cmp(&lead(b)))
            .map(phase)
    }

    /// Where each vertex is at even phases, both ends included.
    fn paths(
        &self,
        clip: &Clip,
        vertices: impl Iterator<Item = &'a Vertex> + Clone,
    ) -> Vec<Vec<Vec3>> {
        let mut paths = vec![Vec::new(); vertices.clone().count()];
        for sample in 0..=STRIDE_SAMPLES {
            let time = clip.time_at(sample as f32 / STRIDE_SAMPLES as f32);
            let matrices = self.model.skeleton.joint_matrices(clip, time);
            for (path, vertex) in paths.iter_mut().zip(vertices.clone()) {
                path.push(vertex.skinned(&matrices));
            }
        }
        paths
    }
}

pub(super) fn subsample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items
        .iter()
        .step_by(items.len().div_ceil(TRACKED_VERTICES).max(1))
}

/// The median along each horizontal axis, or zero if there is none.
fn horizontal_median(mut vectors: Vec<Vec3>) -> Vec3 {
    let mut median = Vec3::ZERO;
    for axis in [0, 2] {
        vectors.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        median[axis] = vectors
            .get(vectors.len() / 2)
            .map_or(0.0, |middle| middle[axis]);
    }
    if median.is_finite() {
        median
    } else {
        Vec3::ZERO
    }
}
