//! The built-in panels.

mod cpu_map;
mod handoff;
mod history;
mod memory;
mod scopes;
mod threads;
mod timeline;
mod tuning;

pub(crate) use self::tuning::FULL_DETAIL_HINT;
use crate::Overlay;

/// The order gives each its digit key.
pub(crate) fn add_built_in<Host>(overlay: &mut Overlay<Host>) {
    overlay
        .add_panel(tuning::Controls)
        .add_panel(threads::Threads)
        .add_panel(timeline::Timeline::default())
        .add_panel(scopes::Scopes::default())
        .add_panel(history::History::default())
        .add_panel(cpu_map::CpuMap::default())
        .add_panel(memory::Memory)
        .add_panel(handoff::Handoff);
}
