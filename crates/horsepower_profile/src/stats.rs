//! Calls, mean and worst time for each scope name.

use std::time::Duration;

use crate::{Category, Frame};

/// The totals of all spans with one name and category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScopeStats {
    /// The scope's name.
    pub name: &'static str,
    /// Whether the spans are jobs or plain scopes.
    pub category: Category,
    /// How many spans there were.
    pub calls: u64,
    /// Their time, summed over all threads, with that of nested scopes.
    pub total: Duration,
    /// The longest of them.
    pub worst: Duration,
}

impl ScopeStats {
    /// The mean time of a call.
    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.calls.max(1) as f64)
    }
}

/// Sums up the frames that it is given, by scope.
///
/// ```
/// # use horsepower_profile::{Recorder, ScopeTable};
/// # let recorder = Recorder::new();
/// let mut table = ScopeTable::default();
/// recorder.recent().frames().for_each(|frame| table.add(frame));
/// for scope in table.scopes() {
///     println!("{}: {} calls of {:?}", scope.name, scope.calls, scope.mean());
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScopeTable {
    scopes: Vec<ScopeStats>,
    frames: u64,
}

impl ScopeTable {
    /// Counts a frame's spans.
    pub fn add(&mut self, frame: Frame<'_>) {
        self.frames += 1;
        let mut row = 0;
        frame.spans().for_each(|span| {
            let matches =
                |stats: &ScopeStats| stats.category == span.category && stats.name == span.name;
            // Jobs come in long runs of one name, so the last row is usually the right one.
            if !self.scopes.get(row).is_some_and(matches) {
                row = self.scopes.iter().position(matches).unwrap_or_else(|| {
                    self.scopes.push(ScopeStats {
                        name: span.name,
                        category: span.category,
                        calls: 0,
                        total: Duration::ZERO,
                        worst: Duration::ZERO,
                    });
                    self.scopes.len() - 1
                });
            }
            let stats = &mut self.scopes[row];
            stats.calls += 1;
            stats.total += span.duration();
            stats.worst = stats.worst.max(span.duration());
        });
    }

    /// One row for each scope, in the order first seen.
    pub fn scopes(&self) -> &[ScopeStats] {
        &self.scopes
    }

    /// How many frames were added.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Empties the table and keeps its memory.
    pub fn clear(&mut self) {
        self.scopes.clear();
        self.frames = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Trace;
    use crate::trace::tests::{LARGE_LIMITS, push_frame};

    #[test]
    fn sums_each_name_over_threads_and_frames() {
        let mut trace = Trace::copying(LARGE_LIMITS);
        push_frame(
            &mut trace,
            0,
            &[&[("a", 100), ("b", 7), ("a", 600)], &[("a", 200)]],
        );
        push_frame(&mut trace, 1, &[&[("b", 9)]]);
        let mut table = ScopeTable::default();
        trace.frames().for_each(|frame| table.add(frame));

        let rows: Vec<_> = (table.scopes().iter())
            .map(|row| {
                (
                    row.name,
                    row.calls,
                    row.mean().as_nanos(),
                    row.worst.as_nanos(),
                )
            })
            .collect();
        assert_eq!(rows, [("a", 3, 300, 600), ("b", 2, 8, 9)]);
        assert_eq!(table.frames(), 2);
    }
}
