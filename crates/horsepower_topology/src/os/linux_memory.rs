//! Works out the available memory from Linux's `/proc` and cgroup files.

/// Returns the text of the file at a path, if it exists.
pub(super) type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The value of `vm.overcommit_memory` under which the kernel enforces a commit limit.
const STRICT_OVERCOMMIT: &str = "2";

/// Free or reclaimable RAM plus free swap, within the limits of every enclosing cgroup.
pub(super) fn physical_bytes(read: ReadFile) -> Option<u64> {
    let meminfo = read("/proc/meminfo").unwrap_or_default();
    let mut ram = Vec::from_iter(kib_field(&meminfo, "MemAvailable:"));
    let mut swap = vec![kib_field(&meminfo, "SwapFree:").unwrap_or(0)];
    let mut ram_and_swap = Vec::new();

    let membership = read("/proc/self/cgroup").unwrap_or_default();
    for directory in cgroup_directories(&membership, "/sys/fs/cgroup", "") {
        let cgroup = Cgroup { read, directory };
        ram.extend(cgroup.unused("max", "current", &["active_file ", "inactive_file "]));
        swap.extend(cgroup.unused("swap.max", "swap.current", &[]));
    }
    // Version 1 has other file names, and limits swap only together with RAM.
    for directory in cgroup_directories(&membership, "/sys/fs/cgroup/memory", "memory") {
        let cgroup = Cgroup { read, directory };
        let cache = &["total_active_file ", "total_inactive_file "];
        ram.extend(cgroup.unused("limit_in_bytes", "usage_in_bytes", cache));
        ram_and_swap.extend(cgroup.unused("memsw.limit_in_bytes", "memsw.usage_in_bytes", cache));
    }

    ram_and_swap.push(ram.iter().min()?.saturating_add(*swap.iter().min()?));
    ram_and_swap.into_iter().min()
}

/// What is left of the tightest of `RLIMIT_AS`, `RLIMIT_DATA` and an enforced commit limit.
pub(super) fn address_space_bytes(read: ReadFile) -> Option<u64> {
    let limits = read("/proc/self/limits").unwrap_or_default();
    // The first column is the soft limit, which is the one in force. `unlimited` gives `None`.
    let left_of_rlimit = |limit, usage| {
        let limit = field(&limits, limit)?;
        Some(limit.saturating_sub(kib_field(&read("/proc/self/status")?, usage)?))
    };
    let left_of_commit_limit = || {
        read("/proc/sys/vm/overcommit_memory").filter(|mode| mode.trim() == STRICT_OVERCOMMIT)?;
        let meminfo = read("/proc/meminfo")?;
        let limit = kib_field(&meminfo, "CommitLimit:")?;
        Some(limit.saturating_sub(kib_field(&meminfo, "Committed_AS:")?))
    };
    let left = [
        left_of_rlimit("Max address space", "VmSize:"),
        left_of_rlimit("Max data size", "VmData:"),
        left_of_commit_limit(),
    ];
    left.into_iter().flatten().min()
}

/// The directories of the process's cgroup for `controller` and of its ancestors. Version 2 has
/// the empty controller name. A container may show its own cgroup as `mount` itself.
fn cgroup_directories(membership: &str, mount: &str, controller: &str) -> Vec<String> {
    let path = membership.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let is_listed = controllers.split(',').any(|name| name == controller);
        is_listed.then_some(path.trim_end_matches('/'))
    });
    let Some(path) = path else { return Vec::new() };
    let ends = path.match_indices('/').map(|(at, _)| at);
    ends.chain([path.len()])
        .map(|end| format!("{mount}{}", &path[..end]))
        .collect()
}

struct Cgroup<'a> {
    read: ReadFile<'a>,
    directory: String,
}

impl Cgroup<'_> {
    /// A limit less its usage, or `None` if there is no limit. The usage includes cached files,
    /// which the kernel evicts on demand, so the `cache_keys` of `memory.stat` count as unused.
    fn unused(&self, limit_file: &str, usage_file: &str, cache_keys: &[&str]) -> Option<u64> {
        let read = |file| (self.read)(&format!("{}/memory.{file}", self.directory));
        let number = |file| read(file)?.trim().parse::<u64>().ok();
        let (limit, usage) = (number(limit_file)?, number(usage_file)?);
        let stat = read("stat").unwrap_or_default();
        let cache = cache_keys.iter().filter_map(|key| field(&stat, key)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cache)))
    }
}

