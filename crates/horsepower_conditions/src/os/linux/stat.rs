//! Each CPU's time, from `/proc/stat`.

use horsepower_topology::{CpuId, CpuSet};

use super::files::Files;
use crate::counters::{Counters, CpuCounters};

pub(crate) fn cpu_counters(cpus: &CpuSet) -> Option<CpuCounters> {
    Some(parse(&Files::system().text("proc/stat")?, cpus))
}

fn parse(stat: &str, cpus: &CpuSet) -> CpuCounters {
    let all = stat.lines().filter_map(parse_line);
    all.filter(|&(cpu, _)| cpus.contains(cpu)).collect()
}

fn parse_line(line: &str) -> Option<(CpuId, Counters)> {
    let (number, columns) = line.strip_prefix("cpu")?.split_once(' ')?;
    let columns = columns.split_ascii_whitespace().map(str::parse);
    let columns: Vec<u64> = columns.collect::<Result<_, _>>().ok()?;
    // The two columns for guests that follow are already part of `user` and `nice`.
    let [user, nice, system, idle, iowait, irq, softirq, stolen] = *columns.first_chunk()?;
    let sum = |parts: &[u64]| parts.iter().copied().fold(0, u64::wrapping_add);
    let counters = Counters {
        busy: sum(&[user, nice, system, irq, softirq]),
        idle: sum(&[idle, iowait]),
        stolen,
    };
    Some((CpuId(number.parse().ok()?), counters))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guests_count_once_and_waiting_for_a_disk_is_idle() {
        let stat = "cpu  9 9 9 9 9 9 9 9 9 9\n\
                    cpu0 1 1 1 1 1 1 1 1 1 1\n\
                    cpu2 10000 2000 300 700 80 40 5 6 9000 1000\n\
                    intr 1 2 3 4 5 6 7 8 9";
        let (offline, watched) = (CpuId(1), CpuId(2));
        let counters = parse(stat, &CpuSet::from_iter([offline, watched]));
        let (busy, idle, stolen) = (12_345, 780, 6);
        assert_eq!(
            counters,
            [(watched, Counters { busy, idle, stolen })].into()
        );
    }

    #[test]
    fn a_malformed_line_is_skipped() {
        for line in [
            "cpu0",
            "cpu0 1 2 3",
            "cpu0 1 2 3 x 5 6 7 8",
            "cpu 1 2 3 4 5 6 7 8",
        ] {
            assert_eq!(parse_line(line), None, "{line}");
        }
    }
}
