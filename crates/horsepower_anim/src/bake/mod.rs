//! Bakes a [`Model`] into the form that the kernels read.

mod assign;
mod build;
mod estimate;
mod overrides;
mod plan;
mod pose_range;
mod report;
mod roles;
mod speeds;
mod stand_in;

pub use self::overrides::{Facing, Overrides};
use self::plan::Plan;
pub use self::report::{LodReport, Origin, Report, RoleReport};
pub use self::roles::Role;
use crate::timeline::{FrameCursor, Timeline};
use crate::{Bounds, ImportError, Lod, Model, Texture};

/// A clip that holds one pose is given this length, so that callers can divide by it.
const STILL_SECONDS: f32 = 1.0;

/// One loop of a clip, played at normal speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cycle {
    /// Its length, which is always positive.
    pub seconds: f32,
    /// The ground speed at which its feet do not slide. Positive for the clip of any gait.
    pub speed_mps: f32,
}

/// Maps a phase to the resampled frames of one clip.
#[derive(Clone, Debug)]
struct BakedClip {
    cycle: Cycle,
    timeline: Timeline,
    first_frame: u32,
    first_phase: f32,
    start_seconds: f32,
    span_seconds: f32,
}

/// A model in the form that the kernels read. It is in metres, with +Y up, facing +Z, and with its
/// feet at y = 0.
///
/// Its gait clips play in place and start as the left hind foot lands, so two of them blend
/// well at the same phase. It never changes, and any number of threads may share it.
#[derive(Clone, Debug)]
pub struct BakedModel {
    lods: Vec<Lod>,
    /// The model's clips, the rest pose, any stand-in, and then copies that differ only in speed.
    clips: Vec<BakedClip>,
    roles: [u32; Role::ALL.len()],
    bounds: Bounds,
    textures: Vec<Texture>,
    has_coats: bool,
    joint_names: Vec<String>,
    clip_names: Vec<String>,
    report: Report,
}

impl BakedModel {
    /// Matches clips to roles, estimates size, facing and speeds, and builds the levels of detail.
    pub fn new(model: &Model, overrides: &Overrides) -> Result<Self, ImportError> {
        let plan = Plan::new(model, overrides)?;
        let build::BakedParts {
            lods,
            bounds,
            timelines,
        } = build::build(model, &plan)?;
        let mut clips = baked_clips(model, &plan, timelines);

        let (mut role_reports, mut notes) = (Vec::new(), model.notes.clone());
        let speeds = speeds::role_speeds(&plan, overrides, &mut notes);
        let mut copies = Vec::new();
        let roles = Role::ALL.map(|role| {
            let ((source, clip_from), speed) = (plan.roles[role as usize], speeds[role as usize]);
            let cycle = Cycle {
                speed_mps: speed.speed_mps,
                seconds: clips[source].cycle.seconds / speed.tempo,
            };
            let stand_in = plan
                .stand_in
                .as_ref()
                .filter(|_| source > model.clips.len());
            let held = stand_in.and_then(|stand_in| stand_in.held);
            let shown = held.map_or(source, |(clip, _)| clip);
            role_reports.push(RoleReport {
                role,
                clip: model.clip_infos.get(shown).map(|clip| clip.name.clone()),
                clip_from,
                seconds: cycle.seconds,
                speed_mps: speed.speed_mps,
                speed_from: speed.from,
                root_motion_removed: plan
                    .clips
                    .get(source)
                    .is_some_and(|clip| clip.travel_m.is_some()),
                held_phase: held.map(|(_, phase)| phase),
            });
            if cycle == clips[source].cycle {
                return source as u32;
            }
            // Other roles may play the same clip at its own speed.
            if !copies.contains(&(source, cycle)) {
                copies.push((source, cycle));
            }
            (clips.len()
                + copies
                    .iter()
                    .take_while(|&&copy| copy != (source, cycle))
                    .count()) as u32
        });
        for (source, cycle) in copies {
            clips.push(BakedClip {
                cycle,
                ..clips[source].clone()
            });
        }
        if plan
            .stand_in
            .as_ref()
            .is_some_and(|stand_in| stand_in.held.is_none())
        {
            notes.push("No clip shows the model standing: its arms were lowered.".to_owned());
        }

        let report = report(model, &plan, role_reports, &lods, notes);
        let (textures, has_coats) = (model.textures.clone(), model.has_coats);
        Ok(Self {
            lods,
            clips,
            roles,
            bounds,
            textures,
            has_coats,
            joint_names: model.skeleton.joint_names(),
            clip_names: model
                .clip_infos
                .iter()
                .map(|clip| clip.name.clone())
                .collect(),
            report,
        })
    }

    /// The clip that plays a role, for a [`Playback`](crate::Playback).
    #[inline]
    pub fn clip_for(&self, role: Role) -> u32 {
        self.roles[role as usize]
    }

    /// The clip that holds the pose in which the model was measured: the idle, or else the rest pose.
    pub fn standing_clip(&self) -> u32 {
        match self.report.roles[Role::Idle as usize].held_phase {
            Some(_) => self.clip_names.len() as u32,
            None => self.clip_for(Role::Idle),
        }
    }

