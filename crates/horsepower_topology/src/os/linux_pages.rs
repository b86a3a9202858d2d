//! Hands pages back to Linux.

#![expect(unsafe_code, reason = "the system calls")]

pub(crate) fn page_bytes() -> Option<usize> {
    // SAFETY: the call takes no pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.try_into().ok()
}

/// If the OS refuses, the pages only stay where they are.
///
/// # Safety
///
/// The caller must own these whole pages, and fill them before they are read.
pub(crate) unsafe fn discard(pages: *mut u8, bytes: usize) {
    // SAFETY: the caller vouches for the pages.
    unsafe { libc::madvise(pages.cast(), bytes, libc::MADV_DONTNEED) };
}
