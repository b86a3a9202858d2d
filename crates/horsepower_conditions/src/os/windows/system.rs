//! The edition, the memory and the power settings.

use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::LazyLock;

use horsepower_records::{Conditions, PowerSource};
use horsepower_topology::CpuSet;
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree, STATUS_SUCCESS};
use windows_sys::Win32::System::Power::{
    CallNtPowerInformation, GetSystemPowerStatus, PROCESSOR_POWER_INFORMATION,
    PowerGetActiveScheme, ProcessorInformation, SYSTEM_POWER_STATUS,
};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{ALL_PROCESSOR_GROUPS, GetActiveProcessorCount};
use windows_sys::core::GUID;

use super::library::system_function;
use crate::hypervisor::is_virtual_machine;
use crate::os::windows_values;

type GetOverlay = unsafe extern "system" fn(overlay: *mut GUID) -> u32;

static GET_OVERLAY: LazyLock<Option<GetOverlay>> = LazyLock::new(|| {
    // SAFETY: that is the function's type.
    unsafe { system_function("powrprof.dll", "PowerGetEffectiveOverlayScheme") }
});

pub(crate) fn conditions(cpus: &CpuSet) -> Conditions {
    let status = power_status();
    let base_mhz = base_clocks_mhz();
    let clocks = cpus
        .iter()
        .filter_map(|cpu| windows_values::base_clock_mhz(&base_mhz, cpu));

    let mut conditions = Conditions::default();
    conditions.os_version = os_version();
    conditions.memory_bytes = memory_bytes();
    conditions.max_clock_mhz = clocks.max();
    conditions.power_source = status.and_then(|status| match status.ACLineStatus {
        0 => Some(PowerSource::Battery),
        1 => Some(PowerSource::Mains),
        _ => None,
    });
    conditions.power_mode = match status {
        Some(status) if status.SystemStatusFlag == 1 => Some("Battery saver".to_owned()),
        _ => power_plan().map(|plan| windows_values::power_mode(plan, power_overlay()).to_owned()),
    };
    conditions.virtual_machine = is_virtual();
    conditions
}

fn os_version() -> Option<String> {
    let key = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
    let build = registry_text(key, "CurrentBuildNumber")?.parse().ok()?;
    let windows = windows_values::os_version(&registry_text(key, "ProductName")?, build);
    Some(match wine_version() {
        Some(wine) => format!("{windows} under Wine {wine}"),
        None => windows,
    })
}

/// Wine and Proton fill the registry as Windows does, but their scores are not Windows's.
pub(super) fn wine_version() -> Option<String> {
    type GetVersion = unsafe extern "C" fn() -> *const c_char;
    // SAFETY: that is the function's type.
    let get_version: GetVersion = unsafe { system_function("ntdll.dll", "wine_get_version") }?;
    // SAFETY: it returns a static string that ends in a NUL.
    let version = unsafe { CStr::from_ptr(get_version()) };
    Some(version.to_string_lossy().into_owned())
}

pub(super) fn is_virtual() -> Option<bool> {
    let firmware = ["SystemManufacturer", "SystemProductName"]
        .map(|name| registry_text(r"HARDWARE\DESCRIPTION\System\BIOS", name).unwrap_or_default());
    is_virtual_machine(&firmware.join(" "))
}

fn registry_text(key: &str, name: &str) -> Option<String> {
    let [key, name] = [key, name].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
    let mut text = [0u16; 256];
    let mut bytes = size_of_val(&text) as u32;
    // SAFETY: both names end in a NUL, and the call writes at most `bytes` bytes, which `text` has.
    let status = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            key.as_ptr(),
            name.as_ptr(),
            RRF_RT_REG_SZ,
            ptr::null_mut(),
            text.as_mut_ptr().cast(),
            &mut bytes,
        )
    };
    let text = text.split(|&unit| unit == 0).next()?;
    (status == ERROR_SUCCESS).then(|| String::from_utf16_lossy(text))
}

fn memory_bytes() -> Option<u64> {
    let mut memory = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..MEMORYSTATUSEX::default()
    };
    // SAFETY: the call writes one `MEMORYSTATUSEX`, whose length is set.
    let answered = unsafe { GlobalMemoryStatusEx(&mut memory) } != 0;
    // Wine gives all zeros to a thread that asks during another's first call.
    (answered && memory.ullTotalPhys > 0).then_some(memory.ullTotalPhys)
}

/// The base clock of each CPU in the calling thread's processor group.
pub(super) fn base_clocks_mhz() -> Vec<u32> {
    // SAFETY: the call takes no pointer.
    let count = unsafe { GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) };
    let mut cpus = vec![PROCESSOR_POWER_INFORMATION::default(); count as usize];
    let bytes = size_of_val(&cpus[..]) as u32;
    let start = cpus.as_mut_ptr().cast();
    // SAFETY: the call writes at most `bytes` bytes, which `cpus` has.
    let status =
        unsafe { CallNtPowerInformation(ProcessorInformation, ptr::null(), 0, start, bytes) };
    let clocks = cpus.iter().map(|cpu| cpu.MaxMhz);
    clocks
        .take_while(|&mhz| status == STATUS_SUCCESS && mhz > 0)
        .collect()
}

fn power_status() -> Option<SYSTEM_POWER_STATUS> {
    let mut status = SYSTEM_POWER_STATUS::default();
    // SAFETY: the call writes one `SYSTEM_POWER_STATUS`.
    (unsafe { GetSystemPowerStatus(&mut status) } != 0).then_some(status)
}

fn power_plan() -> Option<u128> {
    let mut plan = ptr::null_mut();
    // SAFETY: the call writes one pointer.
    if unsafe { PowerGetActiveScheme(ptr::null_mut(), &mut plan) } != ERROR_SUCCESS {
        return None;
    }
    // SAFETY: it points to a GUID, which is ours to free.
    unsafe {
        let number = plan.as_ref().map(guid_number);
        LocalFree(plan.cast());
        number
    }
}

fn power_overlay() -> Option<u128> {
    let (get_overlay, mut overlay) = ((*GET_OVERLAY)?, GUID::from_u128(0));
    // SAFETY: the call writes one GUID.
    (unsafe { get_overlay(&mut overlay) } == ERROR_SUCCESS).then(|| guid_number(&overlay))
}

/// The inverse of [`GUID::from_u128`].
fn guid_number(guid: &GUID) -> u128 {
    u128::from(guid.data1) << 96
        | u128::from(guid.data2) << 80
        | u128::from(guid.data3) << 64
        | u128::from(u64::from_be_bytes(guid.data4))
}
