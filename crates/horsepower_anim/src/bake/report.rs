//! What was found in a model and what was chosen for it.

use std::fmt;

use serde::Serialize;

use crate::{ClipInfo, Facing, Role};

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The [`Overrides`](crate::Overrides).
    Override,
    /// The file states it.
    File,
    /// The name of a clip or a joint.
    Name,
    /// How far a clip travels.
    RootMotion,
    /// How the feet move while they are on the ground.
    Feet,
    /// Nothing in the file shows it, so a default or a substitute was used.
    Fallback,
    /// What the file shows made no sense. A note says why.
    Corrected,
}

/// The clip that a role plays.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoleReport {
    /// The role.
    pub role: Role,
    /// The clip's name, or `None` for the rest pose.
    pub clip: Option<String>,
    /// How the clip was chosen.
    pub clip_from: Origin,
    /// The length of one loop.
    pub seconds: f32,
    /// The ground speed that the clip shows.
    pub speed_mps: f32,
    /// Where the speed came from.
    pub speed_from: Origin,
    /// Whether root motion was removed from the clip.
    pub root_motion_removed: bool,
    /// If the role holds one frame of the clip, that frame's phase.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_phase: Option<f32>,
}

/// The size of a level of detail.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LodReport {
    /// Its vertices.
    pub vertices: usize,
    /// Its triangles.
    pub triangles: usize,
    /// Its joint matrices.
    pub joints: usize,
    /// See [`Lod::error_m`](crate::Lod::error_m).
    pub error_m: f32,
}

/// What was found in a model and what was chosen for it. `Display` prints it as text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The model's name.
    pub name: String,
    /// The file's vertices.
    pub vertices: usize,
    /// The file's triangles.
    pub triangles: usize,
    /// The file's joints.
    pub joints: usize,
    /// The mean number of joints that move a vertex.
    pub mean_influences: f32,
    /// Base-colour textures.
    pub textures: usize,
    /// The file's clips.
    pub clips: Vec<ClipInfo>,
    /// The standing animal's height.
    pub height_m: f32,
    /// Where the height came from.
    pub height_from: Origin,
    /// The scale that gives that height.
    pub metres_per_unit: f32,
    /// The way that the animal faces in the file.
    pub facing: Facing,
    /// Where the facing came from.
    pub facing_from: Origin,
    /// One for each of [`Role::ALL`].
    pub roles: Vec<RoleReport>,
    /// The LODs, from the full mesh to the coarsest.
    pub levels: Vec<LodReport>,
    /// What was repaired or left out.
    pub notes: Vec<String>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Override => "as given",
            Self::File => "from the file",
            Self::Name => "by name",
            Self::RootMotion => "from root motion",
            Self::Feet => "from the feet",
            Self::Fallback => "fallback",
            Self::Corrected => "corrected",
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            vertices,
            triangles,
            joints,
            mean_influences,
            textures,
            ..
        } = self;
        writeln!(f, "{}", printable(&self.name))?;
        writeln!(f, "  mesh      {vertices} vertices, {triangles} triangles")?;
        writeln!(
            f,
            "  skin      {joints} joints, {mean_influences:.2} influences a vertex"
        )?;
        writeln!(f, "  textures  {textures}")?;
        let Self {
            height_m,
            height_from,
            metres_per_unit,
            ..
        } = self;
        writeln!(
            f,
            "  height    {height_m:.2} m ({height_from}), {metres_per_unit:.4} m a unit"
        )?;
        writeln!(f, "  facing    {} ({})", self.facing, self.facing_from)?;

        const REST: &str = "(rest pose)";
        let names = self.clips.iter().map(|clip| clip.name.chars().count());
        // One very long name should not widen every line.
        let width = names.fold(REST.len(), usize::max).min(48);
        writeln!(
            f,
            "\nClips{}",
            if self.clips.is_empty() { ": none" } else { "" }
        )?;
        for (index, clip) in self.clips.iter().enumerate() {
            writeln!(
                f,
                "  {index:>3}  {:width$}  {:6.2} s",
                printable(&clip.name),
                clip.seconds
            )?;
        }

        writeln!(f, "\nRoles")?;
        for chosen in &self.roles {
            let clip = printable(chosen.clip.as_deref().unwrap_or(REST));
            write!(
                f,
                "  {:6}  {clip:width$}  {}",
                chosen.role, chosen.clip_from
            )?;
            if chosen.held_phase.is_some() {
                write!(f, "; one frame, held")?;
            }
            if chosen.role.is_gait() {
                write!(f, "; {:.2} m/s ({})", chosen.speed_mps, chosen.speed_from)?;
            }
            writeln!(
                f,
                "{}",
                if chosen.root_motion_removed {
                    "; root motion removed"
                } else {
                    ""
                }
            )?;
        }

        write!(f, "\nLevel  Triangles  Vertices  Joints  Error")?;
        for (
            index,
            LodReport {
                vertices,
                triangles,
                joints,
                error_m,
            },
        ) in (0..).zip(&self.levels)
        {
            write!(
                f,
                "\n{index:5}  {triangles:9}  {vertices:8}  {joints:6}  {error_m:.3} m"
            )?;
        }
        if !self.notes.is_empty() {
            write!(f, "\n\nNotes")?;
        }
        self.notes
            .iter()
            .try_for_each(|note| write!(f, "\n  {}", printable(note)))
    }
}

/// A name from a file must not carry escape codes to a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
