//! Formats numbers, names and tables for the terminal.

use comfy_table::{CellAlignment, Table, presets};
use jiff::{Timestamp, tz::TimeZone};

const TERMINAL_COLUMNS: usize = 80;

/// `18450` as `18,450`.
pub fn with_commas(number: u32) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

/// `1 thread`, `2 threads`.
pub fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1 horse`, `18,450 horses`.
pub(crate) fn horse_count(number: u32) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} horse{ending}", with_commas(number))
}

/// A user's text without the control characters that would move the cursor or break a line.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A date and time to the minute, in the user's time zone.
pub(crate) fn local_time(time: Timestamp) -> String {
    time_in(&TimeZone::system(), time)
}

/// A date and time to the minute.
pub(crate) fn time_in(zone: &TimeZone, time: Timestamp) -> String {
    let local = zone.to_datetime(time);
    format!("{} {:02}:{:02}", local.date(), local.hour(), local.minute())
}

/// `0.974` as `97%`.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// Text in lines that fit a terminal. The first starts with `lead`, and the rest line up with it.
pub(crate) fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(TERMINAL_COLUMNS)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(lead)
        .subsequent_indent(&indent);
    textwrap::fill(&printable(text), options)
}

/// Aligned columns under `header`. Those whose indices are in `numeric` align right.
pub(crate) fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    numeric: &[usize],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(Vec::from_iter(header));
    for row in rows {
        table.add_row(Vec::from_iter(row.into_iter().map(|cell| printable(&cell))));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if numeric.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let numbers = [0, 999, 1000, 18_050, 4_000_007].map(with_commas);
        assert_eq!(numbers, ["0", "999", "1,000", "18,050", "4,000,007"]);
    }

    #[test]
    fn only_one_horse_is_singular() {
        let counts = [0, 1, 1001].map(horse_count);
        assert_eq!(counts, ["0 horses", "1 horse", "1,001 horses"]);
    }
}
