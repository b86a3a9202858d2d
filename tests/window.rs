//! The real window, with real pointer and key input. Run them one at a time, under `xvfb-run`.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{Desk, interrupt, json_of};
use horsepower_overlay::THREAD_SLIDER;
use serde_json::{Value, json};

/// The demo in a window. It is killed if the test fails.
struct Demo {
    child: Option<Child>,
    window: String,
}

fn xdotool(args: &str) -> String {
    let output = Command::new("xdotool")
        .args(args.split(' '))
        .output()
        .expect("xdotool is installed");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Repeats `attempt` until it gives something. A slow machine only takes longer.
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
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
    fn open(desk: &Desk, args: &str) -> Self {
        let child = desk
            .command(args)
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

    fn drag_thread_slider_to_its_end(&self) {
        let y = THREAD_SLIDER.center().y;
        let to = |x: f32| format!("mousemove --window {} {x:.0} {y:.0} sleep 0.3", self.window);
        xdotool(&format!(
            "{} mousedown 1 sleep 0.3 {} mouseup 1 sleep 0.7",
            to(THREAD_SLIDER.left() + 6.0),
            to(THREAD_SLIDER.right() + 30.0)
        ));
    }

    fn press(&self, key: &str) {
        xdotool(&format!(
            "windowfocus --sync {} sleep 0.3 key {key} sleep 0.7",
            self.window
        ));
    }

    fn close(mut self) -> Value {
        let child = self.child.take().unwrap();
        interrupt(&child);
        json_of(child.wait_with_output().unwrap())
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_slider_resizes_the_pool_and_is_remembered_until_a_flag_says_otherwise() {
    let desk = Desk::new();
    let most = (2 * desk.json("topology")["logical_cpus"].as_u64().unwrap()).max(4);
    let demo = Demo::open(&desk, "--threads 1 --horses 60");
    eventually("the setting to be saved", || {
        demo.drag_thread_slider_to_its_end();
        let saved = fs::read_to_string(desk.path("home/settings.json")).ok()?;
        saved
            .contains(&format!("\"threads\": {most}"))
            .then_some(())
    });
    let result = demo.close();
    assert_eq!(
        (&result["threads"], &result["horses"]),
        (&json!(most), &json!(60))
    );

    let again = desk.json("--seconds 1");
    assert_eq!(
        (&again["threads"], &again["method"]),
        (&json!(most), &json!("controller")),
        "the flag's count is not remembered"
    );
    assert_eq!(desk.json("--seconds 1 --threads 3")["threads"], 3);
    assert_ne!(desk.json("bench --horses 10 --frames 1")["threads"], most);
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_window_survives_being_resized() {
    let desk = Desk::new();
    let demo = Demo::open(&desk, "--horses 60");
    for size in ["1 1", "90 60", "700 500"] {
        xdotool(&format!(
            "windowsize --sync {} {size} sleep 1.5",
            demo.window
        ));
    }
    assert_eq!(demo.close()["render_size"], json!([700, 500]));
}

#[test]
#[ignore = "needs an X display and an adapter"]
fn every_preset_draws_the_herd_with_no_error() {
    let desk = Desk::new();
    for flags in [
        "--quality low",
        "--quality medium --skinning gpu",
        "--quality high --offscreen",
    ] {
        let mut command = desk.command(&format!(
            "bench --scene --horses 200 --frames 2 --size 320x180 {flags}"
        ));
        let output = command
            .args(["--screenshot", "scene.png", "--json", "-"])
            .output()
            .unwrap();
        assert!(
            !String::from_utf8_lossy(&output.stderr).contains("ERROR"),
            "{output:?}"
        );
        let result = json_of(output);
        assert_eq!(result["workload"], "scene-1");
        assert_eq!(
            (&result["horses_drawn"], &result["render_size"]),
            (&json!(200.0), &json!([320, 180]))
        );
        assert_eq!(
            image::image_dimensions(desk.path("scene.png")).unwrap(),
            (320, 180)
        );
    }
}

#[test]
#[ignore = "needs an X display and an adapter"]
fn the_game_draws_its_horses_with_no_ambient_herd() {
    let result = Desk::new().json("play --autopilot --horses 0 --seconds 3");
    assert!(result["horses_drawn"].as_f64() > Some(1.0), "{result}");
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_games_keys_change_the_level_and_lead_back_to_the_demo() {
    let desk = Desk::new();
    let demo = Demo::open(&desk, "play --threads 1 --horses 60");
    // The overlay is hidden during a round, so its slider answers only after one.
    eventually("the overlay to return", || {
        for key in ["w", "n", "r", "p", "Escape"] {
            demo.press(key);
        }
        demo.drag_thread_slider_to_its_end();
        desk.path("home/settings.json").exists().then_some(())
    });
    assert!(demo.close()["threads"].as_u64() > Some(1));
}
