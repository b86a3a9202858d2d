//! The version that every JSON document carries, and reading such documents.

use std::{fs::File, io::Read, path::Path};

use jiff::{Timestamp, Unit};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Error;

/// It changes only when a field is removed or changes meaning. Readers ignore unknown fields.
pub(crate) const FORMAT: u64 = 1;
/// A result is about 2 kB. Anything past this is some other file, perhaps an endless one.
const LARGEST_DOCUMENT_MIB: u64 = 16;

/// Why a document cannot be used.
#[derive(Debug)]
pub(crate) enum Fault {
    Newer(u64),
    Damaged(String),
}

impl Fault {
    pub fn in_file(self, path: &Path) -> Error {
        match self {
            Self::Newer(format) => Error::Newer {
                path: path.to_owned(),
                format,
            },
            Self::Damaged(reason) => Error::invalid(path, reason),
        }
    }
}

/// The date that a new document carries.
pub(crate) fn now() -> Option<Timestamp> {
    Timestamp::now().round(Unit::Second).ok()
}

/// UTF-8, or what the byte order mark says: Windows PowerShell's `>` writes UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The text of a file that holds one document.
pub(crate) fn read_document(path: &Path) -> Result<String, Error> {
    let most_bytes = LARGEST_DOCUMENT_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes))
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > most_bytes {
        return Err(Error::invalid(
            path,
            format!("it is over the limit of {LARGEST_DOCUMENT_MIB} MiB"),
        ));
    }
    Ok(decode(&bytes))
}

/// Parses exactly one JSON document, and checks its version before anything else in it.
pub(crate) fn parse_value(text: &str) -> Result<Value, Fault> {
    let damaged = |reason: &str| Err(Fault::Damaged(reason.to_owned()));
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let document = match (documents.next(), documents.next()) {
        (None, _) => return damaged("it is empty"),
        (Some(Err(error)), _) if error.is_eof() => return damaged("it is cut short"),
        (Some(Err(error)), _) => return damaged(&format!("it is not JSON ({error})")),
        (_, Some(Err(error))) => return damaged(&format!("other text follows the JSON ({error})")),
        (_, Some(Ok(_))) => return damaged("it holds more than one JSON document"),
        (Some(Ok(document)), None) => document,
    };
    match document["format"].as_u64() {
        Some(FORMAT) => Ok(document),
        Some(format) if format > FORMAT => Err(Fault::Newer(format)),
        _ => damaged("it has no \"format\" version, so Horsepower did not write it"),
    }
}

/// Parses one versioned document as a `T`.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    parse_value(text)?;
    // From the text again, so that an error has a line number.
    serde_json::from_str(text).map_err(|error| Fault::Damaged(error.to_string()))
}
