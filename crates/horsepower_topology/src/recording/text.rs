//! Reads a recording file, and splits it into lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Room for [`MAX_CPUS`](crate::MAX_CPUS) CPUs at 4 KiB each.
const MAX_RECORDING_BYTES: u64 = 32 << 20;

pub(super) fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_RECORDING_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_RECORDING_BYTES {
        let reason = format!("a recording is at most {} MiB", MAX_RECORDING_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The lines of a recording, without a byte-order mark or surrounding white space.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .map(str::trim)
}
