//! How much more memory this process can use.

use crate::os;

/// The bytes that this process can still use, under each of two kinds of limit.
///
/// Check it before a large allocation, because a failed allocation aborts a Rust program. The
/// figures are estimates, and other programs change them at any moment.
///
/// ```
/// use horsepower_topology::AvailableMemory;
///
/// let memory = AvailableMemory::detect();
/// let limit = [memory.physical, memory.address_space].into_iter().flatten().min();
/// if limit.is_some_and(|bytes| bytes < 1 << 30) {
///     println!("there is no room for another GiB");
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AvailableMemory {
    /// The bytes that it can still write to: free or reclaimable RAM, plus free swap, within any
    /// cgroup's limit. `None` if the OS does not say.
    pub physical: Option<u64>,
    /// The bytes that it can still allocate, whether or not it writes to them: what is left of
    /// `ulimit -v` and `ulimit -d`, or of the commit limit. `None` if there is no such limit.
    pub address_space: Option<u64>,
}

impl AvailableMemory {
    /// Asks the OS now. On Linux this reads several files, so do not call it every frame.
    pub fn detect() -> Self {
        Self {
            physical: os::available_physical_bytes(),
            address_space: os::available_address_space_bytes(),
        }
    }
}
