//! Ctrl-C never kills the program by its signal.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::sandbox::{Sandbox, interrupt};

/// Returns when a program has opened the pipe for writing.
fn wait_for_writer(pipe: PathBuf) -> File {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(File::open(pipe).unwrap()));
    receiver
        .recv_timeout(Duration::from_secs(120))
        .expect("the program opens its outputs")
}

/// A command opens its outputs before it loads the model, so a pipe shows when start-up has begun.
/// `model` cannot finish first, because its mesh does not fit in a pipe that nobody reads.
#[test]
fn ctrl_c_during_start_up_ends_with_status_1_and_keeps_the_earlier_file() {
    for args in ["bench --frames-csv", "sweep --html", "model --obj"] {
        let sandbox = Sandbox::new();
        fs::write(sandbox.path("a.json"), "earlier").unwrap();
        let made = Command::new("mkfifo").arg(sandbox.path("pipe")).status();
        assert!(made.unwrap().success());
        let mut command = sandbox.command(&format!("{args} pipe --json a.json"));
        let child = command.stderr(Stdio::piped()).spawn().unwrap();

        let _pipe = wait_for_writer(sandbox.path("pipe"));
        interrupt(&child);

        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{args}: {message}");
        assert!(message.ends_with("error: interrupted\n"), "{message}");
        assert_eq!(
            fs::read_to_string(sandbox.path("a.json")).unwrap(),
            "earlier"
        );
    }
}
