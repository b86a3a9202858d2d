//! Someone who double-clicks the program has no terminal, so the first error is kept for a dialog.

use std::fmt::Display;
use std::panic;
use std::sync::{LazyLock, OnceLock};

use horsepower_desktop::DesktopLaunch;

static LAUNCH: LazyLock<Option<DesktopLaunch>> = LazyLock::new(DesktopLaunch::detect);
static FIRST_ERROR: OnceLock<String> = OnceLock::new();

pub fn is_desktop_launch() -> bool {
    LAUNCH.is_some()
}

/// Gives a desktop launch a console if its answer is text, and none otherwise.
pub fn choose_console(answers_in_text: bool) {
    let Some(launch) = *LAUNCH else { return };
    if answers_in_text {
        launch.open_console();
    } else {
        launch.close_console();
    }
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        keep_error(format_args!("Horsepower {panic}"));
        print(panic);
    }));
}

pub fn keep_error(message: impl Display) {
    FIRST_ERROR.get_or_init(|| message.to_string());
}

/// Call it on the main thread, once any window has closed. It waits for a click.
pub fn show_kept_error() {
    if let (Some(launch), Some(message)) = (*LAUNCH, FIRST_ERROR.get()) {
        let mut letters = message.trim_start_matches("error: ").chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        launch.show_error("Horsepower", &String::from_iter(capital.chain(letters)));
    }
}
