//! Splits a file into its JSON and its buffers.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::animation::VALID_PROPERTIES;
use gltf::json::buffer::View;
use gltf::json::{Index, Root};
use serde_json::Value;

use super::notes::Notes;
use crate::error::check_limit;
use crate::{Facing, ImportError, limits};

const GLB_HEADER_BYTES: usize = 12;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Reads a file that the model names, given its relative path.
pub(super) type ReadExternal<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

pub(super) struct Document<'a> {
    pub root: Root,
    /// Materials and textures stay untyped, because which of their extensions `gltf` keeps depends
    /// on the features that other crates ask of it.
    pub materials: Value,
    pub textures: Value,
    pub samplers: Value,
    pub stated_facing: Option<Facing>,
    /// What parsing left out.
    pub notes: Notes,
    binary_chunk: Option<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ImportError> {
        check_limit("bytes", bytes.len(), limits::FILE_BYTES)?;
        let (text, binary_chunk) = if bytes.starts_with(b"glTF") {
            split_glb(bytes)?
        } else {
            (bytes.into(), None)
        };
        let mut json = parse_json(&text)?;
        refuse_unsupported(&json)?;

        let mut take = |key| json.as_object_mut().and_then(|json| json.remove(key));
        let [materials, textures, samplers, extensions, _] =
            ["materials", "textures", "samplers", "extensions", "cameras"]
                .map(|key| take(key).unwrap_or_default());
        // VRM 0.x faces the other way from glTF. VRM 1.0 has another extension, and does not.
        let stated_facing = extensions.get("VRM").map(|_| Facing::NegativeZ);
        // glTF allows a scene with no nodes, but `gltf` does not.
        for scene in list_mut(&mut json, "scenes").filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        let notes = remove_unknown_channels(&mut json);
        let root = serde_json::from_value(json).map_err(malformed)?;
        Ok(Self {
            root,
            materials,
            textures,
            samplers,
            stated_facing,
            notes,
            binary_chunk,
        })
    }

    /// The URI of each buffer that must be fetched.
    pub fn buffer_uris(&self) -> impl Iterator<Item = Option<&str>> {
        self.root.buffers.iter().map(|buffer| {
            // A fallback holds the same data as the compressed views, for readers that lack meshopt.
            let extensions = buffer.extensions.iter().flat_map(|all| all.others.values());
            let is_fallback = extensions.into_iter().any(|one| one["fallback"] == true);
            buffer.uri.as_deref().filter(|_| !is_fallback)
        })
    }

    pub fn take_buffers(&mut self, read: ReadExternal) -> Result<Buffers<'a>, ImportError> {
        let mut buffers = Buffers {
            // A buffer with no data at all is an error only if something reads it.
            contents: vec![self.binary_chunk.take().unwrap_or_default()],
            content_indices: Vec::new(),
        };
        let mut content_indices = BTreeMap::from([(None, 0)]);
        for (index, (buffer, uri)) in self.root.buffers.iter().zip(self.buffer_uris()).enumerate() {
            let content_index = *content_indices.entry(uri).or_insert(buffers.contents.len());
            if let Some(uri) = uri.filter(|_| content_index == buffers.contents.len()) {
                let bytes = fetch(uri, read).map_err(|cause| {
                    let name = external_path(uri).unwrap_or_else(|| index.to_string());
                    ImportError::MissingBuffer { name, cause }
                })?;
                buffers.contents.push(bytes.into());
            }
            let (stated, found) = (buffer.byte_length.0, buffers.contents[content_index].len());
            if stated > found as u64 && uri.is_some() {
                return Err(ImportError::Truncated(format!(
                    "buffer {index} should have {stated} bytes and has {found}"
                )));
            }
            buffers.content_indices.push(content_index);
        }
        Ok(buffers)
    }
}

/// The buffers' bytes. A file that several buffers name is held once.
pub(super) struct Buffers<'a> {
    contents: Vec<Cow<'a, [u8]>>,
    content_indices: Vec<usize>,
}

impl Buffers<'_> {
    pub fn get(&self, index: usize) -> Result<&[u8], ImportError> {
        Ok(&self.contents[*item("buffer", &self.content_indices, index)?])
    }

    /// Adds a buffer of decoded data, and returns a view of all of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> View {
        let view = View {
            buffer: Index::new(self.content_indices.len() as u32),
            byte_length: bytes.len().into(),
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        };
        self.content_indices.push(self.contents.len());
        self.contents.push(bytes.into());
        view
    }
}

/// The bytes that a URI holds or names.
pub(super) fn fetch(uri: &str, read: ReadExternal) -> io::Result<Vec<u8>> {
    match external_path(uri) {
        // Some exporters write a name with a `%` in it unescaped.
        Some(path) if path != uri => read(&path).or_else(|cause| read(uri).or(Err(cause))),
        Some(path) => read(&path),
        None => match uri.split_once(";base64,") {
            Some((_, encoded)) => BASE64.decode(encoded).map_err(|error| {
                io::Error::other(format!("its base64 data is truncated or damaged: {error}"))
            }),
            None => Err(io::Error::other("its data URI is not base64")),
        },
    }
}

