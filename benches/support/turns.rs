//! Compares two commands fairly on a machine whose speed wanders.

use horsepower_records::RunResult;

use crate::support::{horsepower, result_of};

pub fn run(args: &str) -> RunResult {
    result_of(&mut horsepower(args))
}

/// The median, over some turns, of each figure. Rivals run within one turn, so that a slow spell of
/// the machine falls on both.
pub fn medians<const N: usize>(turns: usize, turn: impl FnMut() -> [f64; N]) -> [f64; N] {
    let turns: Vec<_> = std::iter::repeat_with(turn).take(turns).collect();
    std::array::from_fn(|figure| median(turns.iter().map(|turn| turn[figure]).collect()))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
