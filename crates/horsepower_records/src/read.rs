//! Reads a file as text.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// A result is about 2 kB. The limit stops a wrong path, such as a device, from filling memory.
pub(crate) const MAX_DOCUMENT_MIB: u64 = 16;

/// Decodes UTF-8, or what the byte order mark says: Windows PowerShell's `>` writes UTF-16.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build(source)
}

/// The text of a file that holds one document.
pub(crate) fn read_document(path: &Path) -> Result<String, Error> {
    let max_bytes = MAX_DOCUMENT_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Error::invalid(
            path,
            format!("it is over the limit of {MAX_DOCUMENT_MIB} MiB"),
        ));
    }
    Ok(UTF_8.decode(&bytes).0.into_owned())
}
