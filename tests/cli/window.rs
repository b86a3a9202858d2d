//! The real window, with real pointer and key input. Run them one at a time, under `xvfb-run`.

use std::fs;

use serde_json::{Value, json};

use crate::released::sandbox_with;
use crate::sandbox::{Sandbox, json_of};
use crate::x11::{Demo, eventually, xdotool};

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_slider_resizes_the_pool_and_is_remembered_until_a_flag_says_otherwise() {
    let sandbox = Sandbox::new();
    let most = (2 * sandbox.json("topology")["logical_cpus"].as_u64().unwrap()).max(4);
    let demo = Demo::open(&sandbox, "--threads 1 --horses 60");
    eventually("the setting to be saved", || {
        demo.drag_thread_slider_to_its_end();
        let saved = fs::read_to_string(sandbox.path("home/settings.json")).ok()?;
        saved
            .contains(&format!("\"threads\": {most}"))
            .then_some(())
    });
    let result = demo.close();
    assert_eq!(
        (&result["threads"], &result["horses"]),
        (&json!(most), &json!(60))
    );

    // A busy machine may hold no count at all, and then the status is 1.
    let reopen = |flags: &str| -> Value {
        let mut command = sandbox.command(&format!("--seconds 1 --json - {flags}"));
        let output = command.output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let again = reopen("");
    assert_eq!(
        (&again["threads"], &again["method"]),
        (&json!(most), &json!("controller")),
        "the flag's count is not remembered"
    );
    assert_eq!(reopen("--threads 3")["threads"], 3);
    assert_ne!(
        sandbox.json("bench --horses 10 --frames 1")["threads"],
        most
    );
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_window_survives_being_resized() {
    let sandbox = Sandbox::new();
    let demo = Demo::open(&sandbox, "--horses 60");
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
fn every_preset_draws_the_herd_with_no_error_even_at_the_least_limits() {
    let sandbox = Sandbox::new();
    let presets = [
        "--quality low",
        "--quality medium --skinning gpu",
        "--quality high --offscreen",
    ];
    let limits = ["functionality", "webgpu"];
    for (flags, limits) in presets
        .into_iter()
        .flat_map(|flags| limits.map(|limits| (flags, limits)))
    {
        let mut command = sandbox.command(&format!(
            "bench --scene --horses 200 --frames 2 --size 320x180 {flags}"
        ));
        let output = command
            .env("WGPU_SETTINGS_PRIO", limits)
            .args(["--screenshot", "scene.png", "--json", "-"])
            .output()
            .unwrap();
        assert!(
            !String::from_utf8_lossy(&output.stderr).contains("ERROR"),
            "{output:?}"
        );
        let result = json_of(output);
        assert_eq!(result["workload"], "scene-2");
        assert_eq!(
            (&result["horses_drawn"], &result["render_size"]),
            (&json!(200.0), &json!([320, 180]))
        );
        assert_eq!(
            image::image_dimensions(sandbox.path("scene.png")).unwrap(),
            (320, 180)
        );
    }
}

#[test]
#[ignore = "needs an X display and an adapter"]
fn the_game_draws_its_horses_with_no_ambient_herd() {
    let result = Sandbox::new().json("play --autopilot --horses 0 --seconds 3");
    assert!(result["horses_drawn"].as_f64() > Some(1.0), "{result}");
    assert_eq!(result["workload"], "game-1");
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_games_keys_lead_through_its_screens_and_back_to_the_demo() {
    let sandbox = Sandbox::new();
    let demo = Demo::open(&sandbox, "play --threads 1 --horses 60");
    // The overlay is hidden during the game, so its slider answers only after it.
    eventually("the overlay to return", || {
        // A level, the keys, the next level, and then the last line of the pause menu.
        for key in "Return Return F1 F1 n Escape Up Return".split(' ') {
            demo.press(key);
        }
        demo.drag_thread_slider_to_its_end();
        sandbox.path("home/settings.json").exists().then_some(())
    });
    assert!(demo.close()["threads"].as_u64() > Some(1));
}

fn saved_settings(sandbox: &Sandbox) -> Option<Value> {
    let mut file: Value =
        serde_json::from_slice(&fs::read(sandbox.path("home/settings.json")).ok()?).ok()?;
    Some(file["settings"].take())
}

#[test]
#[ignore = "needs an X display and an adapter"]
fn a_size_is_in_physical_pixels_on_any_display() {
    let sandbox = Sandbox::new();
    for (scale, args, size) in [
        ("2", "bench --scene --horses 10 --frames 1", [1280, 720]),
        ("20", "bench --scene --horses 10 --frames 1", [1280, 720]),
        ("1.5", "--size 401x301 --seconds 1", [401, 301]),
        // With no flag, the demo's window is the same size to the eye if the adapter can draw that.
        ("1.5", "--seconds 1", [1440, 810]),
        ("20", "--seconds 1", [960, 540]),
    ] {
        let mut command = sandbox.command(&format!("{args} --json -"));
        // On a slow adapter, the larger windows may end `unreachable`, with status 1.
        let output = command
            .env("WINIT_X11_SCALE_FACTOR", scale)
            .output()
            .unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        // A real GPU's window is a third larger.
        if args.starts_with("--seconds") && result["adapter"]["software"] == false {
            continue;
        }
        assert_eq!(result["render_size"], json!(size), "{args} at {scale}");
    }
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn the_overlay_follows_the_displays_scale_and_hears_a_quick_click() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("--size 900x700 --threads 1 --horses 60");
    let demo = Demo::start(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    eventually("the click to be saved", || {
        demo.click_end_of_thread_slider(2.0);
        saved_settings(&sandbox).filter(|saved| saved["threads"].as_u64() >= Some(4))
    });
    assert_eq!(demo.close()["render_size"], json!([900, 700]));
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn f11_is_remembered_and_reset_forgets_it() {
    let sandbox = Sandbox::new();
    let demo = Demo::open(&sandbox, "--horses 60");
    eventually("fullscreen to be saved", || {
        demo.press("F11");
        saved_settings(&sandbox).filter(|saved| saved["fullscreen"] == true)
    });
    demo.close();
    sandbox.json("--reset --offscreen --seconds 0.01");
    assert_eq!(saved_settings(&sandbox), None);
}

#[test]
#[ignore = "needs an adapter"]
fn the_released_settings_are_used() {
    let sandbox = sandbox_with(&["home/settings.json"]);
    assert_eq!(sandbox.json("--offscreen --seconds 0.01")["threads"], 1);
}

#[test]
#[ignore = "needs an X display, an adapter and xdotool"]
fn an_unmapped_window_has_no_score() {
    let sandbox = Sandbox::new();
    let bench = Demo::open(&sandbox, "bench --scene --size 320x180");
    xdotool(&format!("sleep 2 windowunmap {}", bench.window));
    let output = bench.wait();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &result["outcome"]),
        (Some(1), &json!("hidden"))
    );
    assert!(!sandbox.path("home/scores.jsonl").exists());
}

#[test]
#[ignore = "needs an adapter"]
fn a_scene_that_does_not_draw_every_horse_says_so() {
    let sandbox = Sandbox::new();
    let mut command = sandbox
        .command("bench --scene --offscreen --size 64x36 --far-field gpu --horses 500000 --frames 1 --json -");
    // The least limits allow a buffer of 128 MiB.
    let result = json_of(
        command
            .env("WGPU_SETTINGS_PRIO", "webgpu")
            .output()
            .unwrap(),
    );
    assert!(
        result["horses_drawn"].as_f64() < Some(500_000.0),
        "{result}"
    );
    assert_eq!(
        (&result["outcome"], &result["limited_by"]),
        (&json!("partly-drawn"), &json!("cap"))
    );
}

#[test]
#[ignore = "needs an adapter"]
fn a_demo_of_a_frame_or_two_is_too_short_and_no_frame_takes_no_time() {
    for count in ["--horses 2000", ""] {
        let result = Sandbox::new().json(&format!("--offscreen --seconds 0.01 {count}"));
        assert_eq!(result["outcome"], "too-short");
        assert!(result["frame_ms"]["p50"].as_f64() > Some(0.0), "{result}");
    }
}
