//! The first Ctrl-C asks a run to end. A second exits at once, with status 1.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::messages::say;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static EXITS_AT_ONCE: AtomicBool = AtomicBool::new(false);

/// Call it before anything slow, or an early Ctrl-C would kill the process by its signal.
pub fn catch_ctrl_c() {
    // Without a handler Ctrl-C still ends the program, and no file is left half written.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, SeqCst) || EXITS_AT_ONCE.load(SeqCst) {
            exit();
        }
    });
}

/// For a command that has no frames between which to ask [`is_interrupted`].
pub fn exit_on_ctrl_c() {
    EXITS_AT_ONCE.store(true, SeqCst);
    if is_interrupted() {
        exit();
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(SeqCst)
}

fn exit() -> ! {
    say("error: interrupted");
    std::process::exit(1)
}
