//! Reads glTF into a [`Model`]. Everything is checked here, so that later code can trust it.
//!
//! The `gltf` crate splits and parses the file. Its validation and accessor readers are not used:
//! they panic on some bad files and refuse some that exporters write.

mod accessor;
mod animation;
mod clip_file;
mod document;
mod draco;
mod files;
mod fit_joints;
mod flat_normals;
mod geometry;
mod images;
mod material;
mod meshopt;
mod morphs;
mod nodes;
mod notes;
mod parts;
mod skins;
mod tolerances;

use std::io;
use std::path::Path;

use glam::Vec3;

use self::accessor::Accessors;
use self::animation::FileClip;
pub use self::clip_file::ClipFile;
use self::document::{Document, ReadExternal};
use self::parts::Part;
use crate::clip::Clip;
use crate::error::check_limit;
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{Bounds, ClipInfo, ImportError, Model, limits};

impl Model {
    /// Reads a `.glb` or `.gltf` file and the files that it names. The model takes the file's stem
    /// as its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::open_with_clips(path, &[])
    }

    /// Does what [`open`](Self::open) does, and adds the clips of other files.
    ///
    /// Joints are matched by name, in any case and with or without a prefix such as `mixamorig:`.
    /// A note lists those that do not match.
    pub fn open_with_clips(
        path: impl AsRef<Path>,
        clips: &[ClipFile],
    ) -> Result<Self, ImportError> {
        files::with_files(path.as_ref(), |name, bytes, read| {
            read_model(name, bytes, clips, read)
        })
    }

    /// Reads a `.glb` or `.gltf` file from memory.
    ///
    /// `read_external` is given the path of each buffer and texture that lies outside the file,
    /// relative to the file. A texture that it cannot give is left out, with a note.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        read_external: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        Self::from_bytes_with_clips(name, bytes, &[], read_external)
    }

    /// Does what [`open_with_clips`](Self::open_with_clips) does, from memory.
    pub fn from_bytes_with_clips(
        name: &str,
        bytes: &[u8],
        clips: &[ClipFile],
        mut read_external: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        read_model(name, bytes, clips, &mut read_external)
    }

    /// The paths that [`from_bytes`](Self::from_bytes) will ask for, so that an asynchronous loader
    /// can fetch them first.
    pub fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
        external_files(bytes)
    }
}

fn read_model(
    name: &str,
    bytes: &[u8],
    clip_files: &[ClipFile],
    read: ReadExternal,
) -> Result<Model, ImportError> {
    let mut document = Document::parse(bytes)?;
    let (nodes, node_order) = nodes::read(&document.root)?;
    // The sizes that the file states are checked before anything is decoded.
    parts::list(&document.root, &nodes, &node_order)?;
    let mut buffers = document.take_buffers(read)?;
    meshopt::decompress(&mut document.root, &mut buffers)?;
    draco::decompress(&mut document.root, &mut buffers)?;
    let parts = parts::list(&document.root, &nodes, &node_order)?;
    let accessors = Accessors {
        root: &document.root,
        buffers: &buffers,
    };

    let mut notes = document.notes.clone();
    let mut skeleton = Skeleton {
        nodes,
        joints: Vec::new(),
    };
    let mut materials = material::Materials::new(&document);
    let mut builder = geometry::Builder::new(&accessors, &node_order, &mut skeleton, &mut notes);
    let mut placed = Vec::new();
    for part in &parts {
        let placement = builder.add(part, &materials.get(part.primitive.material)?)?;
        placed.extend(placement.map(|placement| (part, placement)));
    }
    let geometry::MeshParts {
        mut mesh,
        mut joint_count,
        has_coats,
        flat_triangles,
    } = builder.finish()?;

    let size = rest_diagonal(&mesh, &skeleton)?;
    let mut clips = animation::read(&accessors, &node_order, &mut notes)?;
    for file in clip_files {
        clips.extend(file.join(&skeleton.nodes, &mut notes)?);
        check_limit("clips", clips.len(), limits::CLIPS)?;
    }
    tolerances::apply(clips.iter_mut().map(|c| &mut c.clip), &mut skeleton, size);

    let has_skin = parts.iter().any(Part::is_skinned);
    let morphing = morphs::Morphing::find(&accessors, &placed, &clips);
    let is_moved_by_nodes = moves_a_joint(&clips, &skeleton);
    match morphing {
        Some(morphing) if !has_skin && (!is_moved_by_nodes || morphing.is_most_of(&mesh)) => {
            morphing.replace_with_joints(&mut mesh, &mut skeleton, &mut clips, size, &mut notes)?;
            joint_count = skeleton.joints.len();
        }
        _ if !has_skin && !is_moved_by_nodes => return Err(ImportError::NoSkin),
        _ if !has_skin => notes.add("The model has no skin: each part follows its node."),
        _ => {}
    }
    if clips.iter().any(|clip| !clip.morphs.is_empty()) {
        notes.add("Morph targets are held at their default weights.");
    }

    let textures = images::read(
        &materials.layers,
        &accessors,
        read,
        &mut mesh.vertices,
        &mut notes,
    )?;
    let copy_sources = flat_normals::split(&mut mesh, &flat_triangles, &mut notes);
    let with_info = |FileClip { name, clip, .. }| {
        let seconds = clip.end_seconds;
        (ClipInfo { name, seconds }, clip)
    };
    let (clip_infos, clips) = clips.into_iter().map(with_info).unzip();
    Ok(Model {
        name: name.to_owned(),
        skeleton,
        mesh,
        copy_sources,
        clips,
        clip_infos,
        textures,
        joint_count,
        has_coats,
        stated_facing: document.stated_facing,
        notes: notes.0,
    })
}

fn moves_a_joint(clips: &[FileClip], skeleton: &Skeleton) -> bool {
    let carries_joint = skeleton.with_ancestors(skeleton.joints.iter().map(|joint| joint.node));
    let mut channels = clips.iter().flat_map(|clip| &clip.clip.channels);
    channels.any(|channel| carries_joint[channel.node])
}

fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
    let document = Document::parse(bytes)?;
    let buffers = document.buffer_uris().flatten();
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
