//! A glTF file, read and checked.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use crate::clip::Clip;
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{ImportError, import, limits};

/// A clip as the file has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// The clip's name, or `clip N` for one that has none.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
}

/// A base-colour texture. All of a model's have the same size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Texels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// sRGB texels of four bytes, from the top left.
    pub rgba: Vec<u8>,
}

/// A skinned glTF model in the file's own units, with every primitive merged into one mesh.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) name: String,
    pub(crate) skeleton: Skeleton,
    pub(crate) mesh: Mesh,
    pub(crate) clips: Vec<Clip>,
    pub(crate) clip_infos: Vec<ClipInfo>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) joint_count: usize,
    pub(crate) has_coats: bool,
    pub(crate) notes: Vec<String>,
}

impl Model {
    /// Reads a `.glb` or `.gltf` file and the files that it names. The model takes the file's stem
    /// as its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let bytes = read_file(path).map_err(ImportError::Unreadable)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = path.parent().unwrap_or(path);
        Self::from_bytes(&name, &bytes, |file| read_file(&folder.join(file)))
    }

    /// Reads a `.glb` or `.gltf` file from memory.
    ///
    /// `read_external` is given the path of each buffer and texture that lies outside the file,
    /// relative to the file. A texture that it cannot give is left out, with a note.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        mut read_external: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        import::model(name, bytes, &mut read_external)
    }

    /// The paths that [`from_bytes`](Self::from_bytes) will ask for, so that an asynchronous loader
    /// can fetch them first.
    pub fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
        import::external_files(bytes)
    }

    /// The name that the model was opened under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Vertices, summed over every primitive of every node.
    pub fn vertex_count(&self) -> usize {
        self.mesh.vertices.len()
    }

    /// Triangles, summed over every primitive of every node.
    pub fn triangle_count(&self) -> usize {
        self.mesh.triangles().len()
    }

    /// Nodes that a skin in use lists as joints.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The mean number of joints that move a vertex.
    pub fn mean_influences(&self) -> f32 {
        let influences: usize = self
            .mesh
            .vertices
            .iter()
            .map(|v| v.influences().count())
            .sum();
        influences as f32 / self.vertex_count() as f32
    }

    /// The clips, in the file's order.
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

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A device or a pipe may never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let bytes = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check("bytes", bytes, limits::FILE_BYTES).map_err(io::Error::other)?;
    fs::read(path)
}
