//! Keeps a software adapter's working memory from frame to frame.

/// lavapipe frees megabytes at the end of each frame. glibc would hand them back to the kernel, and
/// faulting them in again takes a fifth of the next frame.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's allocator is tuned through a C call")]
pub fn keep_freed_memory() {
    for (parameter, mib) in [
        (libc::M_MMAP_THRESHOLD, 32),
        (libc::M_TOP_PAD, 64),
        (libc::M_TRIM_THRESHOLD, 256),
    ] {
        // SAFETY: `mallopt` takes no pointer, and holds the allocator's lock.
        unsafe { libc::mallopt(parameter, mib << 20) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_freed_memory() {}
