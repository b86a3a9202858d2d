//! Replaces a file atomically, by writing a temporary file and renaming it.
//!
//! If the program is killed, the file holds either its old contents or its new ones. The one
//! exception is described at [`file_system::replace`].

use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::file_system;

/// A regular file, which need not exist yet, that is known to be replaceable.
#[derive(Debug)]
pub(crate) struct RegularFile {
    /// With links followed, so that a link is written through and not replaced.
    path: PathBuf,
    permissions: Permissions,
}

/// What a path names.
#[derive(Debug)]
pub(crate) enum Destination {
    File(RegularFile),
    /// A pipe or a device, which has no contents to protect.
    Stream(File),
}

impl Destination {
    /// Checks that the path can be written, and leaves the folder as it was.
    pub fn open(path: &Path) -> io::Result<Self> {
        if file_system::is_windows_device(path) {
            return File::options().write(true).open(path).map(Self::Stream);
        }
        let existed = path.try_exists()?;
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(Self::Stream(file));
        }
        drop(file);
        let target = RegularFile {
            path: file_system::real_path(path)?,
            permissions: metadata.permissions(),
        };
        if !existed {
            fs::remove_file(&target.path)?;
        }
        target.temp_file()?;
        Ok(Self::File(target))
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        self.write_with(|out| out.write_all(bytes))
    }

    pub fn write_with(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Stream(stream) => buffered(stream, write),
            Self::File(target) => {
                let mut temp_file = target.temp_file()?;
                let file = temp_file.as_file_mut();
                buffered(&mut *file, write)?;
                // FAT and some network shares refuse this, and have no permissions to keep.
                let _ = file.set_permissions(target.permissions);
                file_system::sync(file)?;
                // Not `persist`, which fails on Windows while another program has the target open.
                let (_, temp_path) = temp_file.keep()?;
                file_system::replace(&temp_path, &target.path)
            }
        }
    }
}

/// Lets `write` fill `out` through a buffer, and flushes it.
pub(crate) fn buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, out);
    write(&mut out)?;
    out.flush()
}

impl RegularFile {
    /// In the same folder, since a rename is atomic only within one file system.
    fn temp_file(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(&self.path);
        NamedTempFile::with_prefix_in(".horsepower-", folder)
    }
}
