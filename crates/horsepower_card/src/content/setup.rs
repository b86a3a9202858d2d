//! Describes what was run.

use horsepower_records::{RunResult, Setup};

use super::dotted;

const DEFAULT_FPS: f64 = 30.0;
const DEFAULT_MODEL: &str = "horse";
/// Options that every run that draws has, with a value that depends on the graphics adapter.
const PICTURE_OPTIONS: [&str; 2] = ["quality", "governor"];

/// The workload, the threads, the kernel, and whatever else decides the work.
pub(super) fn summary(result: &RunResult, threads: &str) -> String {
    let setup = &result.setup;
    let basics = [
        format!("Workload {}", setup.workload),
        threads.to_owned(),
        format!("{} kernel", setup.kernel),
    ];
    let size = (result.rendered)
        .map(|rendered| format!("{}×{}", rendered.render_size[0], rendered.render_size[1]));
    let picture = (setup.settings.work_options())
        .filter(|(name, _)| PICTURE_OPTIONS.contains(name))
        .map(|(name, value)| format!("{name} {value}"));
    dotted((basics.into_iter().chain(size).chain(picture)).chain(changes(setup)))
}

/// A short notice, if the work is not the default.
pub(super) fn custom(setup: &Setup) -> Option<String> {
    match changes(setup).as_slice() {
        [] => None,
        [first, second, rest @ ..] if rest.len() > 1 => {
            Some(format!("Custom: {first}, {second} and {} more", rest.len()))
        }
        all => Some(format!("Custom: {}", all.join(", "))),
    }
}

fn changes(setup: &Setup) -> Vec<String> {
    let fps = (setup.target_fps != DEFAULT_FPS).then(|| format!("{} fps", setup.target_fps));
    let model = (setup.model.name != DEFAULT_MODEL).then(|| format!("{} model", setup.model.name));
    let options = setup.settings.work_options().filter_map(changed_option);
    fps.into_iter().chain(options).chain(model).collect()
}

/// An option in words, unless it has its default value. An unknown one is always shown.
fn changed_option((name, value): (&str, &str)) -> Option<String> {
    let words = name.replace("_ik", " IK").replace('_', " ");
    match (name, value) {
        _ if PICTURE_OPTIONS.contains(&name) => None,
        ("skinning" | "far_field", "cpu") | ("full_detail", "false") => None,
        ("overrides", _) => Some("model overrides".to_owned()),
        (_, "gpu") => Some(format!("GPU {words}")),
        (_, "true") => Some(words),
        (_, "false") => Some(format!("no {words}")),
        _ => Some(format!("{words} {value}")),
    }
}
