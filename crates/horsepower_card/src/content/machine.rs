//! Describes the computer.

use horsepower_records::{Machine, RunResult, plural};

use super::dotted;

/// The name as a review would write it, without trade marks, core count, clock or graphics.
pub(super) fn cpu_name(machine: &Machine) -> String {
    let name = machine.cpu.as_deref().unwrap_or_default();
    let name = (["(R)", "(TM)", "(tm)"].iter())
        .fold(name.to_owned(), |name, mark| name.replace(mark, " "));
    let is_filler = |word: &str| {
        matches!(word, "CPU" | "Processor" | "-")
            || word.ends_with("-Core")
            || word.ends_with("-Cores")
    };
    let words: Vec<_> = (name.split_whitespace())
        .take_while(|&word| !matches!(word, "@" | "w/" | "with"))
        .filter(|word| !is_filler(word))
        .collect();
    if words.is_empty() {
        format!("Unnamed {} CPU", machine.arch)
    } else {
        words.join(" ")
    }
}

pub(super) fn cores(machine: &Machine) -> String {
    let mut cores = plural(machine.physical_cores, "core");
    if machine.classes.len() > 1 {
        let classes = machine.classes.iter();
        let classes: Vec<_> =
            (classes.map(|class| format!("{} {}", class.physical_cores, class.name))).collect();
        cores += &format!(" ({})", classes.join(" + "));
    }
    // A hybrid CPU's line has no room left.
    let cache = l3_cache(machine).filter(|_| machine.classes.len() <= 1);
    dotted([
        cores,
        plural(machine.logical_cpus, "thread"),
        cache.unwrap_or_default(),
    ])
}

/// The total or, where stacked cache makes two caches differ, each of them.
fn l3_cache(machine: &Machine) -> Option<String> {
    let mebibytes = (machine.l3_bytes.iter()).map(|bytes| bytes.map(|bytes| bytes >> 20));
    match mebibytes.collect::<Option<Vec<_>>>()?.as_slice() {
        [] | [0, ..] => None,
        [first, second] if first != second => Some(format!("{first} + {second} MiB L3")),
        all => Some(format!("{} MiB L3", all.iter().sum::<u64>())),
    }
}

/// The graphics adapter, if one was used, and the state of the system.
pub(super) fn conditions(result: &RunResult) -> String {
    let (machine, conditions) = (
        &result.setup.machine,
        result.conditions.clone().unwrap_or_default(),
    );
    let adapter = (result.setup.adapter.as_ref()).map(|adapter| adapter.name.clone());
    let system =
        (conditions.os_version.is_none()).then(|| format!("{} {}", machine.os, machine.arch));
    let state = conditions.to_string().replace(", ", " · ");
    let interference =
        (result.interference()).map(|share| format!("{:.1}% interference", share * 100.0));
    dotted(
        [adapter, system, Some(state), interference]
            .into_iter()
            .flatten(),
    )
}
