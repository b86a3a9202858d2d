//! Ctrl-C never kills the program by its signal.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use crate::sandbox::{Sandbox, interrupt};

fn assert_interrupted(child: Child) {
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.ends_with("error: interrupted\n"), "{message}");
}

/// The model is a pipe, so the signal arrives while the program is still reading it.
#[test]
fn ctrl_c_during_start_up_ends_with_status_1_and_keeps_the_earlier_file() {
    for args in ["bench --model pipe", "sweep --model pipe", "model pipe"] {
        let sandbox = Sandbox::new();
        fs::write(sandbox.path("a.json"), "earlier").unwrap();
        let made = Command::new("mkfifo").arg(sandbox.path("pipe")).status();
        assert!(made.unwrap().success());
        let mut command = sandbox.command(&format!("{args} --json a.json"));
        let child = command.stderr(Stdio::piped()).spawn().unwrap();

        let mut pipe = File::create(sandbox.path("pipe")).unwrap();
        interrupt(&child);
        if !args.starts_with("model") {
            std::io::copy(
                &mut &include_bytes!("../../assets/horse.glb")[..],
                &mut pipe,
            )
            .unwrap();
            drop(pipe);
        }
        assert_interrupted(child);
        assert_eq!(
            fs::read_to_string(sandbox.path("a.json")).unwrap(),
            "earlier"
        );
    }
}
