//! The overlay as a user meets it, through `egui_kittest`.

mod harness;
mod history;
mod panels;
mod profiled;
mod quick_clicks;
mod summary;
mod tuning;
mod windows;

#[global_allocator]
static ALLOCATOR: horsepower_profile::CountingAllocator = horsepower_profile::CountingAllocator;
