//! `--clips` and `--sheet`.

use std::fs;

use crate::sandbox::Sandbox;

/// A sandbox with a copy of the horse, whose clips serve as a file of clips.
fn with_clips() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("clips")).unwrap();
    let horse = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/horse.glb");
    fs::copy(horse, sandbox.path("clips/more.glb")).unwrap();
    sandbox
}

#[test]
fn clips_are_added_as_often_as_they_are_named() {
    let sandbox = with_clips();
    let clips = |args| sandbox.json(args)["clips"].as_array().unwrap().len();
    assert_eq!(
        clips("model --clips clips/more.glb --clips clips/more.glb"),
        3 * clips("model")
    );

    let (status, message) = sandbox.refusal("model --clips gone.glb");
    assert!(status == 1 && message.contains("gone.glb"), "{message}");
}

#[test]
fn a_result_names_a_file_of_clips_without_its_folder() {
    let result = with_clips().json("bench --horses 16 --frames 1 --clips clips/more.glb");
    let text = result["settings"]["work"]["overrides"].as_str().unwrap();
    assert!(text.contains(r#""clip_files":["more.glb"]"#), "{text}");
}

#[test]
fn no_output_replaces_a_file_of_clips() {
    let sandbox = with_clips();
    for output in ["model --sheet", "bench --json", "sweep --html"] {
        let (status, message) =
            sandbox.refusal(&format!("{output} clips/more.glb --clips clips/more.glb"));
        assert!(
            status == 2 && message.contains("a file of clips"),
            "{message}"
        );
    }
}

#[test]
fn the_sheet_shows_what_the_flags_changed() {
    let sandbox = Sandbox::new();
    let [plain, turned] = ["", "--facing -z"].map(|flags| {
        sandbox.json(&format!("model --sheet sheet.png {flags}"));
        image::open(sandbox.path("sheet.png")).unwrap().into_rgb8()
    });
    let is_bay = |pixel: &&image::Rgb<u8>| pixel[0] / 2 > pixel[2];
    let bay = plain.pixels().filter(is_bay).count();
    let moved = (plain.pixels().zip(turned.pixels())).filter(|(a, b)| is_bay(a) && !is_bay(b));
    assert!(bay > 50_000 && moved.count() > bay / 10, "{bay}");
}