pub(super) fn external_path(uri: &str) -> Option<String> {
    let decoded = || percent_encoding::percent_decode_str(uri).decode_utf8();
    (!uri.starts_with("data:")).then(|| decoded().unwrap_or(uri.into()).into_owned())
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, ImportError> {
    let found = bytes.len();
    let [_, version, stated, ..] = bytes.as_chunks::<4>().0 else {
        return Err(ImportError::Truncated(
            "the file ends inside its header".to_owned(),
        ));
    };
    let (version, stated) = (
        u32::from_le_bytes(*version),
        u32::from_le_bytes(*stated) as usize,
    );
    if version != 2 {
        return Err(ImportError::Unsupported(format!(
            "glTF version {version}: export as 2.0"
        )));
    }
    if stated > found {
        let problem = format!("the file should have {stated} bytes and has {found}");
        return Err(ImportError::Truncated(problem));
    }
    if stated < GLB_HEADER_BYTES {
        return Err(malformed(format!(
            "its header gives a length of {stated} bytes"
        )));
    }
    match gltf::Glb::from_slice(&bytes[..stated]) {
        Ok(glb) => Ok((glb.json, glb.bin)),
        Err(gltf::Error::Binary(error @ gltf::binary::Error::ChunkLength { .. })) => {
            Err(ImportError::Truncated(error.to_string()))
        }
        Err(error) => Err(malformed(error)),
    }
}

fn parse_json(text: &[u8]) -> Result<Value, ImportError> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    let text = &text[..text
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)];
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(malformed("the text is UTF-16, and must be saved as UTF-8"));
    }
    match text.trim_ascii_start().first() {
        Some(b'{') => {}
        Some(_) => return Err(malformed("the file is neither a .glb nor a .gltf")),
        None => return Err(ImportError::Truncated("the file is empty".to_owned())),
    }
    serde_json::from_slice(text).map_err(|error| {
        let line = text
            .split(|&byte| byte == b'\n')
            .nth(error.line().saturating_sub(1));
        let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
        let is_at = |word: &str| rest.is_some_and(|rest| rest.starts_with(word.as_bytes()));
        if error.is_eof() {
            ImportError::Truncated(format!("the JSON ends early, at line {}", error.line()))
        } else if is_at("NaN") || is_at("Infinity") {
            ImportError::NotFinite(format!("the JSON, at line {}", error.line()))
        } else {
            malformed(format!("bad JSON: {error}"))
        }
    })
}

fn refuse_unsupported(json: &Value) -> Result<(), ImportError> {
    if let Some(version) = json["asset"]["version"]
        .as_str()
        .filter(|v| !v.starts_with('2'))
    {
        return Err(ImportError::Unsupported(format!(
            "glTF version {version}: export as 2.0"
        )));
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    for name in required.filter_map(Value::as_str) {
        let understood = [
            "_materials_",
            "_texture_",
            "_lights_",
            "_quantization",
            "_pointer",
            "_meshopt_compression",
            "KHR_draco_mesh_compression",
            "VRM",
        ];
        if !understood.iter().any(|part| name.contains(part)) {
            return Err(ImportError::Unsupported(format!(
                "required extension {name}"
            )));
        }
    }
    Ok(())
}

/// Removes the channels that animate nothing that is read here. It works on the JSON because
/// `gltf` cannot parse a channel with no node, and forgets an unknown path.
fn remove_unknown_channels(json: &mut Value) -> Notes {
    let mut notes = Notes::default();
    let mut unknown_path = None;
    for animation in list_mut(json, "animations") {
        let Some(Value::Array(channels)) = animation.get_mut("channels") else {
            continue;
        };
        channels.retain(|channel| {
            let (node, path) = (&channel["target"]["node"], &channel["target"]["path"]);
            if path == "pointer" {
                notes.add("Animation channels that use KHR_animation_pointer were left out.");
            } else if !path
                .as_str()
                .is_some_and(|path| VALID_PROPERTIES.contains(&path))
            {
                unknown_path.get_or_insert_with(|| path.to_string());
            } else if node.is_null() {
                notes.add("Animation channels that target no node were left out.");
            } else {
                return true;
            }
            false
        });
    }
    if let Some(path) = unknown_path {
        notes.add(format!(
            "Animation channels with an unknown target path, such as {path}, were left out."
        ));
    }
    notes
}

fn list_mut<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    json.get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}

pub(super) fn malformed(problem: impl ToString) -> ImportError {
    ImportError::Malformed(problem.to_string())
}

pub(super) fn lookup<'a, T>(
    what: &'static str,
    list: &'a [T],
    index: Index<T>,
) -> Result<&'a T, ImportError> {
    item(what, list, index.value())
}

pub(super) fn item<'a, T>(
    what: &'static str,
    list: &'a [T],
    index: usize,
) -> Result<&'a T, ImportError> {
    list.get(index).ok_or(ImportError::OutOfRange {
        what,
        index,
        count: list.len(),
    })
}
