//! What a benchmark is asked to measure.

use std::time::Duration;

use horsepower_budget::Effort;

#[derive(Clone, Copy)]
pub enum Plan {
    Fixed {
        horses: u32,
        frames: u32,
    },
    Search {
        target_fps: f64,
        effort: Effort,
    },
    /// One search after another, for this long.
    Passes {
        target_fps: f64,
        length: Duration,
    },
}

impl Plan {
    pub fn search(target_fps: f64, is_quick: bool) -> Self {
        let effort = if is_quick {
            Effort::Quick
        } else {
            Effort::Full
        };
        Self::Search { target_fps, effort }
    }
}
