//! Win32's conventions for errors, buffers and functions that may be missing.

use std::{io, ptr};

use libloading::os::windows::Library;
use windows_sys::Win32::Foundation::ERROR_INSUFFICIENT_BUFFER;
use windows_sys::core::BOOL;

/// Calls `fill` with a buffer and its length in `T`s, growing it to the length that `fill` sets
/// for as long as it is too small.
pub(super) fn read_array<T: Copy + Default>(
    fill: impl Fn(*mut T, &mut u32) -> BOOL,
) -> io::Result<Vec<T>> {
    let mut buffer = Vec::new();
    loop {
        let mut length = buffer.len() as u32;
        let start = if buffer.is_empty() {
            ptr::null_mut()
        } else {
            buffer.as_mut_ptr()
        };
        match check(fill(start, &mut length)) {
            Ok(()) => {
                buffer.truncate(length as usize);
                return Ok(buffer);
            }
            Err(error) if is_too_small(&error) && length as usize > buffer.len() => {
                buffer.resize(length as usize, T::default());
            }
            Err(error) => return Err(error),
        }
    }
}

/// As [`read_array`] for a length in bytes, in a buffer that is aligned for any structure.
pub(super) fn read_bytes(fill: impl Fn(*mut u64, &mut u32) -> BOOL) -> io::Result<Vec<u8>> {
    let words = read_array(|buffer, words| {
        let mut bytes = *words * size_of::<u64>() as u32;
        let result = fill(buffer, &mut bytes);
        *words = bytes.div_ceil(size_of::<u64>() as u32);
        result
    })?;
    Ok(words.into_iter().flat_map(u64::to_ne_bytes).collect())
}

pub(super) fn is_too_small(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_INSUFFICIENT_BUFFER as i32)
}

pub(super) fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// A function of `kernel32.dll`, which is never unloaded.
///
/// # Safety
///
/// `F` must be the function's type.
pub(super) unsafe fn kernel32<F: Copy>(name: &str) -> io::Result<F> {
    let found = Library::open_already_loaded("kernel32.dll").and_then(|library| {
        // SAFETY: the caller vouches for the type.
        unsafe { library.get::<F>(name.as_bytes()) }.map(|function| *function)
    });
    let missing = format!("this system has no {name}");
    found.map_err(|_| io::Error::new(io::ErrorKind::Unsupported, missing))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_function_is_an_error_that_names_it() {
        // SAFETY: no function is found, so none is called.
        let error = unsafe { kernel32::<extern "system" fn()>("GetHorseCpuSets") }.unwrap_err();
        assert_eq!(error.to_string(), "this system has no GetHorseCpuSets");
    }
}
