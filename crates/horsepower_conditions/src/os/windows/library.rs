//! Functions that are looked up at run time, because the SDK or some systems lack them.

use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};

/// A function of a system library, which then stays loaded.
///
/// # Safety
///
/// `F` must be the function's type.
pub(super) unsafe fn system_function<F: Copy>(library: &str, name: &str) -> Option<F> {
    // SAFETY: Windows's own libraries may be loaded at any time.
    let library =
        unsafe { Library::load_with_flags(library, LOAD_LIBRARY_SEARCH_SYSTEM32) }.ok()?;
    // SAFETY: the caller vouches for the type.
    let function = *unsafe { library.get::<F>(name.as_bytes()) }.ok()?;
    library.into_raw();
    Some(function)
}
