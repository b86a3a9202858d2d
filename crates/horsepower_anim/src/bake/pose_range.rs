//! Measures the extent of every pose, which sets the bounds and the scale of the packed output.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use crate::kernel::reference;
use crate::packed::{LINEAR_STEPS, RANGE_STEPS};
use crate::rig::{Resampling, Rig};
use crate::skeleton::{Skeleton, largest_scale};
use crate::timeline::{BlendSample, FrameCursor};
use crate::vertex::Mesh;
use crate::{Bounds, ImportError};

/// Room for poses between frames and between clips, which are not measured.
const RANGE_MARGIN: f32 = 1.2;

pub(super) struct PoseRange {
    /// Holds every frame of every clip.
    pub bounds: Bounds,
    /// The metres in one step of the packed output.
    pub step_m: f32,
    /// Bind positions are divided by this, so that the largest matrix axis is [`LINEAR_STEPS`].
    pub bind_unit_m: f32,
}

impl PoseRange {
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
        for frame in 0..clips
            .iter()
            .map(|(_, sample_times)| sample_times.len() as u32)
            .sum()
        {
            let cursors = [FrameCursor {
                from: frame,
                to: frame,
                fraction: 0.0,
            }; 2];
            reference::pose(
                &rig,
                &BlendSample {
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
