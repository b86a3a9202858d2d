//! Plots a long run's passes for the terminal.

use super::{Pass, RunResult};
use crate::text::{with_commas, wrapped};

/// With the axis before it, the plot ends within 80 columns.
const MAX_COLUMNS: usize = 60;
const MAX_COLUMNS_PER_PASS: usize = 10;
/// Half blocks give each row two levels.
const ROWS: usize = 8;
const LABEL_WIDTH: usize = 12;

/// A blank line and the plot, to follow the result's other lines. Empty if there are no passes.
pub(super) fn plot(result: &RunResult) -> String {
    let (Some([low, high]), Some(last)) = (result.passes_range(), result.passes.last()) else {
        return String::new();
    };
    let top_level = (2 * ROWS - 1) as f64;
    let level =
        |pass: &Pass| ((f64::from(pass.horses) - low) / (high - low) * top_level).round() as usize;
    let count = result.passes.len();
    let width = if count <= MAX_COLUMNS {
        count * (MAX_COLUMNS / count).min(MAX_COLUMNS_PER_PASS)
    } else {
        MAX_COLUMNS
    };
    // A column that holds several passes spans them all, so that no dip is averaged away.
    let columns = Vec::from_iter((0..width).map(|column| {
        let first = column * count / width;
        let end = ((column + 1) * count / width).max(first + 1);
        let levels = result.passes[first..end].iter().map(level);
        levels.clone().min().unwrap_or_default()..=levels.max().unwrap_or_default()
    }));

    let mut lines = vec![
        String::new(),
        String::new(),
        "  Horses in each pass".to_owned(),
    ];
    for row in (0..ROWS).rev() {
        let axis = match row {
            0 => format!("{} ┤", with_commas(low.round() as u32)),
            _ if row == ROWS - 1 => format!("{} ┤", with_commas(high as u32)),
            _ => "│".to_owned(),
        };
        let blocks = String::from_iter(columns.iter().map(|levels| {
            match [2 * row, 2 * row + 1].map(|level| levels.contains(&level)) {
                [true, true] => '█',
                [true, false] => '▄',
                [false, true] => '▀',
                [false, false] => ' ',
            }
        }));
        lines.push(format!("{axis:>0$}{1}", LABEL_WIDTH + 1, blocks.trim_end()));
    }
    lines.push(format!("{:LABEL_WIDTH$}└{}", "", "─".repeat(width)));
    lines.push(format!(
        "{:LABEL_WIDTH$}0{:>width$}",
        "",
        duration(last.seconds)
    ));
    let figures = result
        .passes_figures()
        .into_iter()
        .map(|(name, text)| format!("{name} {text}"));
    let noun = if count == 1 { "pass" } else { "passes" };
    let lead = format!("  {count} {noun}: ");
    lines.push(wrapped(&lead, &Vec::from_iter(figures).join(", ")));
    lines.join("\n")
}

fn duration(seconds: f64) -> String {
    if seconds < 120.0 {
        format!("{seconds:.0} s")
    } else {
        format!("{:.1} min", seconds / 60.0)
    }
}
