//! Hands pages back to Windows.

use std::sync::LazyLock;

use super::calls::kernel32;

type Discard = unsafe extern "system" fn(pages: *mut u8, bytes: usize) -> u32;

/// Wine 8 lacks it.
static DISCARD: LazyLock<Option<Discard>> = LazyLock::new(|| {
    // SAFETY: that is the function's type.
    unsafe { kernel32("DiscardVirtualMemory") }.ok()
});

/// It is the same on x86 and on Arm.
pub(crate) fn page_bytes() -> Option<usize> {
    DISCARD.map(|_| 4096)
}

/// If the OS refuses, the pages only stay where they are.
///
/// # Safety
///
/// The caller must own these whole pages, and fill them before they are read.
pub(crate) unsafe fn discard(pages: *mut u8, bytes: usize) {
    if let Some(discard) = *DISCARD {
        // SAFETY: the caller vouches for the pages.
        unsafe { discard(pages, bytes) };
    }
}
