//! The controller and the score search, against simulated machines.

mod caps;
mod control_loop;
mod convergence;
mod disturbed;
mod goals;
mod limits;
mod machine;
mod score;

/// Each scenario runs once for each of these.
const SEEDS: std::ops::Range<u64> = 0..8;

/// Asserts that a value is in a range, and shows the value and the case if not.
macro_rules! assert_in {
    ($value:expr, $range:expr, $case:expr) => {{
        let (value, range) = ($value, $range);
        assert!(
            range.contains(&value),
            "{} is {value:?}, not in {range:?}, for {:?}",
            stringify!($value),
            $case
        );
    }};
}
use assert_in;
