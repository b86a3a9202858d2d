//! File calls that some file systems lack: network shares, RAM disks and Wine's.
//!
//! Where a call does not exist, the work goes on without it. Any other failure is an error.

use std::{
    fs::{self, File},
    io,
    path::{self, Component, Path, PathBuf, Prefix},
};

/// The codes for "not here" that the standard library does not call `Unsupported`.
const UNSUPPORTED_CODES: &[i32] = cfg_select! {
    // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    windows => &[1, 50],
    // `ENOTTY`, `ENOTSUP` and `ENOLCK`.
    target_os = "macos" => &[25, 45, 77],
    // `ENOLCK`, from NFS without a lock service.
    target_os = "linux" => &[37],
    _ => &[],
};

/// `ERROR_SHARING_VIOLATION`.
const WINDOWS_SHARING_VIOLATION: i32 = 32;
/// `ERROR_LOCK_VIOLATION`.
const WINDOWS_LOCK_VIOLATION: i32 = 33;

pub(crate) fn lock(file: &File) -> io::Result<()> {
    if_supported(file.lock())
}

pub(crate) fn lock_shared(file: &File) -> io::Result<()> {
    if_supported(file.lock_shared())
}

pub(crate) fn unlock(file: &File) -> io::Result<()> {
    match file.unlock() {
        // The standard library unlocks twice on Windows, and does not expect the code with which
        // Wine says that no second lock is held.
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(WINDOWS_LOCK_VIOLATION) => {
            Ok(())
        }
        result => if_supported(result),
    }
}

/// Returns once the file is on the disk. macOS cannot ask that of an SMB share.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    if_supported(file.sync_all())
}

/// The absolute path of an existing file, with links followed.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        // Windows cannot do this on some RAM disks, nor Wine for a long path.
        Err(_) if !path.is_symlink() => path::absolute(path),
        result => result,
    }
}

/// Puts the file `new` in the place of `target`.
///
/// Windows may refuse to rename over a file that another program has open. It is then overwritten,
/// which is not atomic, so `new` stays if that fails part of the way.
pub(crate) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    let Err(error) = fs::rename(new, target) else {
        return Ok(());
    };
    let is_in_use = cfg!(windows)
        && (error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION));
    let result = match is_in_use.then(|| File::options().write(true).open(target)) {
        Some(Ok(mut target)) => {
            let length = io::copy(&mut File::open(new)?, &mut target)?;
            target.set_len(length)?;
            sync(&target)?;
            Ok(())
        }
        _ => Err(error),
    };
    let _ = fs::remove_file(new);
    result
}

/// Whether this names a device on Windows, such as `NUL`, `CON` or `\\.\pipe\name`. Their metadata
/// is missing or is that of a file, and asking a pipe for it would use up a connection.
pub(crate) fn is_windows_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(prefix)) => {
            // `\\.\C:\` starts the path of an ordinary file.
            matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
        }
        _ => false,
    })
}

fn if_supported(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    let code = error.raw_os_error();
    error.kind() == io::ErrorKind::Unsupported
        || code.is_some_and(|code| UNSUPPORTED_CODES.contains(&code))
}

#[cfg(test)]
mod tests {
    use std::fs::TryLockError;

    use super::*;

    #[test]
    fn only_a_missing_call_is_passed_over() {
        assert!(if_supported(Err(io::ErrorKind::Unsupported.into())).is_ok());
        for &code in UNSUPPORTED_CODES {
            assert!(if_supported(Err(io::Error::from_raw_os_error(code))).is_ok());
        }
        let (full_disk, failing_disk) = if cfg!(windows) { (112, 1117) } else { (28, 5) };
        for code in [full_disk, failing_disk] {
            assert!(if_supported(Err(io::Error::from_raw_os_error(code))).is_err());
        }
    }

    #[test]
    fn a_lock_holds_until_it_is_released() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let [reader, writer] = [(); 2].map(|()| file.reopen().unwrap());
        lock_shared(&reader).unwrap();
        assert!(matches!(writer.try_lock(), Err(TryLockError::WouldBlock)));
        unlock(&reader).unwrap();
        writer.try_lock().unwrap();
    }

    #[test]
    fn only_windows_has_reserved_device_names() {
        for name in ["NUL", "nul", "CON", r"\\.\pipe\hay"] {
            assert_eq!(is_windows_device(name.as_ref()), cfg!(windows), "{name}");
        }
        for name in ["", "null.json", r"C:\hay", r"\\.\C:\hay", r"\\?\C:\NUL"] {
            assert!(!is_windows_device(name.as_ref()), "{name}");
        }
    }
}
