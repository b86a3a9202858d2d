//! Reads glTF into a [`Model`]. Everything is checked here, so that nothing later can fail on it.
//!
//! The `gltf` crate splits and parses the file. Its validation and accessor readers are not used:
//! they panic on some bad files and refuse some that exporters write.

mod accessor;
mod animation;
mod container;
mod geometry;
mod material;
mod nodes;
mod notes;
mod skins;

use std::io;

use glam::Vec3;
use gltf::json::Index;

use self::accessor::Accessors;
use self::container::Document;
use crate::clip::Clip;
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{Bounds, ImportError, Model};

type ReadExternal<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

pub(crate) fn model(name: &str, bytes: &[u8], read: ReadExternal) -> Result<Model, ImportError> {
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
    let geometry::Built {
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

pub(crate) fn external_files(bytes: &[u8]) -> Result<Vec<String>, ImportError> {
    let document = Document::parse(bytes)?;
    let buffers = document
        .root
        .buffers
        .iter()
        .filter_map(|buffer| buffer.uri.as_deref());
    let images = material::image_uris(&document);
    let mut files: Vec<_> = buffers
        .chain(images)
        .filter_map(container::external_path)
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

fn lookup<'a, T>(what: &'static str, list: &'a [T], index: Index<T>) -> Result<&'a T, ImportError> {
    item(what, list, index.value())
}

fn item<'a, T>(what: &'static str, list: &'a [T], index: usize) -> Result<&'a T, ImportError> {
    list.get(index).ok_or(ImportError::OutOfRange {
        what,
        index,
        count: list.len(),
    })
}
