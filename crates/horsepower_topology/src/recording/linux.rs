//! Linux recordings: a `path:value` line for each file, as `grep -r .` prints them.

use std::collections::{BTreeMap, HashMap};

use super::speed_tiers::{PerCpu, split_at_gaps};
use crate::cpu_set::{CpuId, CpuSet, cpu_id};
use crate::survey::{Survey, SurveyedCache, SurveyedCpu};

/// The smallest step in speed between two classes. Favoured cores and the two dies of a part with
/// stacked cache are up to about 15% apart; efficient cores are 28% or more behind.
const CLASS_GAP: f64 = 1.2;

/// The same for `highest_perf` when all cores have one top frequency. It may then be a mere order
/// of preference, which spans 166 to 236, and offline cores leave holes in that.
const RANKING_GAP: f64 = 1.45;

pub(super) fn survey(text: &str) -> Survey {
    let files = Files::parse(text);
    let allowed = files.allowed();
    let online = files
        .online()
        .or_else(|| allowed.clone())
        .unwrap_or_default();
    let nodes = files.nodes();

    // A container can hide CPUs from `online` and still describe them, which helps to classify.
    let mut known = online.clone();
    known.extend(files.cpus.keys().copied());

    let mut core_by_number = HashMap::new();
    let mut cpus = PerCpu::new();
    for id in known.iter() {
        let dir = files.cpu(id);
        let core = dir.first_sibling().or_else(|| {
            dir.core_number()
                .map(|number| *core_by_number.entry(number).or_insert(id))
        });
        let cpu = SurveyedCpu {
            usable: online.contains(id) && allowed.as_ref().is_none_or(|set| set.contains(id)),
            core: core.unwrap_or(id),
            tier: 0,
            l2: dir.cache(2),
            l3: dir.cache(3),
            node: nodes.get(&id).copied().unwrap_or(0),
        };
        cpus.insert(id, cpu);
    }

    if let Some(tiers) = files.tiers(&online) {
        cpus.retain(|id, cpu| tiers.get(id).map(|&tier| cpu.tier = tier).is_some());
    }
    Survey {
        name: files.name(),
        cpus,
        quota_cpus: files.quota_cpus(),
        cannot_pin: false,
    }
}

type Directory<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default)]
struct Files<'a> {
    /// What is under each `/sys/devices/system/cpu/cpuN/`.
    cpus: PerCpu<Directory<'a>>,
    /// The `key: value` lines of `/proc/cpuinfo` and `/proc/self/status`; the first of each key.
    proc_fields: Directory<'a>,
    /// All else, by full path.
    other: Directory<'a>,
}

impl<'a> Files<'a> {
    fn parse(text: &'a str) -> Self {
        let mut files = Self::default();
        for (path, value) in super::lines(text).filter_map(split_at_colon) {
            if let Some((cpu, file)) = numbered(path, "/sys/devices/system/cpu/cpu") {
                if let Some(id) = cpu_id(cpu as usize) {
                    files.cpus.entry(id).or_default().insert(file, value);
                }
            } else if path.starts_with("/proc/") {
                if let Some((key, value)) = split_at_colon(value) {
                    files.proc_fields.entry(key).or_insert(value);
                }
            } else {
                files.other.insert(path, value);
            }
        }
        files
    }

