//! Brings memory to the NUMA node of the calling thread.

#![expect(
    unsafe_code,
    reason = "gives pages back to the OS, and fills them again"
)]

use std::mem::MaybeUninit;
use std::ptr;

use crate::os::pages;

/// Each OS call interrupts every thread of the process, so one covers many pages.
const BLOCK_BYTES: usize = 64 << 10;

/// Makes the calling thread the first to touch the memory of `items`, whose values do not change.
///
/// Linux and Windows put a page on the NUMA node of the thread that first writes to it. This hands
/// each page that lies wholly within `items` back to the OS, and writes it again. That costs a page
/// fault and two copies for each page. On any other OS it does nothing.
pub fn touch_first<T>(items: &mut [T]) {
    let Some(page_bytes) = pages::page_bytes().filter(|&bytes| bytes <= BLOCK_BYTES) else {
        return;
    };
    let (len, first) = (size_of_val(items), items.as_mut_ptr().cast::<u8>());
    let start = first.addr().next_multiple_of(page_bytes) - first.addr();
    let end = start + len.saturating_sub(start) / page_bytes * page_bytes;
    let mut saved = [MaybeUninit::<u8>::uninit(); BLOCK_BYTES];
    let saved = saved.as_mut_ptr().cast::<u8>();
    for offset in (start..end).step_by(BLOCK_BYTES) {
        let bytes = BLOCK_BYTES.min(end - offset);
        // SAFETY: these are whole pages of `items`, which is ours alone, and they fit in `saved`.
        // The copies are untyped, and nothing between them can unwind.
        unsafe {
            let block = first.add(offset);
            ptr::copy_nonoverlapping(block, saved, bytes);
            pages::discard(block, bytes);
            ptr::copy_nonoverlapping(saved, block, bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_changes_inside_the_slice_or_beside_it() {
        let original: Vec<[u32; 3]> = (1..=50_000).map(|n| [n, !n, 3 * n]).collect();
        let mut values = original.clone();
        for range in [0..0, 7..8, 1..400, 333..6_000, 0..50_000] {
            touch_first(&mut values[range]);
            assert!(values == original);
        }
        touch_first(&mut [(); 9]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_os_gives_the_calling_thread_new_pages() {
        let page_faults = || {
            // SAFETY: `rusage` is plain integers, and the call writes one.
            unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                libc::getrusage(libc::RUSAGE_THREAD, &raw mut usage);
                usage.ru_minflt as usize
            }
        };
        let mut bytes = vec![1_u8; 1 << 20];
        let before = page_faults();
        touch_first(&mut bytes);
        assert!(page_faults() - before >= bytes.len() / BLOCK_BYTES - 1);
    }
}
