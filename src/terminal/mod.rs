//! Messages to the user's terminal, or to a dialog if there is none, and Ctrl-C.

mod ctrl_c;
mod desktop;
mod messages;

pub use self::ctrl_c::{catch_ctrl_c, exit_on_ctrl_c, is_interrupted};
pub use self::desktop::{choose_console, is_desktop_launch, keep_error, show_kept_error};
pub use self::messages::{describe, say};
