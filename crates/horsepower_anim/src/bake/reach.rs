//! How far a creature's poses reach, which sets its bounds and the scale of the packed form.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use crate::ImportError;
use crate::kernel::{LINEAR_STEPS, RANGE_STEPS, Sample, reference};
use crate::rig::{Resampling, Rig};
use crate::skeleton::{Skeleton, largest_scale};
use crate::timeline::Cursor;
use crate::vertex::Mesh;

/// Room for poses between frames and between clips, which are not visited.
const RANGE_MARGIN: f32 = 1.2;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    fn including(self, point: Vec3) -> Self {
        Self {
            min: self.min.min(point),
            max: self.max.max(point),
        }
    }

    /// The middle of the box.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The lengths of its sides.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }
}

pub(super) struct Reach {
    /// Holds every frame of every clip.
    pub bounds: Bounds,
    /// The metres in one step of the packed form.
    pub step_m: f32,
    /// Bind positions are divided by this, so that the largest matrix axis is [`LINEAR_STEPS`].
    pub bind_unit_m: f32,
}

impl Reach {
    /// The `meshes` are in metres and centred on the origin.
    pub fn measure(
        meshes: &[&Mesh],
        skeleton: &Skeleton,
        clips: &[Resampling],
    ) -> Result<Self, ImportError> {
        let mut boxes = vec![Bounds::EMPTY; skeleton.joints.len()];
        let mut pairs = BTreeSet::new();
        let mut extent_m = 0.0_f32;
        for vertex in meshes.iter().flat_map(|mesh| &mesh.vertices) {
            let position = Vec3::from(vertex.position);
            extent_m = extent_m.max(position.abs().max_element());
            for (joint, _) in vertex.influences() {
                boxes[usize::from(joint)] = boxes[usize::from(joint)].including(position);
                pairs.insert([vertex.joints[0], joint].map(usize::from));
            }
        }

        let all: Vec<u16> = (0..skeleton.joints.len() as u16).collect();
        let rig = Rig::new(skeleton, &all, clips)?;
        let (mut slots, mut matrices) = (Vec::new(), Vec::new());
        let (mut bounds, mut range_m, mut stretch) = (Bounds::EMPTY, 0.0_f32, 0.0_f32);
        for frame in 0..clips.iter().map(|(_, moments)| moments.len() as u32).sum() {
            let cursors = [Cursor {
                from: frame,
                to: frame,
                share: 0.0,
            }; 2];
            reference::pose(
                &rig,
                &Sample {
                    cursors,
                    blend: 0.0,
                },
                &mut slots,
                &mut matrices,
            );
            for (&matrix, moved) in matrices
                .iter()
                .zip(&boxes)
                .filter(|(_, b)| **b != Bounds::EMPTY)
            {
                if !matrix.is_finite() {
                    return Err(ImportError::NotFinite("a posed joint".to_owned()));
                }
                let matrix = Affine3A::from_mat4(matrix);
                let centre = matrix.transform_point3(moved.centre());
                let half = matrix.matrix3.abs().mul_vec3(moved.size() / 2.0);
                bounds = bounds.including(centre - half).including(centre + half);
                range_m = range_m.max(matrix.translation.abs().max_element());
                stretch = stretch.max(largest_scale(&matrix));
            }
            for &[first, other] in &pairs {
                let apart = matrices[other].w_axis - matrices[first].w_axis;
                range_m = range_m.max(apart.abs().max_element());
            }
        }

        let range_m =
            RANGE_MARGIN * range_m.max(bounds.min.abs().max(bounds.max.abs()).max_element());
        let step_m = (range_m / RANGE_STEPS).max(extent_m * stretch / LINEAR_STEPS);
        let bind_unit_m = step_m * LINEAR_STEPS / stretch;
        if !(step_m.is_normal() && bind_unit_m.powi(3).is_normal()) {
            return Err(ImportError::NotFinite(
                "the size of the posed mesh".to_owned(),
            ));
        }
        Ok(Self {
            bounds,
            step_m,
            bind_unit_m,
        })
    }
}
