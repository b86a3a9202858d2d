//! Assertions that several test files share.

use glam::{Vec3, vec3};
use horsepower_anim::{BakedModel, Kernel, Model, Overrides};

use crate::file::import;
use crate::oracle::obj_positions;

/// `TestFile::triangle` at the end of its clip.
pub const LIFTED: [Vec3; 3] = [
    vec3(0.0, 0.0, 0.0),
    vec3(1.0, 1.5, 0.0),
    vec3(0.0, 3.0, 0.0),
];

#[track_caller]
pub fn assert_posed(model: &Model, seconds: f32, expected: &[Vec3]) {
    let found = obj_positions(model, Kernel::best(), Some(0), seconds);
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| a.distance(*b) < 2e-3);
    assert!(found.len() == expected.len() && is_near, "{found:?}");
}

#[track_caller]
pub fn assert_noted(model: &Model, words: &str) {
    assert!(
        model.notes().iter().any(|note| note.contains(words)),
        "{:?}",
        model.notes()
    );
}

#[track_caller]
pub fn assert_refused(bytes: &[u8], words: &str) {
    let outcome = import(bytes).and_then(|model| BakedModel::new(&model, &Overrides::default()));
    let message = outcome
        .err()
        .map_or("accepted".to_owned(), |error| error.to_string());
    assert!(message.contains(words), "wanted `{words}` in `{message}`");
}
