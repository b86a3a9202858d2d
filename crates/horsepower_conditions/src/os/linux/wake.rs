//! Keeping the machine awake through systemd's and GNOME's own commands.

use std::process::{Child, Command, Stdio};

use crate::os::WAKE_REASON;

pub(crate) struct WakeRequest {
    _inhibitors: Vec<Inhibitor>,
}

impl WakeRequest {
    pub fn new(keeps_display_on: bool) -> Option<Self> {
        let what = if keeps_display_on {
            "sleep:idle"
        } else {
            "sleep"
        };
        let systemd = ["--what", what, "--who", "Horsepower", "--why", WAKE_REASON];
        let mut inhibitors = Vec::from_iter(Inhibitor::start("systemd-inhibit", &systemd));
        if keeps_display_on {
            // GNOME blanks the display whatever systemd says.
            let gnome = [
                "--inhibit",
                "idle",
                "--app-id",
                "Horsepower",
                "--reason",
                WAKE_REASON,
            ];
            inhibitors.extend(Inhibitor::start("gnome-session-inhibit", &gnome));
        }
        (!inhibitors.is_empty()).then_some(Self {
            _inhibitors: inhibitors,
        })
    }
}

/// A program that holds a lock while it runs a command. The command is `cat`, reading a pipe from
/// this process, so both end when this process does, even if it is killed.
struct Inhibitor(Child);

impl Inhibitor {
    fn start(program: &str, options: &[&str]) -> Option<Self> {
        let child = Command::new(program)
            .args(options)
            .arg("cat")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        child.ok().map(Self)
    }
}

impl Drop for Inhibitor {
    fn drop(&mut self) {
        // Closing the pipe would do, but the program may be stuck waiting for its service.
        if self.0.kill().is_ok() {
            self.0.wait().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    #[test]
    fn an_inhibitor_ends_when_its_pipe_closes() {
        let mut inhibitor = Inhibitor::start("env", &[]).unwrap();
        drop(inhibitor.0.stdin.take());
        assert!(inhibitor.0.wait().unwrap().success());
    }

    #[test]
    fn dropping_a_stuck_inhibitor_leaves_no_process() {
        let inhibitor = Inhibitor::start("sh", &["-c", "exec sleep 3600"]).unwrap();
        let process = PathBuf::from(format!("/proc/{}", inhibitor.0.id()));
        assert!(process.exists());
        drop(inhibitor);
        assert!(!process.exists());
    }

    #[test]
    fn a_missing_program_is_no_error() {
        assert!(Inhibitor::start("/no/such/program", &[]).is_none());
    }
}
