//! Prints the history as a table.

use std::fmt::{self, Display, Write};

use jiff::tz::TimeZone;

use super::index::{Index, Row};
use crate::{
    Method, Outcome, RunResult,
    text::{plural, printable, time_in, with_commas},
};

const HEADER: &str = "No.\tDate\tWorkload\tThreads\tSet-up\tHorses\t\tInterval\tOutcome\tLabel\n";
const RIGHT_ALIGNED: [usize; 4] = [0, 3, 4, 5];
/// All but the label, which comes last. They hold only ASCII, so a byte is a column.
const PADDED_COLUMNS: usize = 9;

/// Writes the rows, and then `setups`, which has the [description](describe_setup) of each set-up.
pub(super) fn write(
    f: &mut fmt::Formatter<'_>,
    index: &Index,
    setups: impl Iterator<Item = impl Display>,
) -> fmt::Result {
    if index.rows.is_empty() {
        return f.write_str("No scores yet. `horsepower bench` records one.");
    }
    let (mut cells, zone) = (HEADER.to_owned(), TimeZone::system());
    for row in 0..index.rows.len() {
        write_cells(&mut cells, index, row, &zone)?;
    }
    write_aligned(f, &cells)?;
    write!(f, "\n* The best `ok` score of its set-up:")?;
    (setups.zip(1..)).try_for_each(|(setup, number)| write!(f, "\n\n{number:>3}  {setup}"))
}

/// The lines about a set-up, from its best result, or any if it has no best.
pub(super) fn describe_setup(shown: &RunResult) -> String {
    let headline = match (shown.score(), shown.outcome) {
        (Some(_), Outcome::Ok) => shown.headline(),
        _ => "No `ok` score yet".to_owned(),
    };
    let size = shown
        .render_size()
        .map(|size| format!(", {size}"))
        .unwrap_or_default();
    let (threads, kernel) = (plural(shown.setup.threads, "thread"), &shown.setup.kernel);
    let lines = [headline, format!("{threads}, {kernel} kernel{size}")]
        .into_iter()
        .chain(shown.setup_lines().into_iter().map(|(_, line)| line));
    Vec::from_iter(lines.map(|line| printable(&line))).join("\n     ")
}

/// Adds a line of cells with tabs between them.
fn write_cells(out: &mut String, index: &Index, row: usize, zone: &TimeZone) -> fmt::Result {
    let Row {
        number,
        setup,
        summary,
    } = &index.rows[row];
    let group = index.setups[*setup];
    write!(
        out,
        "{number}\t{}\t{}\t{}\t{}\t{}\t{}\t",
        summary
            .date
            .map(|date| time_in(zone, date))
            .unwrap_or_default(),
        group.workload,
        group.threads,
        setup + 1,
        summary.horses.map(with_commas).unwrap_or_default(),
        if index.is_best(row) { "*" } else { "" },
    )?;
    let is_fixed = summary.method == Method::Fixed;
    match (is_fixed, summary.frame_interval_ms, summary.interval) {
        (true, Some([low, high]), _) => write!(out, "{low:.3} to {high:.3} ms")?,
        (false, _, Some([low, high])) => {
            write!(out, "{} to {}", with_commas(low), with_commas(high))?
        }
        _ => {}
    }
    writeln!(
        out,
        "\t{}{}\t{}",
        summary.outcome,
        if is_fixed { ", fixed count" } else { "" },
        printable(summary.label.as_deref().unwrap_or_default())
    )
}

/// The table library keeps several allocations for each cell, too many for a long history.
fn write_aligned(f: &mut fmt::Formatter<'_>, cells: &str) -> fmt::Result {
    let mut widths = [0; PADDED_COLUMNS];
    for line in cells.lines() {
        for (width, cell) in widths.iter_mut().zip(line.split(['\t'])) {
            *width = cell.len().max(*width);
        }
    }
    let spaces = " ".repeat(widths.into_iter().max().unwrap_or_default());
    let mut aligned = String::new();
    for line in cells.lines() {
        aligned.clear();
        for (column, cell) in line.split(['\t']).enumerate() {
            let padding = widths
                .get(column)
                .map_or("", |width| &spaces[..width - cell.len()]);
            aligned.extend(match RIGHT_ALIGNED.contains(&column) {
                true => ["  ", padding, cell],
                false => ["  ", cell, padding],
            });
        }
        writeln!(f, "{}", aligned.trim_end())?;
    }
    Ok(())
}
