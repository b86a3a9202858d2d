//! Shows on standard error how far a benchmark has come.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use horsepower_records::Pass;
use horsepower_settings::format::plural;
use indicatif::{ProgressBar, ProgressStyle};

use super::progress::{Progress, Step};
use crate::terminal::{is_interrupted, say};

const STEPS: u64 = 200;

/// The bar's clock moves this often, even during a frame that takes seconds.
const TICK: Duration = Duration::from_secs(1);

/// A log or a pipe cannot show a bar, so it gets a line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// Each run gets a new bar. Ctrl-C cancels it.
#[derive(Clone, Default)]
pub struct TerminalProgress(Arc<Mutex<Option<Bar>>>);

impl TerminalProgress {
    fn bar(&self) -> MutexGuard<'_, Option<Bar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for TerminalProgress {
    fn show(&self, step: Step) {
        self.bar().get_or_insert_with(Bar::new).show(step);
    }

    fn show_pass(&self, number: usize, pass: &Pass) {
        if let Some(Bar { bar, .. }) = &*self.bar() {
            let horses = plural(pass.horses as usize, "horse");
            bar.suspend(|| say(format_args!("pass {number}: {horses}")));
        }
    }

    fn clear(&self) {
        if let Some(Bar { bar, .. }) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn is_cancelled(&self) -> bool {
        is_interrupted()
    }
}

struct Bar {
    bar: ProgressBar,
    shown: Step,
    last_line: Instant,
}

impl Bar {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {elapsed:>4}  {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style)
            .with_message("preparing");
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self {
            bar,
            shown: Step::default(),
            last_line: Instant::now(),
        }
    }

    fn show(&mut self, step: Step) {
        self.bar.set_position((step.share * STEPS as f64) as u64);
        if let Some(horses) = step.horses.filter(|_| step.horses != self.shown.horses) {
            let note = if step.is_extended {
                ", extra rounds"
            } else {
                ""
            };
            self.bar
                .set_message(plural(horses as usize, "horse") + note);
        }
        self.shown = step;
        if self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let percent = step.share * 100.0;
            say(format_args!("{percent:3.0}%  {}", self.bar.message()));
        }
    }
}
