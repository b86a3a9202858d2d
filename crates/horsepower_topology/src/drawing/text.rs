//! Formats counts, sizes and CPU lists.

use crate::cpu_set::CpuSet;

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `L2 1.25 MiB`, or just `L2` where the size is unknown.
pub(super) fn cache(level: &str, bytes: Option<u64>) -> String {
    let Some(bytes) = bytes else {
        return level.to_owned();
    };
    let (unit, name) = if bytes < 1 << 20 {
        (1 << 10, "KiB")
    } else {
        (1 << 20, "MiB")
    };
    let amount = (bytes as f64 / f64::from(unit) * 100.0).round() / 100.0;
    format!("{level} {amount} {name}")
}

/// The list of `cpus`, shortened in the middle to fit `width`.
pub(super) fn cpu_list(cpus: &CpuSet, width: usize) -> String {
    let list = cpus.to_string();
    let Some((head, last)) = list.rsplit_once(',').filter(|_| list.len() > width) else {
        return list;
    };
    let room = width.saturating_sub(last.len() + 5);
    let commas = head.match_indices(',').map(|(at, _)| at);
    match commas.take_while(|&at| at <= room).last() {
        Some(end) => format!("{},...,{last}", &head[..end]),
        None => format!("...,{last}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CpuId;

    #[test]
    fn sizes_have_no_needless_decimals() {
        let sizes = [Some(512 << 10), Some(1280 << 10), Some(96 << 20), None];
        assert_eq!(
            sizes.map(|bytes| cache("L2", bytes)),
            ["L2 512 KiB", "L2 1.25 MiB", "L2 96 MiB", "L2"]
        );
    }

    #[test]
    fn a_long_list_keeps_both_ends() {
        let even: CpuSet = (0..128).map(|cpu| CpuId(2 * cpu)).collect();
        assert_eq!(cpu_list(&even, 15), "0,2,4,6,...,254");
        assert_eq!(cpu_list(&even, 14), "0,2,4,...,254");
        assert_eq!(cpu_list(&even, 1000), even.to_string());
    }
}
