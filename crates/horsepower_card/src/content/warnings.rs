//! Reasons to doubt a number.

use std::{collections::BTreeMap, slice};

use horsepower_budget::{Cause, Limit, MAX_INTERFERENCE};
use horsepower_records::{Conditions, Outcome, PowerSource, RunResult, plural};

pub(super) fn of_result(result: &RunResult) -> Vec<String> {
    let mut outcome = problem(result.outcome, result.cause);
    if let Some(text) = &mut outcome
        && result.cause == Some(Cause::OtherPrograms)
        && let Some(share) = result.interference()
        // One disturbed round can be the cause, though the share of the whole run is small.
        && share > MAX_INTERFERENCE
    {
        *text += &format!(" took {:.0}% of the CPU", share * 100.0);
    }
    let limit = other_limit(result).map(|limit| format!("Limited by {limit}, not CPU"));
    let single = (result.single.as_ref())
        .and_then(|single| problem(single.outcome, single.cause))
        .map(|problem| format!("One thread {problem}"));
    let own = [outcome.map(capitalised), limit, single]
        .into_iter()
        .flatten();
    own.chain(of_machine(slice::from_ref(result))).collect()
}

pub(super) fn of_sweep(results: &[RunResult]) -> Vec<String> {
    let share = |count: usize| format!("{count} of {}", plural(results.len(), "point"));
    let mut problems = BTreeMap::new();
    for problem in (results.iter()).filter_map(|result| problem(result.outcome, result.cause)) {
        *problems.entry(problem).or_default() += 1;
    }
    let outcomes =
        (problems.into_iter()).map(|(problem, count)| format!("{} {problem}", share(count)));
    let limited = results.iter().filter_map(other_limit).count();
    let limits = (limited > 0).then(|| format!("{} not limited by the CPU", share(limited)));
    outcomes.chain(limits).chain(of_machine(results)).collect()
}

/// What held the count down, if that was not the CPU and the outcome does not already say so.
fn other_limit(result: &RunResult) -> Option<Limit> {
    Some(result.limited_by)
        .filter(|&limit| limit != Limit::Cpu && result.outcome != Outcome::Capped)
}

fn problem(outcome: Outcome, cause: Option<Cause>) -> Option<String> {
    Some(match (outcome, cause) {
        (Outcome::Ok, _) => return None,
        (Outcome::Unstable, Some(cause)) => format!("unstable: {}", cause.name()),
        (Outcome::Capped, _) => "capped: the true score is higher".to_owned(),
        (Outcome::DebugBuild, _) => "not optimised: a debug build".to_owned(),
        (Outcome::Unreachable, _) => "too slow for the target".to_owned(),
        (Outcome::Hidden, _) => "not drawn: the window was hidden".to_owned(),
        _ => outcome.to_string().replace('-', " "),
    })
}

/// What was wrong with the machine during any of the runs.
fn of_machine(results: &[RunResult]) -> impl Iterator<Item = String> {
    let conditions = || {
        results
            .iter()
            .filter_map(|result| result.conditions.as_ref())
    };
    let is_on_battery =
        |conditions: &Conditions| conditions.power_source == Some(PowerSource::Battery);
    let is_virtual = |conditions: &Conditions| conditions.virtual_machine == Some(true);
    let is_simulated = results
        .iter()
        .any(|result| result.simulated_gpu_ms.is_some());
    let mut adapters = results
        .iter()
        .filter_map(|result| result.setup.adapter.as_ref());
    let warnings = [
        (is_simulated, "Simulated GPU"),
        (
            !is_simulated && adapters.any(|adapter| adapter.software),
            "Software rendering",
        ),
        (conditions().any(is_on_battery), "On battery"),
        (conditions().any(is_virtual), "Virtual machine"),
    ];
    (warnings.into_iter())
        .filter(|&(applies, _)| applies)
        .map(|(_, text)| text.to_owned())
}

fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
