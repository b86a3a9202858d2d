//! Bevy reports a failure to start by a panic. This turns one into its message.

use std::panic::{self, AssertUnwindSafe};

pub fn catch_message<T>(start: impl FnOnce() -> T) -> Result<T, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(start));
    panic::set_hook(hook);
    started.map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied());
        let message = message.unwrap_or("no cause was given");
        let cause = message.trim_start_matches("called `Result::unwrap()` on an `Err` value: ");
        cause.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}
