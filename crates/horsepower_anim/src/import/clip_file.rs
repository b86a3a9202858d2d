//! Clips that come in a file of their own, and are joined to a model by the names of its joints.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;

use super::accessor::Accessors;
use super::animation::{self, FileClip};
use super::document::Document;
use super::files::with_files;
use super::notes::Notes;
use super::{meshopt, nodes};
use crate::ImportError;
use crate::clip::Property;
use crate::math;
use crate::names::words;
use crate::skeleton::Node;

/// The words of the names that exporters give to every clip, such as `mixamo.com` and `Take 001`.
const GENERIC_WORDS: [&str; 12] = [
    "action",
    "anim",
    "animation",
    "armature",
    "base",
    "clip",
    "com",
    "layer",
    "mixamo",
    "scene",
    "take",
    "unreal",
];
/// Skeletons that differ in size by more than this factor are in different units.
const SAME_UNITS_FACTOR: f32 = 1.5;
/// The most joints that a message lists.
const MAX_LISTED: usize = 24;

/// The clips of a glTF file, which need not have a mesh. Give them to
/// [`Model::open_with_clips`](crate::Model::open_with_clips).
#[derive(Clone, Debug)]
pub struct ClipFile {
    name: String,
    nodes: Vec<Node>,
    clips: Vec<FileClip>,
    notes: Vec<String>,
}

impl ClipFile {
    /// Reads a `.glb` or `.gltf` file. It takes the file's stem as its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        with_files(path.as_ref(), |name, bytes, read| {
            Self::from_bytes(name, bytes, read)
        })
    }

    /// Reads a file from memory, as [`Model::from_bytes`](crate::Model::from_bytes) does.
    ///
    /// A clip with a name that says nothing, such as `mixamo.com`, is called `name`.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        mut read_external: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ImportError> {
        let mut document = Document::parse(bytes)?;
        let (nodes, order) = nodes::read(&document.root)?;
        let mut buffers = document.take_buffers(&mut read_external)?;
        meshopt::decompress(&mut document.root, &mut buffers)?;
        let accessors = Accessors {
            root: &document.root,
            buffers: &buffers,
        };
        let mut clips = animation::read(&accessors, &order, &mut document.notes)?;
        clips.retain(|clip| !clip.clip.channels.is_empty());
        if clips.is_empty() {
            return Err(ImportError::UnusableClips(
                "the file has no clip that moves a joint".into(),
            ));
        }
        let says_nothing =
            |word: &String| GENERIC_WORDS.contains(&word.as_str()) || word.parse::<u32>().is_ok();
        for clip in &mut clips {
            clip.morphs.clear();
            if words(&clip.name).iter().all(says_nothing) {
                name.clone_into(&mut clip.name);
            }
        }
        Ok(Self {
            name: name.to_owned(),
            nodes,
            clips,
            notes: document.notes.0,
        })
    }

    /// The clips, with their channels moved to the model's nodes.
    pub(super) fn join(
        &self,
        model: &[Node],
        notes: &mut Notes,
    ) -> Result<Vec<FileClip>, ImportError> {
        let targets = self.targets_in(model);
        let scale = self.unit_scale(model, &targets);
        let (mut clips, mut unmatched) = (self.clips.clone(), BTreeSet::new());
        for clip in clips.iter_mut().map(|clip| &mut clip.clip) {
            clip.stated_speed = clip.stated_speed.map(|speed| speed * scale);
            clip.channels.retain_mut(|channel| {
                let Some(target) = targets[channel.node] else {
                    unmatched.insert(channel.node);
                    return false;
                };
                channel.node = target;
                if channel.property == Property::Translation {
                    channel.values.iter_mut().for_each(|value| *value *= scale);
                }
                true
            });
        }

        let (file, listed) = (&self.name, self.list(&unmatched));
        if clips.iter().all(|clip| clip.clip.channels.is_empty()) {
            return Err(ImportError::UnusableClips(format!(
                "the model has none of the joints that `{file}` moves: {listed}"
            )));
        }
        if !unmatched.is_empty() {
            notes.add(format!(
                "`{file}` moves joints that the model does not have: {listed}."
            ));
        }
        if scale != 1.0 {
            notes.add(format!(
                "`{file}` has another size: its translations were scaled by {scale:.3}."
            ));
        }
        self.notes.iter().for_each(|note| notes.add(note));
        Ok(clips)
    }

    /// For each of this file's nodes, the model's with the same name or else the same bare name.
    fn targets_in(&self, model: &[Node]) -> Vec<Option<usize>> {
        // In reverse, so that the first of two nodes with one name wins.
        let named = || {
            model
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, node)| !node.name.is_empty())
        };
        let exact: HashMap<_, _> = named().map(|(index, node)| (&node.name, index)).collect();
        let bare: HashMap<_, _> = named()
            .map(|(index, node)| (bare_name(&node.name), index))
            .collect();
        let find = |Node { name, .. }: &Node| {
            let found = exact.get(name).or_else(|| bare.get(&bare_name(name)));
            found.copied().filter(|_| !name.is_empty())
        };
        self.nodes.iter().map(find).collect()
    }

    /// The model's size over this file's, by the median bone, if they are far apart. Otherwise 1.
    fn unit_scale(&self, model: &[Node], targets: &[Option<usize>]) -> f32 {
        let length = |node: &Node| math::length(node.rest[Property::Translation as usize]);
        let mut ratios: Vec<f32> = (self.nodes.iter().zip(targets))
            .filter_map(|(node, &target)| Some(length(&model[target?]) / length(node)))
            .filter(|ratio| ratio.is_normal())
            .collect();
        ratios.sort_by(f32::total_cmp);
        let median = ratios.get(ratios.len() / 2).copied();
        (median.filter(|ratio| ratio.max(ratio.recip()) > SAME_UNITS_FACTOR)).unwrap_or(1.0)
    }

    fn list(&self, nodes: &BTreeSet<usize>) -> String {
        let name = |&node: &usize| match self.nodes[node].name.as_str() {
            "" => "one with no name".to_owned(),
            name => name.to_owned(),
        };
        let mut names: Vec<_> = nodes.iter().take(MAX_LISTED).map(name).collect();
        if nodes.len() > MAX_LISTED {
            names.push(format!("and {} more", nodes.len() - MAX_LISTED));
        }
        names.join(", ")
    }
}

/// A joint's name in lower case, without punctuation or a prefix such as `mixamorig:`. Some
/// converters drop the colon, or write an underscore for it.
fn bare_name(name: &str) -> String {
    let name = name
        .rsplit([':', '|'])
        .next()
        .unwrap_or(name)
        .to_lowercase();
    let name = (name.strip_prefix("mixamorig")).map_or(name.as_str(), |rest| {
        rest.trim_start_matches(char::is_numeric)
    });
    name.replace(|letter: char| !letter.is_alphanumeric(), "")
}
