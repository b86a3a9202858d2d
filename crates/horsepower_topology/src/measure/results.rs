//! The results of measuring, and their table.

use std::fmt;

use serde::Serialize;

use super::vector::OperationTimes;
use super::wake::WakeLatency;
use crate::cpu_set::CpuSet;

/// What [`measure`](crate::measure()) found. `Display` gives a table with a column for each class.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurements {
    /// One for each of [`Topology::classes`](crate::Topology::classes), in that order.
    pub classes: Vec<ClassMeasurements>,
    /// What the OS refused. Unless this is empty, a figure may come from another class's core.
    pub refusals: Vec<String>,
}

/// The speed of one class of core.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassMeasurements {
    /// The class's name.
    pub name: String,
    /// Where the timed thread ran: one CPU, or the whole class if the OS cannot pin.
    pub cpus: CpuSet,
    /// The time for one operation on a 128-bit vector.
    pub operation_ns: OperationTimes,
    /// The time from waking a parked thread on another core until it runs on this one.
    pub wake_us: WakeLatency,
}

const LABEL_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 18;

/// A label, and its figure in a class's measurements.
type Row = (&'static str, fn(&ClassMeasurements) -> f64);

const OPERATIONS: &[Row] = &[
    ("dot", |class| class.operation_ns.dot),
    ("transform", |class| class.operation_ns.transform),
    ("add", |class| class.operation_ns.add),
    ("cross", |class| class.operation_ns.cross),
    ("sine", |class| class.operation_ns.sine),
    ("FMA", |class| class.operation_ns.fma),
    ("inverse square root", |class| {
        class.operation_ns.inverse_sqrt
    }),
];

const WAKE_UPS: &[Row] = &[
    ("median", |class| class.wake_us.median),
    ("99th percentile", |class| class.wake_us.p99),
];

impl fmt::Display for Measurements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.classes.iter().map(|class| class.name.clone());
        let mut lines = vec![line("128-bit operation, ns", names)];
        lines.extend(OPERATIONS.iter().map(|row| self.figures(row, 2)));
        lines.push("Wake-up latency, µs".to_owned());
        lines.extend(WAKE_UPS.iter().map(|row| self.figures(row, 1)));
        let refusals = self.refusals.iter();
        lines.extend(
            refusals.map(|refusal| format!("These may be another core's figures: {refusal}")),
        );
        f.write_str(&lines.join("\n"))
    }
}

impl Measurements {
    /// Each class after the first also shows its time as a multiple of the first's.
    fn figures(&self, (label, figure): &Row, decimals: usize) -> String {
        let cells = self.classes.iter().enumerate().map(|(index, class)| {
            let time = figure(class);
            match index {
                0 => format!("{time:.decimals$}"),
                _ => format!(
                    "{time:.decimals$} ({:.2}x)",
                    time / figure(&self.classes[0])
                ),
            }
        });
        line(&format!("  {label}"), cells)
    }
}

fn line(label: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells.map(|cell| format!("{cell:>COLUMN_WIDTH$}")).collect();
    format!("{label:LABEL_WIDTH$}{cells}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CpuId;

    #[test]
    fn slower_classes_are_compared_with_the_fastest() {
        let class = |name: &str, scale: f64| ClassMeasurements {
            name: name.to_owned(),
            cpus: CpuId(0).into(),
            operation_ns: OperationTimes {
                dot: scale,
                transform: 2.0 * scale,
                add: 3.0 * scale,
                cross: 4.0 * scale,
                sine: 5.0 * scale,
                fma: 6.0 * scale,
                inverse_sqrt: 7.0 * scale,
            },
            wake_us: WakeLatency {
                median: 20.0,
                p99: 80.0 * scale,
            },
        };
        let measurements = Measurements {
            classes: vec![class("performance", 1.0), class("efficiency", 1.5)],
            refusals: Vec::new(),
        };
        let expected = "\
128-bit operation, ns          performance        efficiency
  dot                                 1.00      1.50 (1.50x)
  transform                           2.00      3.00 (1.50x)
  add                                 3.00      4.50 (1.50x)
  cross                               4.00      6.00 (1.50x)
  sine                                5.00      7.50 (1.50x)
  FMA                                 6.00      9.00 (1.50x)
  inverse square root                 7.00     10.50 (1.50x)
Wake-up latency, µs
  median                              20.0      20.0 (1.00x)
  99th percentile                     80.0     120.0 (1.50x)";
        assert_eq!(measurements.to_string(), expected);
    }
}
