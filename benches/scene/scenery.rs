//! What the scenery costs on this machine's adapter, against another build of the program.

use std::env;
use std::process::Command;

use crate::support::{horsepower, result_of, row};
use crate::turns::medians;

pub fn measure() {
    let Some(other) = env::var_os("HORSEPOWER_BASELINE") else {
        return println!("Set HORSEPOWER_BASELINE to the binary to compare with.");
    };
    for (quality, horses, target) in [
        ("low", 0, "at most 1x"),
        ("low", 5000, "at most 1x"),
        ("low", 20_000, "at most 1x"),
        ("medium", 0, "at most 1.25x"),
    ] {
        let scene = "bench --scene --offscreen --size 960x540 --frames 30";
        let args = format!("{scene} --quality {quality} --horses {horses}");
        let [ours, theirs, ratio] = medians(5, || {
            let [ours, theirs] = [&mut horsepower(""), &mut Command::new(&other)]
                .map(|command| result_of(command.args(args.split(' '))).frame_ms.p50);
            [ours, theirs, ours / theirs]
        });
        row(
            &format!("{horses} horses on {quality}: {ours:.1} and {theirs:.1} ms"),
            format!("{ratio:.2}x"),
            target,
        );
    }
}
