//! The recorded files, and what each one means.

use std::collections::BTreeMap;

use crate::cpu_set::{CpuId, CpuSet, cpu_id};
use crate::raw_topology::RawCache;
use crate::recording::text::lines;

/// The implementer and part number in an Arm core's `MIDR_EL1`, without its revision.
const MIDR_DESIGN_BITS: u64 = 0xff00_fff0;

pub(super) type PerCpu<T> = BTreeMap<CpuId, T>;

type Directory<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default)]
pub(super) struct Files<'a> {
    /// What is under each `/sys/devices/system/cpu/cpuN/`.
    cpus: PerCpu<Directory<'a>>,
    /// What is under each `/sys/devices/system/cpu/cpufreq/policyN/`.
    policies: BTreeMap<u32, Directory<'a>>,
    /// The policy that each CPU's `cpufreq` links to. A dump that follows no links needs this.
    policy_numbers: PerCpu<u32>,
    /// What is under each `/sys/devices/system/node/nodeN/`.
    nodes: BTreeMap<u32, Directory<'a>>,
    /// The `key: value` lines of `/proc/cpuinfo` and `/proc/self/status`; the first of each key.
    proc_fields: Directory<'a>,
    /// All else, by full path.
    other: Directory<'a>,
}

impl<'a> Files<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut files = Self::default();
        for (path, value) in lines(text).filter_map(split_at_colon) {
            let under = |prefix| numbered(path.strip_prefix("/sys/devices/system/")?, prefix);
            if let Some((cpu, file)) = under("cpu/cpu") {
                if let Some(id) = cpu_id(cpu as usize) {
                    files.cpus.entry(id).or_default().insert(file, value);
                }
            } else if let Some((policy, file)) = under("cpu/cpufreq/policy") {
                files
                    .policies
                    .entry(policy)
                    .or_default()
                    .insert(file, value);
            } else if let Some((node, file)) = under("node/node") {
                files.nodes.entry(node).or_default().insert(file, value);
            } else if path.starts_with("/proc/") {
                if let Some((key, value)) = split_at_colon(value) {
                    files.proc_fields.entry(key).or_insert(value);
                }
            } else {
                files.other.insert(path, value);
            }
        }
        for (&number, policy) in &files.policies {
            let related = policy.get("related_cpus").into_iter();
            let related = related.flat_map(|cpus| cpus.split_whitespace());
            let related = related.filter_map(|cpu| cpu_id(cpu.parse().ok()?));
            files
                .policy_numbers
                .extend(related.map(|cpu| (cpu, number)));
        }
        files
    }

    /// The CPUs that have a directory, online or not.
    pub fn described_cpus(&self) -> impl Iterator<Item = CpuId> {
        self.cpus.keys().copied()
    }

    pub fn cpu(&self, id: CpuId) -> CpuDirectory<'_> {
        CpuDirectory {
            id,
            files: self.cpus.get(&id),
            policy: self
                .policy_numbers
                .get(&id)
                .map(|number| &self.policies[number]),
        }
    }

    /// The CPUs that the file at `path` lists, unless there are none.
    pub fn list(&self, path: &str) -> Option<CpuSet> {
        nonempty_list(self.other.get(path)?)
    }

    /// The core type that CPUID reported on a CPU, if every answer was the same.
    pub fn stable_core_type(&self, id: CpuId) -> Option<u8> {
        let line = self.other.get(&*format!("cpuid/cpu{id}/core_type"))?;
        let mut answers = line.split_whitespace();
        let first = answers.next()?;
        let core_type = u8::from_str_radix(first, 16).ok()?;
        answers.all(|answer| answer == first).then_some(core_type)
    }

    /// Its key differs between x86, Arm and POWER.
    pub fn name(&self) -> Option<String> {
        let keys = ["model name", "Hardware", "cpu"];
        let name = keys.iter().find_map(|key| self.proc_fields.get(key));
        name.map(|&name| name.to_owned())
    }

    pub fn allowed(&self) -> Option<CpuSet> {
        nonempty_list(self.proc_fields.get("Cpus_allowed_list")?)
    }

    pub fn online(&self) -> Option<CpuSet> {
        let listed = self.list("/sys/devices/system/cpu/online");
        let cpus =
            listed.or_else(|| (!self.cpus.is_empty()).then(|| self.described_cpus().collect()))?;
        let online = cpus
            .iter()
            .filter(|&id| self.cpu(id).get("online") != Some("0"));
        Some(online.collect())
    }

    /// The tightest quota of any recorded cgroup, in whole CPUs. It is rounded down, because
    /// threads that overrun a quota all stop until its next period, which is several frames.
    pub fn quota_cpus(&self) -> Option<usize> {
        let quotas = self.other.iter().filter_map(|(path, &value)| {
            let (quota, period) = match path.rsplit_once('/')? {
                (_, "cpu.max") => value.split_once(char::is_whitespace)?,
                (cgroup, "cpu.cfs_quota_us") => (
                    value,
                    *self.other.get(&*format!("{cgroup}/cpu.cfs_period_us"))?,
                ),
                _ => return None,
            };
            // No limit is `max` in version 2 and `-1` in version 1.
            quota
                .parse::<usize>()
                .ok()?
                .checked_div(period.trim().parse().ok()?)
        });
        quotas.min()
    }

    pub fn nodes(&self) -> PerCpu<u32> {
        let mut nodes = PerCpu::new();
        for (&node, files) in &self.nodes {
            let cpus = list_or_mask(files, "cpulist", "cpumap").unwrap_or_default();
            nodes.extend(cpus.iter().map(|cpu| (cpu, node)));
        }
        nodes
    }
}

