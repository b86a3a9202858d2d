//! Reads a model's files from disk.

use std::path::Path;
use std::{fs, io};

use super::document::ReadExternal;
use crate::error::check_limit;
use crate::{ImportError, limits};

/// Calls `import` with a file's stem, its bytes, and a reader of the files beside it.
pub(super) fn with_files<T>(
    path: &Path,
    import: impl FnOnce(&str, &[u8], ReadExternal) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let bytes = read_file(path).map_err(ImportError::Unreadable)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = path.parent().unwrap_or(path);
    import(&name, &bytes, &mut |file| read_file(&folder.join(file)))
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