    fn cpu(&self, id: CpuId) -> CpuDirectory<'_> {
        CpuDirectory {
            id,
            files: self.cpus.get(&id),
        }
    }

    fn list(&self, path: &str) -> Option<CpuSet> {
        nonempty_list(self.other.get(path)?)
    }

    fn name(&self) -> Option<String> {
        let name = ["model name", "Hardware", "cpu"]
            .iter()
            .find_map(|k| self.proc_fields.get(k));
        name.map(|&name| name.to_owned())
    }

    fn allowed(&self) -> Option<CpuSet> {
        nonempty_list(self.proc_fields.get("Cpus_allowed_list")?)
    }

    fn online(&self) -> Option<CpuSet> {
        self.list("/sys/devices/system/cpu/online").or_else(|| {
            let ids = self.cpus.keys().copied();
            let online = ids.filter(|&id| self.cpu(id).get("online") != Some("0"));
            (!self.cpus.is_empty()).then(|| online.collect())
        })
    }

    fn quota_cpus(&self) -> Option<usize> {
        let (quota, period) = self.other.get("/sys/fs/cgroup/cpu.max")?.split_once(' ')?;
        quota
            .parse::<usize>()
            .ok()?
            .checked_div(period.trim().parse().ok()?)
    }

    fn nodes(&self) -> PerCpu<u32> {
        let mut nodes = PerCpu::new();
        for (path, value) in &self.other {
            let (node, cpus) = match numbered(path, "/sys/devices/system/node/node") {
                Some((node, "cpulist")) => (node, CpuSet::from_list(value)),
                Some((node, "cpumap")) => (node, CpuSet::from_mask(value)),
                _ => continue,
            };
            nodes.extend(cpus.unwrap_or_default().iter().map(|cpu| (cpu, node)));
        }
        nodes
    }

    /// Speed tiers from the best source that covers every online CPU and tells some apart.
    fn tiers(&self, online: &CpuSet) -> Option<PerCpu<usize>> {
        let speeds = |file| {
            let known = self
                .cpus
                .keys()
                .filter_map(|&id| Some((id, self.cpu(id).speed(file)?)));
            Some(known.collect()).filter(|speeds| covers(speeds, online))
        };
        let top_khz: Option<PerCpu<u64>> = speeds("cpufreq/cpuinfo_max_freq");
        let one_top_frequency = top_khz
            .as_ref()
            .is_some_and(|khz| khz.values().min() == khz.values().max());
        let perf_gap = if one_top_frequency {
            RANKING_GAP
        } else {
            CLASS_GAP
        };

        self.tiers_by_core_type()
            .filter(|tiers| covers(tiers, online))
            .or_else(|| split_at_gaps(&speeds("cpu_capacity")?, CLASS_GAP))
            .or_else(|| split_at_gaps(&speeds("acpi_cppc/highest_perf")?, perf_gap))
            .or_else(|| split_at_gaps(top_khz.as_ref()?, CLASS_GAP))
            .or_else(|| {
                // A server can give some of its equal cores a higher base frequency.
                let base_khz = speeds("cpufreq/base_frequency").filter(|_| !one_top_frequency)?;
                split_at_gaps(&base_khz, CLASS_GAP)
            })
    }

    /// Intel's hybrid parts have a performance-counter device for each type of core.
    fn tiers_by_core_type(&self) -> Option<PerCpu<usize>> {
        let mut tiers = PerCpu::new();
        for (tier, device) in ["cpu_core", "cpu_atom", "cpu_lowpower"]
            .into_iter()
            .enumerate()
        {
            let cpus = self
                .list(&format!("/sys/devices/{device}/cpus"))
                .unwrap_or_default();
            tiers.extend(cpus.iter().map(|cpu| (cpu, tier)));
        }
        (!tiers.is_empty()).then_some(tiers)
    }
}

struct CpuDirectory<'a> {
    id: CpuId,
    files: Option<&'a Directory<'a>>,
}

impl CpuDirectory<'_> {
    fn get(&self, file: &str) -> Option<&str> {
        self.files?.get(file).copied()
    }

    fn number(&self, file: &str) -> Option<u64> {
        self.get(file)?.parse().ok()
    }

    /// Firmware writes 0 where it does not know.
    fn speed(&self, file: &str) -> Option<u64> {
        self.number(file).filter(|&speed| speed > 0)
    }

    /// The lowest CPU of a group that this one is in. Old kernels give only the mask.
    fn first_of(&self, list_file: &str, mask_file: &str) -> Option<CpuId> {
        let listed = self.get(list_file).and_then(CpuSet::from_list);
        let group = listed.or_else(|| CpuSet::from_mask(self.get(mask_file)?))?;
        group.first().filter(|_| group.contains(self.id))
    }

    fn first_sibling(&self) -> Option<CpuId> {
        self.first_of("topology/core_cpus_list", "topology/core_cpus")
            .or_else(|| self.first_of("topology/thread_siblings_list", "topology/thread_siblings"))
            .or_else(|| Some(self.cache(1)?.first_cpu))
    }

    /// What SMT siblings have in common. `core_id` alone starts again in each package, die or
    /// cluster, and a recording may lack those.
    fn core_number(&self) -> Option<[Option<u64>; 5]> {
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
    fn cache(&self, level: u64) -> Option<SurveyedCache> {
        // Two caches at each of up to four levels.
        (0..8).find_map(|index: u64| {
            let file = |name| format!("cache/index{index}/{name}");
            if self.number(&file("level"))? != level
                || self.get(&file("type")) == Some("Instruction")
            {
                return None;
            }
            Some(SurveyedCache {
                first_cpu: self.first_of(&file("shared_cpu_list"), &file("shared_cpu_map"))?,
                bytes: self.get(&file("size")).and_then(size_bytes),
            })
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

fn covers<T>(values: &PerCpu<T>, cpus: &CpuSet) -> bool {
    cpus.iter().all(|cpu| values.contains_key(&cpu))
}

/// Reads a size such as `512K`.
fn size_bytes(size: &str) -> Option<u64> {
    let units = [("K", 1 << 10), ("M", 1 << 20), ("", 1)];
    let (digits, unit) = units
        .iter()
        .find_map(|&(s, unit)| Some((size.strip_suffix(s)?, unit)))?;
    digits
        .parse::<u64>()
        .ok()?
        .checked_mul(unit)
        .filter(|&bytes| bytes > 0)
}
