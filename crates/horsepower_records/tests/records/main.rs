//! The crate through its public API, on real files in temporary folders.

mod compare;
mod compat;
mod format_1;
mod ghosts;
mod history;
mod import;
mod listing;
mod output;
mod ranking;
mod report;
mod results;
mod same_file;
mod samples;
mod settings;
mod sweep;
