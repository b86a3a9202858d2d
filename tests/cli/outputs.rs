//! No output replaces an input, or another output.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::released::sandbox_with;

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries =
        [folder.to_owned(), folder.join("home")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .filter_map(|path| Some((path.clone(), fs::read(path).ok()?)))
        .collect()
}

#[test]
fn an_output_that_is_also_an_input_or_another_output_is_refused_before_the_run() {
    let sandbox = sandbox_with(&[
        "cpu.json",
        "scene.json",
        "topology.txt",
        "home/scores.jsonl",
        "home/settings.json",
    ]);
    fs::write(
        sandbox.path("pony.glb"),
        include_bytes!("../../assets/horse.glb"),
    )
    .unwrap();
    fs::hard_link(sandbox.path("pony.glb"), sandbox.path("link.glb")).unwrap();
    let gltf =
        r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "deer.bin", "byteLength": 4}]}"#;
    fs::write(sandbox.path("deer.gltf"), gltf).unwrap();
    fs::write(sandbox.path("deer.bin"), "mesh").unwrap();

    let before = contents(&sandbox.path(""));
    for (args, flag) in [
        ("model pony.glb --obj pony.glb", "--obj"),
        ("model pony.glb --json link.glb", "--json"),
        ("model deer.gltf --obj deer.bin", "--obj"),
        ("model --obj new --json home/../new", "--obj"),
        (
            "bench --model pony.glb --frames-csv ./pony.glb",
            "--frames-csv",
        ),
        ("bench --json home/scores.jsonl", "--json"),
        ("bench --json home/times.jsonl", "--json"),
        ("bench --json new --trace new", "--trace"),
        ("--screenshot home/settings.json", "--screenshot"),
        ("play --model link.glb --json pony.glb", "--json"),
        ("sweep --model pony.glb --html pony.glb", "--html"),
        ("sweep --html new --json new", "--html"),
        ("scores --csv home/scores.jsonl", "--csv"),
        ("compare cpu.json scene.json --json scene.json", "--json"),
        ("topology --from topology.txt --json topology.txt", "--json"),
        ("topology --record home/scores.jsonl", "--record"),
    ] {
        let (status, message) = sandbox.refusal(args);
        assert!(
            status == 2 && message.contains(flag),
            "{args}: {status}: {message}"
        );
        assert!(
            contents(&sandbox.path("")) == before,
            "{args} changed a file"
        );
    }
}
