//! Reads glTF into a [`Model`]. Everything is checked here, so that later code can trust it.
//!
//! The `gltf` crate splits and parses the file. Its validation and accessor readers are not used:
//! they panic on some bad files and refuse some that exporters write.

mod accessor;
mod animation;
mod document;
mod geometry;
mod material;
mod nodes;
mod notes;
mod skins;

use std::path::Path;
use std::{fs, io};

use glam::Vec3;

use self::accessor::Accessors;
use self::document::{Document, ReadExternal};
use crate::clip::Clip;
use crate::error::check_limit;
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{Bounds, ImportError, Model, limits};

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
        read_model(name, bytes, &mut read_external)
    }

    /// The paths that [`from_bytes`](Self::from_bytes) will ask for, so that an asynchronous loader
    /// can fetch them first.
    pub fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
        external_files(bytes)
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A device or a pipe may never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let bytes = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    check_limit("bytes", bytes, limits::FILE_BYTES).map_err(io::Error::other)?;
    fs::read(path)
}

fn read_model(name: &str, bytes: &[u8], read: ReadExternal) -> Result<Model, ImportError> {
    let document = Document::parse(bytes)?;
    let root = &document.root;
    let (nodes, node_order) = nodes::read(root)?;
    let parts = geometry::parts(root, &nodes, &node_order)?;
    let buffers = document.buffers(read)?;
    let accessors = Accessors {
        root,
        buffers: &buffers,
    };

    let mut notes = document.notes.clone();
    let mut skeleton = Skeleton {
        nodes,
        joints: Vec::new(),
    };
    let mut materials = material::Materials::new(&document);
    let mut builder = geometry::Builder::new(&accessors, &node_order, &mut skeleton, &mut notes);
    for part in &parts {
        builder.add(part, &materials.get(part.primitive.material)?)?;
    }
    let geometry::MeshParts {
        mut mesh,
        joint_count,
        has_coats,
    } = builder.finish();

    let size = rest_diagonal(&mesh, &skeleton)?;
    let (clip_infos, clips) =
        animation::read(&accessors, &node_order, &mut skeleton, size, &mut notes)?;
    let textures = materials.textures(&accessors, read, &mut mesh.vertices, &mut notes);
    let (name, notes) = (name.to_owned(), notes.0);
    Ok(Model {
        name,
        skeleton,
        mesh,
        clips,
        clip_infos,
        textures,
        joint_count,
        has_coats,
        notes,
    })
}

fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
    let document = Document::parse(bytes)?;
    let buffers = document
        .root
        .buffers
        .iter()
        .filter_map(|buffer| buffer.uri.as_deref());
    let images = material::image_uris(&document);
    let mut files: Vec<_> = buffers
        .chain(images)
        .filter_map(document::external_path)
        .collect();
    files.sort();
    files.dedup();
    Ok(files)
}

fn rest_diagonal(mesh: &Mesh, skeleton: &Skeleton) -> Result<f32, ImportError> {
    let matrices = skeleton.joint_matrices(&Clip::default(), 0.0);
    let positions: Vec<Vec3> = mesh.vertices.iter().map(|v| v.skinned(&matrices)).collect();
    let diagonal = Bounds::around(positions.iter().copied()).size().length();
    if !diagonal.is_finite() || !positions.iter().all(|position| position.is_finite()) {
        return Err(ImportError::NotFinite("the mesh at rest".to_owned()));
    }
    Ok(diagonal)
}