/// The number after `key`, on the line that starts with it.
fn field(text: &str, key: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// A [`field`] that is in KiB, as bytes.
fn kib_field(text: &str, key: &str) -> Option<u64> {
    Some(field(text, key)?.saturating_mul(1024))
}

#[cfg(test)]
mod tests {
    use super::*;

    type File = (&'static str, &'static str);

    const MEMINFO: File = (
        "/proc/meminfo",
        "MemFree: 10 kB\nMemAvailable:  900 kB\nSwapFree: 100 kB\n\
         CommitLimit: 70 kB\nCommitted_AS: 60 kB",
    );

    fn on_files(query: fn(ReadFile) -> Option<u64>, files: &[File]) -> Option<u64> {
        query(&|path| Some(files.iter().find(|file| file.0 == path)?.1.to_owned()))
    }

    #[test]
    fn without_a_cgroup_limit_reclaimable_ram_and_swap_count() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "0::/\n"),
            ("/sys/fs/cgroup/memory.max", "max\n"),
            ("/sys/fs/cgroup/memory.current", "5000\n"),
        ];
        assert_eq!(on_files(physical_bytes, &files), Some(1000 << 10));
        assert_eq!(on_files(physical_bytes, &[]), None);
    }

    #[test]
    fn the_tightest_version_2_ancestor_applies_and_its_cache_is_free() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "0::/user/app\n"),
            ("/sys/fs/cgroup/user/memory.max", "8000\n"),
            ("/sys/fs/cgroup/user/memory.current", "7900\n"),
            (
                "/sys/fs/cgroup/user/memory.stat",
                "anon 4900\ninactive_file 1000\nactive_file 2000\n",
            ),
            ("/sys/fs/cgroup/user/app/memory.max", "50000\n"),
            ("/sys/fs/cgroup/user/app/memory.current", "100\n"),
            ("/sys/fs/cgroup/user/app/memory.swap.max", "30\n"),
            ("/sys/fs/cgroup/user/app/memory.swap.current", "10\n"),
        ];
        assert_eq!(on_files(physical_bytes, &files), Some(3100 + 20));
    }

    #[test]
    fn a_version_1_container_sees_its_cgroup_at_the_mount() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "5:cpu:/\n4:memory:/docker/1f\n0::/\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n"),
            ("/sys/fs/cgroup/memory/memory.usage_in_bytes", "6000\n"),
            ("/sys/fs/cgroup/memory/memory.stat", "total_active_file 500"),
            ("/sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "9000"),
            ("/sys/fs/cgroup/memory/memory.memsw.usage_in_bytes", "6200"),
        ];
        assert_eq!(on_files(physical_bytes, &files), Some(3300));
        let without_swap_limit = on_files(physical_bytes, &files[..5]);
        assert_eq!(without_swap_limit, Some(2500 + (100 << 10)));
    }

    #[test]
    fn address_space_is_the_tightest_soft_limit_less_its_usage() {
        let left = |limits, overcommit| {
            let files = [
                MEMINFO,
                ("/proc/self/status", "VmSize:\t 4 kB\nVmData:\t 1 kB\n"),
                ("/proc/self/limits", limits),
                ("/proc/sys/vm/overcommit_memory", overcommit),
            ];
            on_files(address_space_bytes, &files)
        };
        let unlimited = "Max data size unlimited unlimited\nMax address space unlimited unlimited";
        assert_eq!(left(unlimited, "0\n"), None);
        assert_eq!(left(unlimited, "2\n"), Some(10 << 10));
        assert_eq!(left("Max address space  5096  9999", "0"), Some(1000));
        assert_eq!(left("Max address space  1000  9999", "0"), Some(0));
        let both = "Max data size 1524 unlimited\nMax address space 5096 unlimited";
        assert_eq!(left(both, "0"), Some(500));
    }
}
