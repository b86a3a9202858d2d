//! Reads a file as text.

use std::{fs::File, io::Read, path::Path};

use crate::Error;

/// A result is about 2 kB. Anything past this is some other file, perhaps an endless one.
const LARGEST_DOCUMENT_MIB: u64 = 16;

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