    /// The first clip with exactly this name, for a [`Playback`](crate::Playback).
    pub fn find_clip(&self, name: &str) -> Option<u32> {
        let index = self.clip_names.iter().position(|clip| clip == name)?;
        Some(index as u32)
    }

    /// The names of the file's clips.
    pub fn clip_names(&self) -> &[String] {
        &self.clip_names
    }

    /// A clip's length and speed. An index out of range means the first clip.
    #[inline]
    pub fn cycle(&self, clip: u32) -> Cycle {
        self.clip(clip).cycle
    }

    /// From the ground to the standing animal's highest point.
    pub fn height_m(&self) -> f32 {
        self.report.height_m
    }

    /// A box, in metres, that holds every frame of every clip.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The layers of a texture array, all of one size. Empty if the model has no texture.
    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// Whether the file has a `_COAT` attribute, for [`Vertex::coat`](crate::Vertex::coat).
    pub fn has_coats(&self) -> bool {
        self.has_coats
    }

    /// Whether any texture has an [`alpha_cutoff`](Texture::alpha_cutoff).
    pub fn has_masks(&self) -> bool {
        (self.textures().iter()).any(|texture| texture.alpha_cutoff.is_some())
    }

    /// The levels of detail, from the full mesh to the coarsest. There are from 1 to
    /// [`MAX_LODS`](crate::MAX_LODS).
    #[inline]
    pub fn lods(&self) -> &[Lod] {
        &self.lods
    }

    /// The first joint with exactly this name, for [`Posed::transform_joint`] and
    /// [`Posed::joint_position`]. A node that carries a rigid part counts as a joint.
    ///
    /// The index is the same at every LOD. It is not an index into one LOD's joint matrices.
    ///
    /// [`Posed::transform_joint`]: crate::Posed::transform_joint
    /// [`Posed::joint_position`]: crate::Posed::joint_position
    pub fn find_joint(&self, name: &str) -> Option<usize> {
        self.joint_names.iter().position(|joint| joint == name)
    }

    /// The names of the joints, in the order of [`find_joint`](Self::find_joint)'s indices.
    pub fn joint_names(&self) -> &[String] {
        &self.joint_names
    }

    /// The metres in one step of the packed output, at every LOD.
    pub fn unpack_scale(&self) -> f32 {
        self.lods[0].unpack_scale
    }

    /// What was found in the model and what was chosen.
    pub fn report(&self) -> &Report {
        &self.report
    }

    #[inline]
    fn clip(&self, clip: u32) -> &BakedClip {
        self.clips.get(clip as usize).unwrap_or(&self.clips[0])
    }

    #[inline]
    pub(crate) fn cursor(&self, clip: u32, phase: f32) -> FrameCursor {
        let clip = self.clip(clip);
        // `max` turns NaN into 0.
        let phase = if (0.0..=1.0).contains(&phase) {
            phase
        } else {
            phase.rem_euclid(1.0).max(0.0)
        };
        let phase = phase + clip.first_phase;
        let phase = phase - f32::from(phase > 1.0);
        let cursor = clip
            .timeline
            .cursor(clip.start_seconds + phase * clip.span_seconds);
        FrameCursor {
            from: clip.first_frame + cursor.from,
            to: clip.first_frame + cursor.to,
            ..cursor
        }
    }
}

fn baked_clips(model: &Model, plan: &Plan, timelines: Vec<Timeline>) -> Vec<BakedClip> {
    let spans = model
        .clips
        .iter()
        .map(|clip| (clip.start_seconds, clip.seconds()));
    let mut frames = 0;
    (spans.chain([(0.0, 0.0); 2]).zip(timelines).enumerate())
        .map(|(index, ((start_seconds, span_seconds), timeline))| {
            let planned = plan.clips.get(index);
            let seconds = if span_seconds.is_normal() {
                span_seconds
            } else {
                STILL_SECONDS
            };
            let first_frame = frames;
            frames += timeline.frame_count() as u32;
            BakedClip {
                cycle: Cycle {
                    seconds,
                    speed_mps: planned.map_or(0.0, |clip| clip.speed_mps),
                },
                timeline,
                first_frame,
                first_phase: planned.map_or(0.0, |clip| clip.first_phase),
                start_seconds,
                span_seconds,
            }
        })
        .collect()
}

fn report(
    model: &Model,
    plan: &Plan,
    roles: Vec<RoleReport>,
    lods: &[Lod],
    notes: Vec<String>,
) -> Report {
    let lod_report = |lod: &Lod| LodReport {
        vertices: lod.vertices().len(),
        triangles: lod.indices().len() / 3,
        joints: lod.joint_count(),
        error_m: lod.error_m(),
    };
    Report {
        name: model.name.clone(),
        vertices: model.vertex_count(),
        triangles: model.triangle_count(),
        joints: model.joint_count,
        mean_influences: model.mean_influences(),
        textures: model.textures.len(),
        clips: model.clip_infos.clone(),
        height_m: plan.height_m,
        height_from: plan.height_from,
        metres_per_unit: plan.scale,
        facing: plan.facing,
        facing_from: plan.facing_from,
        roles,
        levels: lods.iter().map(lod_report).collect(),
        notes,
    }
}
