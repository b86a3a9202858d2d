//! Telling a virtual machine from a real one.

/// Parts of the maker's or the model's name in virtual machines' firmware.
const VIRTUAL_FIRMWARE: &[&str] = &["Virtual", "VMware", "QEMU", "KVM", "Parallels", "HVM domU"];

/// Whether this is a virtual machine. `firmware` holds the names of its maker and model.
#[cfg(not(target_os = "macos"))]
pub(crate) fn is_virtual_machine(firmware: &str) -> Option<bool> {
    #[cfg(target_arch = "x86_64")]
    let by_cpuid = Some(is_guest(|leaf| {
        let answer = std::arch::x86_64::__cpuid(leaf);
        [answer.eax, answer.ebx, answer.ecx, answer.edx]
    }));
    #[cfg(not(target_arch = "x86_64"))]
    let by_cpuid = None;

    is_virtual_firmware(firmware).then_some(true).or(by_cpuid)
}

fn is_virtual_firmware(names: &str) -> bool {
    VIRTUAL_FIRMWARE.iter().any(|part| names.contains(part))
}

/// `cpuid` gives a leaf's EAX, EBX, ECX and EDX.
///
/// With WSL 2 or virtualisation-based security, Windows itself runs on Hyper-V. It is then the
/// root partition, which alone may manage the real CPUs.
#[cfg(any(target_arch = "x86_64", test))]
fn is_guest(cpuid: impl Fn(u32) -> [u32; 4]) -> bool {
    const HYPERVISOR_PRESENT: u32 = 1 << 31;
    const CPU_MANAGEMENT: u32 = 1 << 12;
    const NESTED: u32 = 1 << 12;

    let [_, _, features, _] = cpuid(1);
    if features & HYPERVISOR_PRESENT == 0 {
        return false;
    }
    let [_, vendor @ ..] = cpuid(0x4000_0000);
    if vendor.map(u32::to_le_bytes).as_flattened() != b"Microsoft Hv" {
        return true;
    }
    let [_, privileges, ..] = cpuid(0x4000_0003);
    let [hints, ..] = cpuid(0x4000_0004);
    privileges & CPU_MANAGEMENT == 0 || hints & NESTED != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_guest_of(vendor: &[u8; 12], privileges: u32, hints: u32) -> bool {
        let word = |index: usize| u32::from_le_bytes(vendor.as_chunks().0[index]);
        is_guest(|leaf| match leaf {
            1 => [0, 0, 0x8000_0000, 0],
            0x4000_0000 => [0x4000_000b, word(0), word(1), word(2)],
            0x4000_0003 => [0, privileges, 0, 0],
            0x4000_0004 => [hints, 0, 0, 0],
            _ => [0; 4],
        })
    }

    #[test]
    fn a_machine_with_no_hypervisor_is_real() {
        assert!(!is_guest(|_| [0x7fff_ffff; 4]));
    }

    #[test]
    fn hyper_vs_root_partition_is_real_unless_it_is_nested() {
        assert!(!is_guest_of(b"Microsoft Hv", 0x1001, 0));
        assert!(is_guest_of(b"Microsoft Hv", 0x1001, 0x1000));
    }

    #[test]
    fn any_other_partition_is_virtual() {
        assert!(is_guest_of(b"Microsoft Hv", 0x8030, 0));
        assert!(is_guest_of(b"KVMKVMKVM\0\0\0", 0x1001, 0));
    }

    #[test]
    fn firmware_is_known_by_more_than_its_maker() {
        assert!(is_virtual_firmware("Microsoft Corporation Virtual Machine"));
        assert!(is_virtual_firmware("innotek GmbH VirtualBox"));
        assert!(!is_virtual_firmware("Microsoft Corporation Surface Pro"));
        assert!(!is_virtual_firmware(""));
    }
}
