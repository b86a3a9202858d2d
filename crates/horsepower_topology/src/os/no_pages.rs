//! For an OS whose pages are left alone. macOS has no NUMA nodes.

#![expect(unsafe_code, reason = "the same signature as on Linux and Windows")]

pub(crate) fn page_bytes() -> Option<usize> {
    None
}

pub(crate) unsafe fn discard(_pages: *mut u8, _bytes: usize) {}
