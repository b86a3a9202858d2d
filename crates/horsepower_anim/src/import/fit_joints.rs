//! Finds rigid joints and weights that reproduce a mesh's frames: a skinning decomposition.
//!
//! Vertices are clustered by how they move, and the worst clusters are split until they fit. Then
//! weights and transforms are improved in turn, each with the other fixed.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use crate::math;

const MAX_JOINTS: usize = 128;
/// The most frames in which joints are compared for a vertex. Transforms are fitted to them all.
const COMPARED_FRAMES: usize = 16;
const CLUSTERING_PASSES: usize = 2;
const BLENDING_PASSES: usize = 6;
const ROTATION_STEPS: usize = 24;

pub(super) struct Fit {
    /// The middle of each joint's vertices, at rest.
    pub pivots: Vec<Vec3A>,
    /// For each joint and frame, from rest positions to that frame's.
    pub transforms: Vec<Vec<Affine3A>>,
    /// For each vertex, up to four joints and their weights.
    pub influences: Vec<Vec<(u16, f32)>>,
    pub mean_error: f32,
    pub worst_error: f32,
}

struct Solver<'a> {
    rest: &'a [Vec3A],
    frames: &'a [Vec<Vec3A>],
    compared: Vec<usize>,
    fit: Fit,
}

/// Adds joints until no vertex is farther than `goal` from its place, or there are too many.
pub(super) fn fit(rest: &[Vec3A], frames: &[Vec<Vec3A>], goal: f32) -> Fit {
    let step = frames.len().div_ceil(COMPARED_FRAMES).max(1);
    let mut solver = Solver {
        rest,
        frames,
        compared: (0..frames.len()).step_by(step).collect(),
        fit: Fit {
            pivots: vec![Vec3A::ZERO],
            transforms: vec![vec![Affine3A::IDENTITY; frames.len()]],
            influences: vec![vec![(0, 1.0)]; rest.len()],
            mean_error: 0.0,
            worst_error: 0.0,
        },
    };
    solver.fit_transforms();
    while solver.split_clusters(goal) {
        for _ in 0..CLUSTERING_PASSES {
            solver.fit_transforms();
            solver.fit_weights(1);
        }
        solver.fit_transforms();
    }
    for _ in 0..BLENDING_PASSES {
        solver.fit_weights(4);
        solver.fit_transforms();
    }
    let errors: Vec<f32> = (0..rest.len()).map(|vertex| solver.error(vertex)).collect();
    Fit {
        mean_error: errors.iter().sum::<f32>() / errors.len() as f32,
        worst_error: errors.into_iter().fold(0.0, f32::max),
        ..solver.fit
    }
}

