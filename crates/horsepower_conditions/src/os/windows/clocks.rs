//! The CPUs' current clocks, from a performance counter. The power manager's own `CurrentMhz` is
//! no use, since it stays at the base clock on most machines.

use std::{ptr, slice};

use horsepower_topology::CpuId;
use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Performance::{
    PDH_CSTATUS_NEW_DATA, PDH_CSTATUS_VALID_DATA, PDH_FMT, PDH_FMT_COUNTERVALUE_ITEM_W as Item,
    PDH_FMT_DOUBLE, PDH_HCOUNTER, PDH_HQUERY, PDH_MORE_DATA, PdhAddEnglishCounterW, PdhCloseQuery,
    PdhCollectQueryData, PdhGetFormattedCounterArrayW, PdhOpenQueryW,
};
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount,
};
use windows_sys::core::w;

use super::system::{base_clocks_mhz, is_virtual};
use crate::os::windows_values::{clocks_mhz, group_cpus};

/// Lets a percentage be over 100, as it is when a core boosts. The bindings lack it.
const PDH_FMT_NOCAP100: PDH_FMT = 0x8000;

pub(crate) struct Clocks {
    query: PDH_HQUERY,
    counter: PDH_HCOUNTER,
    all_cpus: Vec<CpuId>,
    base_mhz: Vec<u32>,
}

// SAFETY: a query is not tied to the thread that opened it.
unsafe impl Send for Clocks {}
// SAFETY: the handles are used only through `&mut self`.
unsafe impl Sync for Clocks {}

impl Clocks {
    pub fn open() -> Option<Self> {
        // A guest cannot see the real clock, and its counter is a constant.
        if is_virtual() == Some(true) {
            return None;
        }
        Self::open_counter()
    }

    /// Wine has no such counter, so this ends before the calls that it lacks too.
    fn open_counter() -> Option<Self> {
        let mut query = ptr::null_mut();
        // SAFETY: the call writes one handle. With no source, it reads the live system.
        check(unsafe { PdhOpenQueryW(ptr::null(), 0, &mut query) })?;
        let mut clocks = Self {
            query,
            counter: ptr::null_mut(),
            all_cpus: all_cpus(),
            base_mhz: base_clocks_mhz(),
        };
        let path = w!("\\Processor Information(*)\\% Processor Performance");
        // SAFETY: the query is open, `path` ends in a NUL, and the call writes one handle.
        check(unsafe { PdhAddEnglishCounterW(query, path, 0, &mut clocks.counter) })?;
        clocks.collect()?;
        Some(clocks)
    }

    pub fn read_mhz(&mut self, cpus: &[CpuId]) -> Option<Vec<f64>> {
        self.collect()?;
        let clocks = clocks_mhz(&self.instances()?, &self.all_cpus, &self.base_mhz);
        Some(
            cpus.iter()
                .filter_map(|cpu| clocks.get(cpu).copied())
                .collect(),
        )
    }

    /// The counter's values are means between the last two calls of this.
    fn collect(&mut self) -> Option<()> {
        // SAFETY: the query is open.
        check(unsafe { PdhCollectQueryData(self.query) })
    }

    /// The name and value of each instance. A value that is not valid is zero.
    fn instances(&mut self) -> Option<Vec<(String, f64)>> {
        let (counter, format) = (self.counter, PDH_FMT_DOUBLE | PDH_FMT_NOCAP100);
        let (mut bytes, mut count) = (0, 0);
        // SAFETY: given a size of zero, the call only writes the size that it needs.
        let status = unsafe {
            PdhGetFormattedCounterArrayW(counter, format, &mut bytes, &mut count, ptr::null_mut())
        };
        if status != PDH_MORE_DATA {
            return None;
        }
        // The names are stored after the items.
        let mut buffer = vec![Item::default(); (bytes as usize).div_ceil(size_of::<Item>())];
        let start = buffer.as_mut_ptr();
        // SAFETY: the call writes at most `bytes` bytes, which `buffer` has.
        check(unsafe {
            PdhGetFormattedCounterArrayW(counter, format, &mut bytes, &mut count, start)
        })?;

        let instances = buffer.iter().take(count as usize).map(|item| {
            // SAFETY: the name lies in `buffer`, and ends in a NUL.
            let name = unsafe { wide_text(item.szName) };
            match item.FmtValue.CStatus {
                PDH_CSTATUS_VALID_DATA | PDH_CSTATUS_NEW_DATA => {
                    // SAFETY: a double was asked for.
                    (name, unsafe { item.FmtValue.Anonymous.doubleValue })
                }
                _ => (name, 0.0),
            }
        });
        Some(instances.collect())
    }
}

impl Drop for Clocks {
    fn drop(&mut self) {
        // SAFETY: the query is open, and is not used again.
        unsafe { PdhCloseQuery(self.query) };
    }
}

fn all_cpus() -> Vec<CpuId> {
    // SAFETY: the call takes no pointer.
    let groups = 0..unsafe { GetActiveProcessorGroupCount() };
    // SAFETY: the call takes no pointer.
    let count = |group| unsafe { GetActiveProcessorCount(group) } as usize;
    groups
        .flat_map(|group| group_cpus(group, count(group)))
        .collect()
}

/// # Safety
///
/// `start` must point to UTF-16 text that ends in a NUL.
unsafe fn wide_text(start: *const u16) -> String {
    // SAFETY: nothing past the NUL is read.
    unsafe {
        let length = (0..).take_while(|&index| *start.add(index) != 0).count();
        String::from_utf16_lossy(slice::from_raw_parts(start, length))
    }
}

fn check(status: u32) -> Option<()> {
    (status == ERROR_SUCCESS).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `open` would skip these calls in a virtual machine, where most tests run.
    #[test]
    fn the_counter_is_missing_or_gives_plausible_clocks() {
        let cpus = all_cpus();
        assert!(!cpus.is_empty());
        let clocks = Clocks::open_counter().and_then(|mut clocks| clocks.read_mhz(&cpus));
        assert!(clocks.iter().flatten().all(|&mhz| mhz > 0.0), "{clocks:?}");
    }
}
