//! Messages to the user's terminal, and Ctrl-C from it.

mod ctrl_c;
mod messages;

pub use self::ctrl_c::{catch_ctrl_c, exit_on_ctrl_c, is_interrupted};
pub use self::messages::{describe, say};
