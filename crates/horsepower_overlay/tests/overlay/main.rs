//! The overlay as a user meets it, through `egui_kittest`.

mod dock;
mod harness;
mod history;
mod panels;
mod profiled;
mod quick_clicks;
mod summary;
mod thread_bars;
mod tuning;

#[global_allocator]
static ALLOCATOR: horsepower_profile::CountingAllocator = horsepower_profile::CountingAllocator;
