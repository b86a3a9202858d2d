//! Shows on standard error how far a benchmark has come.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal::say;

const STEPS: u64 = 200;

/// The bar's clock moves this often, even during a frame that takes seconds.
const TICK: Duration = Duration::from_secs(1);

/// A log or a pipe cannot show a bar, so it gets a line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: ProgressBar,
    count: Option<u32>,
    last_line: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {elapsed:>4}  {msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style)
            .with_message("preparing");
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self {
            bar,
            count: None,
            last_line: Instant::now(),
        }
    }

    /// `count` is `None` until measuring starts.
    pub fn show(&mut self, share: f64, count: Option<u32>) {
        self.bar.set_position((share * STEPS as f64) as u64);
        if let Some(count) = count.filter(|_| count != self.count) {
            self.count = Some(count);
            self.bar.set_message(format!("{count} horses"));
        }
        if self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            say(format_args!(
                "{:3.0}%  {}",
                share * 100.0,
                self.bar.message()
            ));
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
