//! Drives the real window with xdotool.

use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use horsepower_overlay::THREAD_SLIDER;
use serde_json::Value;

use crate::sandbox::{Sandbox, interrupt, json_of};

/// The demo in a window. It is killed if the test fails.
pub struct Demo {
    child: Option<Child>,
    pub window: String,
}

pub fn xdotool(args: &str) -> String {
    let output = Command::new("xdotool")
        .args(args.split(' '))
        .output()
        .expect("xdotool is installed");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Repeats `attempt` until it gives something. A slow machine only takes longer.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "gave up waiting for {what}"
        );
        sleep(Duration::from_millis(300));
    }
}

impl Demo {
    pub fn open(sandbox: &Sandbox, args: &str) -> Self {
        Self::start(&mut sandbox.command(args))
    }

    pub fn start(command: &mut Command) -> Self {
        let child = command
            .args(["--json", "-"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let search = format!("search --onlyvisible --pid {}", child.id());
        let mut demo = Self {
            child: Some(child),
            window: String::new(),
        };
        demo.window = eventually("the window", || {
            Some(xdotool(&search)).filter(|found| !found.is_empty())
        });
        demo
    }

    pub fn drag_thread_slider_to_its_end(&self) {
        let y = THREAD_SLIDER.center().y;
        let to = |x: f32| format!("mousemove --window {} {x:.0} {y:.0} sleep 0.3", self.window);
        xdotool(&format!(
            "{} mousedown 1 sleep 0.3 {} mouseup 1 sleep 0.7",
            to(THREAD_SLIDER.left() + 6.0),
            to(THREAD_SLIDER.right() + 30.0)
        ));
    }

    /// A press and a release with no time between them, on a display of this scale.
    pub fn click_end_of_thread_slider(&self, scale: f32) {
        let (x, y) = (
            (THREAD_SLIDER.right() - 1.0) * scale,
            THREAD_SLIDER.center().y * scale,
        );
        let window = &self.window;
        xdotool(&format!(
            "mousemove --window {window} {x:.0} {y:.0} sleep 0.7 click 1 sleep 0.7"
        ));
    }

    pub fn wait(mut self) -> Output {
        self.child.take().unwrap().wait_with_output().unwrap()
    }

    pub fn press(&self, key: &str) {
        xdotool(&format!(
            "windowfocus --sync {} sleep 0.3 key {key} sleep 0.7",
            self.window
        ));
    }

    pub fn close(self) -> Value {
        interrupt(self.child.as_ref().unwrap());
        json_of(self.wait())
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
