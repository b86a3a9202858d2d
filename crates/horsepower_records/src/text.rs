//! Formats numbers, names and tables for the terminal.

use comfy_table::{CellAlignment, Table, presets};
use jiff::{Timestamp, tz::TimeZone};

/// `18450` as `18,450`.
pub(crate) fn with_commas(number: u32) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

/// `1 thread`, `2 threads`.
pub(crate) fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A user's text without the control characters that would move the cursor or break a line.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A date and time to the minute, in the user's time zone.
pub(crate) fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

/// Aligned columns under `header`. Those whose indices are in `numeric` align right.
pub(crate) fn table<const N: usize>(
    header: [&str; N],
    numeric: &[usize],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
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
}
