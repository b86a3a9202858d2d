//! Explains what could mislead in a sweep's figures.

use horsepower_budget::Limit;

use super::{Point, Sweep};

/// An efficiency from here up is shown as 101% or more.
const OVER_100_PERCENT: f64 = 1.005;

impl Sweep {
    /// A sentence or two on each kind of point that needs it: those that are not `ok`, those that
    /// the CPU did not limit, and those whose efficiency is above 100%.
    pub fn notes(&self) -> Vec<String> {
        let points = self.points();
        let remarks: [fn(&Point) -> Option<String>; _] = [caveat, other_limit, superlinear];
        let mut notes: Vec<(String, Vec<String>)> = Vec::new();
        for remark in remarks {
            for (text, threads) in points
                .iter()
                .filter_map(|point| Some((remark(point)?, point.threads)))
            {
                match notes.iter_mut().find(|(known, _)| *known == text) {
                    Some((_, counts)) => counts.push(threads.to_string()),
                    None => notes.push((text, vec![threads.to_string()])),
                }
            }
        }
        let sentence = |(text, counts): (String, Vec<String>)| {
            let noun = if counts == ["1"] { "thread" } else { "threads" };
            format!("At {} {noun}: {text}", counts.join(", "))
        };
        notes.into_iter().map(sentence).collect()
    }
}

fn caveat(point: &Point) -> Option<String> {
    let caveat = point.horses.and(point.result.caveat())?;
    Some(format!("{}. {caveat}", point.result.outcome_text()))
}

fn other_limit(point: &Point) -> Option<String> {
    let limit = point.horses.map(|_| point.result.limited_by)?;
    (limit != Limit::Cpu).then(|| {
        format!(
            "the {limit} limited the count, not the CPU, so it gives no speed-up or efficiency."
        )
    })
}

fn superlinear(point: &Point) -> Option<String> {
    (point.efficiency? >= OVER_100_PERCENT).then(|| {
        "efficiency is above 100%. That can be real: more cores bring more cache, and part of each \
         frame's cost does not grow with the herd. It also happens when the run with the fewest \
         threads was disturbed, or had a slower core."
            .to_owned()
    })
}
