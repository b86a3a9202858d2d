//! Rules for the source tree that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

/// The code of a file or a whole folder, without comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).map(|path| code(&path)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n") + "\n"
}

/// The names that follow `prefix`, as in `crate::a` and `crate::{a, b}`.
fn imports(code: &str, prefix: &str) -> BTreeSet<String> {
    let name = |path: &str| -> String {
        let letters = path.trim_start().chars();
        letters
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect()
    };
    let names = code
        .split(prefix)
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list
                .split('}')
                .next()
                .unwrap()
                .split(',')
                .map(name)
                .collect(),
            None => vec![name(rest)],
        });
    names.filter(|name| !name.is_empty()).collect()
}

/// Each file may import only its siblings, and never in a circle.
fn assert_no_circles(folder: &Path) {
    let mut waiting = BTreeMap::new();
    for path in entries(folder).filter(|path| stem(path) != "mod") {
        if path.is_dir() {
            assert_no_circles(&path);
            waiting.insert(stem(&path), BTreeSet::new());
        } else {
            waiting.insert(stem(&path), imports(&code(&path), "super::"));
        }
    }
    let mut placed = BTreeSet::new();
    while let Some((name, _)) = waiting
        .extract_if(.., |_, needs| needs.is_subset(&placed))
        .next()
    {
        placed.insert(name);
    }
    assert!(waiting.is_empty(), "{}: {waiting:?}", folder.display());
}

#[test]
fn each_folder_imports_only_from_those_before_it() {
    for (source, order) in [
        (
            "src",
            "terminal config run graphics scene bench doctor play demo cli",
        ),
        (
            "crates/bevy_horsepower/src",
            "core population behaviour animation queries render arrivals budget overlay",
        ),
    ] {
        let order: Vec<_> = order.split(' ').collect();
        for folder in entries(&root().join(source)).filter(|path| path.is_dir()) {
            let place = order.iter().position(|name| *name == stem(&folder));
            let allowed = &order[..=place.expect("every folder is in the order")];
            for import in imports(&code(&folder), "crate::") {
                assert!(
                    allowed.contains(&&*import),
                    "{} imports {import}",
                    folder.display()
                );
            }
            assert_no_circles(&folder);
        }
    }
}

/// They are copies, because Git on Windows checks a link out as a file that holds its path.
#[test]
fn every_package_holds_both_licence_texts() {
    for package in entries(&root().join("crates")).filter(|path| path.is_dir()) {
        for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
            let [own, original] = [&package, root()].map(|folder| fs::read(folder.join(name)).ok());
            assert!(
                own.is_some() && own == original,
                "{}: {name}",
                package.display()
            );
        }
    }
}