impl Solver<'_> {
    fn placed(&self, vertex: usize, joint: u16, frame: usize) -> Vec3A {
        self.fit.transforms[usize::from(joint)][frame].transform_point3a(self.rest[vertex])
    }

    fn skinned(&self, vertex: usize, frame: usize) -> Vec3A {
        let influences = self.fit.influences[vertex].iter();
        influences
            .map(|&(joint, weight)| weight * self.placed(vertex, joint, frame))
            .sum()
    }

    /// The farthest that a vertex ever is from its place.
    fn error(&self, vertex: usize) -> f32 {
        let frames = self.frames.iter().enumerate();
        let misses = frames.map(|(frame, all)| self.skinned(vertex, frame).distance(all[vertex]));
        misses.fold(0.0, f32::max)
    }

    /// Each joint's vertices and their weights.
    fn members(&self) -> Vec<Vec<(usize, f32)>> {
        let mut members = vec![Vec::new(); self.fit.pivots.len()];
        for (vertex, influences) in self.fit.influences.iter().enumerate() {
            for &(joint, weight) in influences {
                members[usize::from(joint)].push((vertex, weight));
            }
        }
        members
    }

    /// Gives the worst half of the clusters a new joint each, around their worst vertex. Returns
    /// whether it added any.
    fn split_clusters(&mut self, goal: f32) -> bool {
        let members = self.members();
        let mut worst: Vec<(f32, usize, usize)> = (members.iter().enumerate())
            .filter_map(|(joint, members)| {
                let errors = members
                    .iter()
                    .map(|&(vertex, _)| (self.error(vertex), vertex, joint));
                errors.max_by(|a, b| a.0.total_cmp(&b.0))
            })
            .filter(|&(error, ..)| error > goal)
            .collect();
        worst.sort_by(|a, b| b.0.total_cmp(&a.0));
        worst.truncate(members.len().div_ceil(2).min(MAX_JOINTS - members.len()));
        for &(_, seed, joint) in &worst {
            let (new, pivot) = (self.fit.pivots.len() as u16, self.fit.pivots[joint]);
            for &(vertex, _) in &members[joint] {
                if self.rest[vertex].distance(self.rest[seed]) <= self.rest[vertex].distance(pivot)
                {
                    self.fit.influences[vertex][0].0 = new;
                }
            }
            self.fit.pivots.push(self.rest[seed]);
            self.fit.transforms.push(self.fit.transforms[joint].clone());
        }
        !worst.is_empty()
    }

    /// Gives each joint in turn the rigid transforms that best make up what the others leave.
    fn fit_transforms(&mut self) {
        for (joint, members) in self.members().iter().enumerate() {
            let total: f32 = members.iter().map(|&(_, weight)| weight * weight).sum();
            if !total.is_normal() {
                continue;
            }
            let pivot = members
                .iter()
                .map(|&(v, w)| w * w * self.rest[v])
                .sum::<Vec3A>()
                / total;
            self.fit.pivots[joint] = pivot;
            for frame in 0..self.frames.len() {
                let (mut centre, mut covariance) = (Vec3A::ZERO, Mat3A::ZERO);
                let old = self.fit.transforms[joint][frame];
                // Measuring from near the answer keeps the sums exact far from the origin.
                let origin = old.transform_point3a(pivot);
                for &(vertex, weight) in members {
                    let miss = self.frames[frame][vertex] - self.skinned(vertex, frame);
                    let own = weight * (self.placed(vertex, joint as u16, frame) - origin);
                    let (to, from) = (weight * (own + miss), self.rest[vertex] - pivot);
                    centre += to / total;
                    covariance += Mat3A::from_cols(to * from.x, to * from.y, to * from.z);
                }
                let matrix3 = nearest_rotation(covariance, Quat::from_mat3a(&old.matrix3));
                self.fit.transforms[joint][frame] = Affine3A {
                    matrix3,
                    translation: origin + centre - matrix3 * pivot,
                };
            }
        }
    }

    /// Gives each vertex its best joint, and then blends in whichever helps most, up to `most`.
    fn fit_weights(&mut self, most: usize) {
        let (joints, mut misses) = (self.fit.pivots.len() as u16, Vec::new());
        let dot = |a: &[Vec3A], b: &[Vec3A]| -> f32 {
            a.iter()
                .zip(b)
                .map(|(&a, &b)| a * b)
                .sum::<Vec3A>()
                .element_sum()
        };
        for vertex in 0..self.rest.len() {
            misses.clear();
            for joint in 0..joints {
                let miss =
                    |&frame: &usize| self.placed(vertex, joint, frame) - self.frames[frame][vertex];
                misses.extend(self.compared.iter().map(miss));
            }
            let by_joint = || (0..joints).zip(misses.chunks_exact(self.compared.len()));
            let costs: Vec<f32> = by_joint().map(|(_, miss)| dot(miss, miss)).collect();
            let cost_of = |joint: u16| costs[usize::from(joint)];
            let Some((best, miss)) =
                by_joint().min_by(|a, b| cost_of(a.0).total_cmp(&cost_of(b.0)))
            else {
                continue;
            };
            let (mut influences, mut miss) = (vec![(best, 1.0)], miss.to_vec());
            for _ in 1..most {
                let cost = dot(&miss, &miss);
                // The share of the way to each joint's miss at which the blend is best, and the gain.
                let steps = by_joint().map(|(joint, other)| {
                    let shared = dot(&miss, other);
                    let (slope, span) = (cost - shared, cost - 2.0 * shared + cost_of(joint));
                    (slope * slope / span, slope / span, joint, other)
                });
                let useful = steps.filter(|&(_, share, ..)| share > 0.01 && share < 1.0);
                let Some((_, share, joint, other)) = useful.max_by(|a, b| a.0.total_cmp(&b.0))
                else {
                    break;
                };
                influences
                    .iter_mut()
                    .for_each(|(_, weight)| *weight *= 1.0 - share);
                match influences.iter_mut().find(|(known, _)| *known == joint) {
                    Some((_, weight)) => *weight += share,
                    None => influences.push((joint, share)),
                }
                miss.iter_mut()
                    .zip(other)
                    .for_each(|(a, &b)| *a = a.lerp(b, share));
            }
            self.fit.influences[vertex] = influences;
        }
    }
}

/// Turns `start` toward a matrix's axes. Unlike a singular value decomposition, this leaves alone
/// the turns that a thin cluster does not determine.
fn nearest_rotation(matrix: Mat3A, start: Quat) -> Mat3A {
    let mut rotation = math::normalize(start);
    for _ in 0..ROTATION_STEPS {
        let axes = Mat3A::from_quat(rotation);
        let pairs = [0, 1, 2].map(|axis| (axes.col(axis), matrix.col(axis)));
        let torque: Vec3A = pairs.iter().map(|&(own, goal)| own.cross(goal)).sum();
        let stiffness: f32 = pairs.iter().map(|&(_, goal)| goal.length()).sum();
        let turn = torque / stiffness;
        if !turn.is_finite() || turn.length_squared() < 1e-12 {
            break;
        }
        let angle_rad = turn.length();
        let step = math::rotation_about((turn / angle_rad).into(), angle_rad);
        rotation = math::normalize(step * rotation);
    }
    Mat3A::from_quat(rotation)
}
