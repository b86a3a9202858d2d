//! Prints a ranking as a bar chart for the terminal.

use std::{collections::BTreeSet, fmt, iter};

use super::{Ranking, entry::Entry, group::Group};
use crate::{
    compare::Speed,
    text::{percent, table, with_commas, wrapped},
};

/// With the figures after it, a bar's line ends within 80 columns.
const BAR_COLUMNS: usize = 32;
const INDENT: &str = "        ";
/// No more sweeps than this fit side by side.
const SWEEPS_PER_TABLE: usize = 6;

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pair) = &self.pair {
            write!(f, "{pair}\n\n")?;
        }
        for group in &self.groups {
            writeln!(f, "{}", group.title())?;
            if let Some(separation) = group.separation() {
                writeln!(f, "{}", wrapped("", &separation))?;
            }
            writeln!(f)?;
            bars(f, group)?;
            for sweeps in group.sweeps().chunks(SWEEPS_PER_TABLE) {
                writeln!(f, "\n{}", curves(sweeps))?;
            }
            // A pair has said all this already.
            if self.pair.is_none() {
                remarks(f, group)?;
            }
            writeln!(f)?;
        }
        f.write_str("A bar's shaded end is its interval.")
    }
}

fn bars(f: &mut fmt::Formatter<'_>, group: &Group) -> fmt::Result {
    let figures = group.entries.iter().filter_map(Entry::figure);
    let figure_width = figures.map(|figure| figure.len()).max().unwrap_or_default();
    for entry in &group.entries {
        let rank = entry
            .rank
            .map(|rank| format!("{rank}."))
            .unwrap_or_default();
        let heading = format!("{}: {}", entry.title(), entry.hardware());
        writeln!(
            f,
            "{}",
            wrapped(&format!("{rank:>4} {:<3}", entry.key), &heading)
        )?;
        if let (Some(speed), Some(figure), Some(share)) =
            (group.bar(entry), entry.figure(), entry.share_of_best)
        {
            let (bar, share) = (bar(speed), percent(share));
            let interval = entry.result.interval_text().unwrap_or_default();
            let line =
                format!("{bar:<BAR_COLUMNS$} {figure:>figure_width$} {share:>5}  {interval}");
            writeln!(f, "{INDENT}{}", line.trim_end())?;
        }
        writeln!(f, "{}", wrapped(INDENT, &entry.remarks()))?;
    }
    Ok(())
}

/// Solid up to the interval, and shaded in every column that the interval touches.
fn bar(Speed { low, high, .. }: Speed) -> String {
    let end = (high * BAR_COLUMNS as f64).ceil() as usize;
    let solid = if low < high {
        (low * BAR_COLUMNS as f64) as usize
    } else {
        end
    };
    "█".repeat(solid) + &"▒".repeat(end - solid)
}

/// A column of scores for each sweep.
fn curves(sweeps: &[&Entry]) -> String {
    let results = sweeps.iter().flat_map(|sweep| &sweep.curve);
    let thread_counts: BTreeSet<_> = results.map(|result| result.setup.threads).collect();
    let rows = thread_counts.into_iter().map(|threads| {
        let scores = sweeps.iter().map(move |sweep| {
            let result = sweep
                .curve
                .iter()
                .find(|result| result.setup.threads == threads);
            result
                .and_then(|result| result.score())
                .map(with_commas)
                .unwrap_or_default()
        });
        iter::once(threads.to_string()).chain(scores)
    });
    let header = iter::once("Threads").chain(sweeps.iter().map(|sweep| sweep.key.as_str()));
    table(header, &Vec::from_iter(0..=sweeps.len()), rows)
}

fn remarks(f: &mut fmt::Formatter<'_>, group: &Group) -> fmt::Result {
    for (heading, variations) in group.variations() {
        writeln!(f, "\n{heading}.")?;
        for variation in variations {
            writeln!(
                f,
                "{}",
                wrapped("  ", &format!("{}: {}", variation.name, variation.text()))
            )?;
        }
    }
    (group.warnings().iter())
        .try_for_each(|warning| writeln!(f, "\n{}", wrapped("Warning: ", warning)))
}
