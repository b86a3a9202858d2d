//! The far field on this machine's adapter. The targets are for a software adapter.

use std::env;
use std::process::Command;

use crate::SCENE;
use crate::support::{horsepower, result_of, row};
use crate::turns::{medians, run};

pub fn measure() {
    let [ratio] = medians(3, || {
        let [gpu, cpu] = ["gpu", "cpu"].map(|who| {
            let flags = format!("--quality low --horses 50000 --frames 10 --far-field {who}");
            run(&format!("{SCENE} {flags}")).frame_ms.p50
        });
        [gpu / cpu]
    });
    row(
        "A frame of 50,000, far field gpu against cpu",
        format!("{ratio:.2}x"),
        "at least 3x",
    );

    let Some(other) = env::var_os("HORSEPOWER_BASELINE") else {
        return println!(
            "Set HORSEPOWER_BASELINE to a binary of 0.1.0, to compare the demo with it."
        );
    };
    let demo = "--seconds 30 --size 960x540 --no-overlay --quality low";
    let [ours, theirs, ratio] = medians(3, || {
        let [ours, theirs] = [&mut horsepower(""), &mut Command::new(&other)]
            .map(|command| f64::from(result_of(command.args(demo.split(' '))).horses.unwrap_or(8)));
        [ours, theirs, ours / theirs]
    });
    row(
        &format!("The demo against the baseline: {ours} and {theirs}"),
        format!("{ratio:.1}x"),
        "at least 3x",
    );
}
