//! macOS recordings: what `sysctl hw machdep.cpu` prints.
//!
//! macOS counts the CPUs of each performance level but does not number them. They are numbered
//! here as Apple's single-die chips have them: slowest level first, SMT siblings side by side.

use std::collections::{HashMap, HashSet};

use super::text::lines;
use crate::cpu_set::{CpuId, MAX_CPUS};
use crate::raw_topology::{RawCache, RawCpu, RawTopology};

/// The longest class name that fits its column in the drawing.
const MAX_NAME_LEN: usize = 13;

/// The CPUs of one performance level.
struct Level {
    cpus: usize,
    cpus_per_core: usize,
    l2: Option<Cache>,
    l3: Option<Cache>,
}

#[derive(Clone, Copy)]
struct Cache {
    shared_by: usize,
    bytes: Option<u64>,
}

pub(super) fn parse(text: &str) -> RawTopology {
    let sysctls = Sysctls(lines(text).filter_map(name_and_value).collect());
    let levels = sysctls.levels();
    let mut raw = RawTopology {
        name: sysctls
            .0
            .get("machdep.cpu.brand_string")
            .map(|&name| name.to_owned()),
        cannot_pin: true,
        class_names: sysctls.level_names(levels.len()).unwrap_or_default(),
        ..RawTopology::default()
    };
    for (tier, level) in levels.iter().enumerate().rev() {
        let first = raw.cpus.len();
        for index in 0..level.cpus {
            let first_of = |group: usize| CpuId((first + index / group * group) as u16);
            let cache = |cache: Cache| RawCache {
                first_cpu: first_of(cache.shared_by),
                bytes: cache.bytes,
            };
            let cpu = RawCpu {
                tier,
                l2: level.l2.map(cache),
                l3: level.l3.map(cache),
                ..RawCpu::plain(first_of(level.cpus_per_core))
            };
            raw.cpus.insert(first_of(1), cpu);
        }
    }
    raw
}

/// Reads `name: value`, `name = value`, or `type name value` as typed dumps have it.
fn name_and_value(line: &str) -> Option<(&str, &str)> {
    let is_separator = |c: char| c == ':' || c == '=' || c.is_whitespace();
    let (first, rest) = line.split_once(is_separator)?;
    let (name, value) = if first.contains('.') {
        (first, rest)
    } else {
        rest.trim_start().split_once(is_separator)?
    };
    Some((name, value.trim_start_matches(is_separator)))
}

struct Sysctls<'a>(HashMap<&'a str, &'a str>);

impl Sysctls<'_> {
    /// A number of CPUs that a machine could have.
    fn count(&self, name: &str) -> Option<usize> {
        as_count(self.0.get(name)?)
    }

    /// The levels, fastest first; or one for the whole machine where they do not add up to it.
    fn levels(&self) -> Vec<Level> {
        let total = ["hw.logicalcpu", "hw.activecpu", "hw.ncpu"];
        let total = total.iter().find_map(|name| self.count(name));
        let levels = (0..).map_while(|index| {
            let prefix = format!("hw.perflevel{index}");
            let cpus = self.count(&format!("{prefix}.logicalcpu"))?;
            let sharing = |level| self.count(&format!("{prefix}.cpusperl{level}"));
            Some(self.level(&prefix, cpus, sharing))
        });
        let levels: Vec<Level> = levels.collect();
        let sum: usize = levels.iter().map(|level| level.cpus).sum();
        if sum <= MAX_CPUS && total.is_none_or(|total| total == sum) {
            return levels;
        }
        // `hw.cacheconfig` has the number of CPUs that share memory, an L1, an L2 and so on.
        let sharing = |level| {
            as_count(
                self.0
                    .get("hw.cacheconfig")?
                    .split_whitespace()
                    .nth(level)?,
            )
        };
        Vec::from_iter(total.map(|cpus| self.level("hw", cpus, sharing)))
    }

    /// The names of the first `count` levels in lower case, such as `super` and `performance`.
    ///
    /// `None` unless each is a distinct plain word, because a recording may come from anyone. A
    /// single level gets no name here, so that one class is called the same on every OS.
    fn level_names(&self, count: usize) -> Option<Vec<String>> {
        let name = |index| {
            let name = self.0.get(&*format!("hw.perflevel{index}.name"))?;
            let is_word = (1..=MAX_NAME_LEN).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
            is_word.then(|| name.to_ascii_lowercase())
        };
        let names: Vec<String> = (0..count).map(name).collect::<Option<_>>()?;
        let distinct = names.iter().collect::<HashSet<_>>().len();
        (count > 1 && distinct == count).then_some(names)
    }

    fn level(&self, prefix: &str, cpus: usize, sharing: impl Fn(usize) -> Option<usize>) -> Level {
        let cache = |level| {
            let bytes = self.0.get(&*format!("{prefix}.l{level}cachesize"));
            Some(Cache {
                shared_by: sharing(level)?,
                bytes: bytes
                    .and_then(|bytes| bytes.parse().ok())
                    .filter(|&bytes| bytes > 0),
            })
        };
        let cores = self.count(&format!("{prefix}.physicalcpu"));
        Level {
            cpus,
            cpus_per_core: cpus.div_ceil(cores.unwrap_or(cpus)),
            l2: cache(2),
            l3: cache(3),
        }
    }
}

fn as_count(text: &str) -> Option<usize> {
    text.parse()
        .ok()
        .filter(|count| (1..=MAX_CPUS).contains(count))
}
