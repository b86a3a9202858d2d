//! A glTF model, as imported.

use serde::Serialize;

use crate::clip::Clip;
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{Facing, ImportError, Texture};

/// A clip's name and length, from the file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// The clip's name, or `clip N` for one that has none.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
}

/// An animated glTF model in the file's own units, with every primitive merged into one mesh.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) name: String,
    pub(crate) skeleton: Skeleton,
    /// The file's vertices, and then the copies that flat normals need.
    pub(crate) mesh: Mesh,
    /// The file's vertex that each copy was made from.
    pub(crate) copy_sources: Vec<u32>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) clip_infos: Vec<ClipInfo>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) joint_count: usize,
    pub(crate) has_coats: bool,
    /// The facing that the file's format prescribes.
    pub(crate) stated_facing: Option<Facing>,
    pub(crate) notes: Vec<String>,
}

impl Model {
    /// The name that the model was opened under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Vertices, summed over every primitive of every node.
    pub fn vertex_count(&self) -> usize {
        self.mesh.vertices.len() - self.copy_sources.len()
    }

    /// Triangles, summed over every primitive of every node.
    pub fn triangle_count(&self) -> usize {
        self.mesh.triangles().len()
    }

    /// Nodes that a skin in use lists as joints or, in a model with no skin, the joints that it was
    /// given.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The mean number of joints that move a vertex.
    pub fn mean_influences(&self) -> f32 {
        let influences: usize = self.mesh.vertices[..self.vertex_count()]
            .iter()
            .map(|v| v.influences().count())
            .sum();
        influences as f32 / self.vertex_count() as f32
    }

    /// The clips in the file's order, and then those of each [`ClipFile`](crate::ClipFile).
    pub fn clips(&self) -> &[ClipInfo] {
        &self.clip_infos
    }

    /// What was repaired or left out, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The index of the clip with this exact name, or else this index, or else this name in any
    /// case and without a prefix such as `Armature|`.
    pub fn find_clip(&self, name_or_index: &str) -> Result<usize, ImportError> {
        let names = || self.clip_infos.iter().map(|clip| clip.name.as_str());
        let loose = name_or_index.trim().to_lowercase();
        let is_last_part = |name: &str| name.to_lowercase().rsplit('|').next() == Some(&loose);
        names()
            .position(|name| name == name_or_index)
            .or_else(|| loose.parse().ok().filter(|&index| index < self.clips.len()))
            .or_else(|| names().position(|name| name.to_lowercase() == loose))
            .or_else(|| names().position(is_last_part))
            .ok_or_else(|| ImportError::NoSuchClip {
                wanted: name_or_index.to_owned(),
                available: match self.clips.len() {
                    0 => "none".to_owned(),
                    _ => names().collect::<Vec<_>>().join(", "),
                },
            })
    }
}