/// Identifies a core's microarchitecture, whatever its clock speed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Design {
    ArmPart(u64),
    /// Where no file names the design, the caches tell designs apart.
    Caches {
        l1_bytes: Option<u64>,
        shares_l2: bool,
    },
}

pub(super) struct CpuDirectory<'a> {
    id: CpuId,
    files: Option<&'a Directory<'a>>,
    policy: Option<&'a Directory<'a>>,
}

impl CpuDirectory<'_> {
    fn get(&self, file: &str) -> Option<&str> {
        let own = self.files.and_then(|files| files.get(file));
        own.or_else(|| self.policy?.get(file.strip_prefix("cpufreq/")?))
            .copied()
    }

    fn number(&self, file: &str) -> Option<u64> {
        self.get(file)?.parse().ok()
    }

    /// Firmware writes 0 where it does not know.
    pub fn speed(&self, file: &str) -> Option<u64> {
        self.number(file).filter(|&speed| speed > 0)
    }

    pub fn design(&self) -> Option<Design> {
        let midr = self.get("regs/identification/midr_el1");
        let midr = midr.and_then(|midr| u64::from_str_radix(midr.strip_prefix("0x")?, 16).ok());
        midr.map(|midr| Design::ArmPart(midr & MIDR_DESIGN_BITS))
            .or_else(|| {
                let (l1_cpus, l1_bytes) = self.cache_cpus_and_bytes(1)?;
                let (l2_cpus, _) = self.cache_cpus_and_bytes(2).unwrap_or_default();
                Some(Design::Caches {
                    l1_bytes,
                    shares_l2: l2_cpus.len() > l1_cpus.len(),
                })
            })
    }

    /// A group that this CPU is in.
    fn group(&self, list_file: &str, mask_file: &str) -> Option<CpuSet> {
        list_or_mask(self.files?, list_file, mask_file).filter(|group| group.contains(self.id))
    }

    pub fn first_sibling(&self) -> Option<CpuId> {
        self.group("topology/core_cpus_list", "topology/core_cpus")
            .or_else(|| self.group("topology/thread_siblings_list", "topology/thread_siblings"))
            .or_else(|| Some(self.cache_cpus_and_bytes(1)?.0))?
            .first()
    }

    /// What SMT siblings have in common. `core_id` alone starts again in each package, die or
    /// cluster, and a recording may lack those.
    pub fn core_number(&self) -> Option<[Option<u64>; 5]> {
        self.number("topology/core_id")?;
        let files = [
            "topology/physical_package_id",
            "topology/die_id",
            "topology/cluster_id",
            "topology/core_id",
            "cpu_capacity",
        ];
        Some(files.map(|file| self.number(file)))
    }

    /// The cache that holds data at `level`.
    pub fn cache(&self, level: u64) -> Option<RawCache> {
        let (cpus, bytes) = self.cache_cpus_and_bytes(level)?;
        Some(RawCache {
            first_cpu: cpus.first()?,
            bytes,
        })
    }

    fn cache_cpus_and_bytes(&self, level: u64) -> Option<(CpuSet, Option<u64>)> {
        // Two caches at each of up to four levels.
        (0..8).find_map(|index: u64| {
            let file = |name| format!("cache/index{index}/{name}");
            if self.number(&file("level"))? != level
                || self.get(&file("type")) == Some("Instruction")
            {
                return None;
            }
            let cpus = self.group(&file("shared_cpu_list"), &file("shared_cpu_map"))?;
            Some((cpus, self.get(&file("size")).and_then(size_bytes)))
        })
    }
}

fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    line.split_once(':')
        .map(|(key, value)| (key.trim(), value.trim()))
}

/// Splits `{prefix}12/rest` into 12 and `rest`.
fn numbered<'a>(path: &'a str, prefix: &str) -> Option<(u32, &'a str)> {
    let (number, rest) = path.strip_prefix(prefix)?.split_once('/')?;
    Some((number.parse().ok()?, rest))
}

fn nonempty_list(list: &str) -> Option<CpuSet> {
    CpuSet::from_list(list).filter(|cpus| !cpus.is_empty())
}

/// Old kernels give only the mask.
fn list_or_mask(files: &Directory, list_file: &str, mask_file: &str) -> Option<CpuSet> {
    let listed = files.get(list_file).and_then(|list| nonempty_list(list));
    listed.or_else(|| CpuSet::from_mask(files.get(mask_file)?))
}

/// Reads a size such as `512K`.
fn size_bytes(size: &str) -> Option<u64> {
    let units = [("K", 1 << 10), ("M", 1 << 20), ("", 1)];
    let (digits, unit) = units
        .iter()
        .find_map(|&(suffix, unit)| Some((size.strip_suffix(suffix)?, unit)))?;
    let bytes = digits.parse::<u64>().ok()?.checked_mul(unit)?;
    (bytes > 0).then_some(bytes)
}
