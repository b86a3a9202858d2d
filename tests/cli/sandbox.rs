//! Runs the binary as a user would: from an empty folder, with a home of its own.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const LOCK_FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/sandbox.lock");

pub struct Sandbox {
    folder: TempDir,
    _lock: File,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::locked(File::lock_shared)
    }

    /// Waits until there is no other sandbox, and keeps others waiting. A search needs this: it can
    /// end with no score if another test changes the load.
    pub fn exclusive() -> Self {
        Self::locked(File::lock)
    }

    fn locked(lock: fn(&File) -> io::Result<()>) -> Self {
        let mut options = File::options();
        let file = options
            .read(true)
            .append(true)
            .create(true)
            .open(LOCK_FILE)
            .unwrap();
        lock(&file).unwrap();
        Self {
            folder: TempDir::new().unwrap(),
            _lock: file,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_horsepower"));
        command
            .args(args.split_whitespace())
            .current_dir(self.folder.path())
            .env("HORSEPOWER_HOME", self.path("home"));
        command
    }

    /// The exit status and standard error of a command that prints nothing else.
    pub fn refusal(&self, args: &str) -> (i32, String) {
        let output = self.command(args).output().unwrap();
        assert!(output.stdout.is_empty(), "{args}");
        let message = String::from_utf8(output.stderr).unwrap();
        (output.status.code().unwrap(), message)
    }

    /// What a successful command prints with `--json -`.
    pub fn json(&self, args: &str) -> Value {
        json_of(self.command(args).args(["--json", "-"]).output().unwrap())
    }
}

pub fn json_of(output: Output) -> Value {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Sends Ctrl-C.
#[cfg(target_os = "linux")]
pub fn interrupt(child: &std::process::Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}
