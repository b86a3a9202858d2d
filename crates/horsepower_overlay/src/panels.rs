//! The built-in panels.

mod cpu_map;
mod handoff;
mod history;
mod memory;
mod scopes;
mod threads;
mod timeline;
mod tuning;

use crate::Panel;

/// The order gives each its digit key.
pub(crate) fn built_in<Host>() -> Vec<Box<dyn Panel<Host>>> {
    vec![
        Box::new(tuning::TuningPanel),
        Box::new(threads::Threads),
        Box::new(timeline::Timeline::default()),
        Box::new(scopes::Scopes::default()),
        Box::new(history::History::default()),
        Box::new(cpu_map::CpuMap::default()),
        Box::new(memory::Memory),
        Box::new(handoff::Handoff),
    ]
}
