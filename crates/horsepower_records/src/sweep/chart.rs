//! Prints a sweep as a bar chart for the terminal.

use std::fmt;

use super::{Point, Sweep};
use crate::text::{plural, printable, table, wrapped};

/// With the columns before it, the longest bar ends within 80 columns.
const BAR_COLUMNS: f64 = 26.0;

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.results.first() else {
            return f.write_str("No thread count was scored.");
        };
        let setup = &first.setup;
        writeln!(
            f,
            "Horses at {} fps by thread count, {} kernel",
            setup.target_fps,
            printable(&setup.kernel)
        )?;
        for (name, text) in first.setup_lines() {
            writeln!(f, "  {name:<12}{}", printable(&text))?;
        }

        let points = self.points();
        let max = points
            .iter()
            .filter_map(|point| point.horses)
            .max()
            .unwrap_or(0);
        let rows = points.iter().map(|point| {
            let share = f64::from(point.horses.unwrap_or(0)) / f64::from(max.max(1));
            let [threads, horses, speedup, efficiency, outcome] = point.cells();
            [threads, horses, speedup, efficiency, outcome, bar(share)]
        });
        let [threads, horses, speedup, efficiency, outcome] = Point::HEADER;
        let table = table(
            [threads, horses, speedup, efficiency, outcome, ""],
            &[0, 1, 2, 3],
            rows,
        );

        let mut lines = table.lines();
        write!(f, "\n{}", lines.next().unwrap_or_default())?;
        let mut marks = self.marks().into_iter().peekable();
        for (point, line) in points.iter().zip(lines) {
            while let Some(mark) = marks.next_if(|mark| mark.threads <= point.threads) {
                write!(f, "\n  -- from {} threads: {} --", mark.threads, mark.name)?;
            }
            write!(f, "\n{line}")?;
        }
        for note in self.notes() {
            write!(f, "\n\n{}", wrapped("", &note))?;
        }
        match self.baseline() {
            Some((threads, _)) if threads > 1 => {
                write!(f, "\n\nSpeed-up is against {}.", plural(threads, "thread"))
            }
            _ => Ok(()),
        }
    }
}

/// Whole and half blocks only: the Windows console's fonts lack the eighths.
fn bar(share: f64) -> String {
    let halves = (share * BAR_COLUMNS * 2.0).ceil() as usize;
    "█".repeat(halves / 2) + &"▌".repeat(halves % 2)
}
