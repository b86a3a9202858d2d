//! Why a model or a setting cannot be used.

use std::io;

/// Why a model cannot be used. The message names the cause, but not the model's own file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The model's file cannot be read.
    #[error("cannot read the file: {0}")]
    Unreadable(io::Error),
    /// A buffer that the model names cannot be read.
    #[error("the buffer `{name}` is missing or unreadable: {cause}")]
    MissingBuffer {
        /// The buffer's file, as the model names it.
        name: String,
        /// What reading it gave.
        cause: io::Error,
    },
    /// The file or one of its buffers ends early.
    #[error("truncated: {0}")]
    Truncated(String),
    /// The file breaks glTF's rules in a way that cannot be repaired.
    #[error("not valid glTF: {0}")]
    Malformed(String),
    /// The file needs an extension or a version that is not read here.
    #[error("unsupported {0}")]
    Unsupported(String),
    /// Nothing in the file is skinned, and no clip moves a mesh.
    #[error(
        "the model has no skin, and no clip moves it: export it with its armature and vertex weights"
    )]
    NoSkin,
    /// A node is its own ancestor.
    #[error("the nodes form a cycle: node {0} is its own ancestor")]
    NodeCycle(usize),
    /// An index points past the end of a list.
    #[error("{what} index {index} is out of range: there are {count}")]
    OutOfRange {
        /// What the list holds.
        what: &'static str,
        /// The index in the file.
        index: usize,
        /// The list's length.
        count: usize,
    },
    /// A number is NaN or infinite.
    #[error("a NaN or infinite number in {0}")]
    NotFinite(String),
    /// The model is past one of the [`limits`](crate::limits).
    #[error("too many {what}: {found}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The count, or as far as counting got.
        found: usize,
        /// The most that is accepted.
        limit: usize,
    },
    /// A clip lasts longer than [`limits::CLIP_SECONDS`](crate::limits::CLIP_SECONDS).
    #[error(
        "the duration of clip `{clip}` is {seconds:e} seconds, and the limit is {}",
        crate::limits::CLIP_SECONDS
    )]
    TooLong {
        /// The clip's name.
        clip: String,
        /// The time of its farthest key.
        seconds: f32,
    },
    /// No clip has the name or index that was asked for.
    #[error("no clip `{wanted}`: the model has {available}")]
    NoSuchClip {
        /// What was asked for.
        wanted: String,
        /// The model's clips, as a list to print.
        available: String,
    },
    /// One of the [`Overrides`](crate::Overrides) is out of range.
    #[error("{0}")]
    BadOverride(String),
    /// The file has no triangles.
    #[error("the file has no mesh: if it holds only clips, add them to a model that has one")]
    NoMesh,
    /// The model moves only by morph targets, and joints cannot be made to follow them.
    #[error("the model moves only by morph targets, which cannot be turned into joints: {0}")]
    MorphTargets(String),
    /// A [`ClipFile`](crate::ClipFile) has nothing to give the model.
    #[error("{0}")]
    UnusableClips(String),
}

pub(crate) fn check_limit(
    what: &'static str,
    found: usize,
    limit: usize,
) -> Result<(), ImportError> {
    if found > limit {
        return Err(ImportError::TooLarge { what, found, limit });
    }
    Ok(())
}

/// A word that names no role, facing or kernel.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{word}` is not {kind}: choose from {choices}")]
pub struct UnknownName {
    word: String,
    kind: &'static str,
    choices: String,
}

/// The choice that `word` names, in any case.
pub(crate) fn parse_name<T>(
    word: &str,
    kind: &'static str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, UnknownName> {
    let mut names = Vec::new();
    for (name, choice) in choices {
        if name.eq_ignore_ascii_case(word.trim()) {
            return Ok(choice);
        }
        names.push(name);
    }
    Err(UnknownName {
        word: word.to_owned(),
        kind,
        choices: names.join(", "),
    })
}
