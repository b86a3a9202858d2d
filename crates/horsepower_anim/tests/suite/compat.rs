//! What programs and scripts written against version 0.1.0 rely on.

use std::panic::{RefUnwindSafe, UnwindSafe};

use horsepower_anim::{Animator, Model, Overrides, Posed};
use serde_json::Value;

use crate::{HORSE, file};

/// Asserts that `found` has every field of `released`, with its value. It may have more.
fn assert_contains(found: &Value, released: &Value, path: &str) {
    let is_simplified = path.starts_with("/levels/") && !path.starts_with("/levels/0/");
    match released {
        Value::Object(fields) => {
            for (key, value) in fields {
                let found = found.get(key).unwrap_or_else(|| panic!("no {path}/{key}"));
                assert_contains(found, value, &format!("{path}/{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, item) in items.iter().enumerate() {
                assert_contains(&found[index], item, &format!("{path}/{index}"));
            }
        }
        // The coarser levels may improve from one release to the next.
        Value::Number(number) if is_simplified => {
            let (found, released) = (found.as_f64().unwrap(), number.as_f64().unwrap());
            assert!((found - released).abs() <= 0.5 * released, "{path}");
        }
        _ => assert_eq!(found, released, "{path}"),
    }
}

#[test]
fn the_horses_report_keeps_every_released_field() {
    let released = include_str!("fixtures/horse-report-0.1.0.json");
    // Through text, as a script gets it. `to_value` would widen each `f32` and add digits.
    let found = serde_json::to_string(HORSE.report()).unwrap();
    let [found, released] = [&found, released].map(|text| serde_json::from_str(text).unwrap());
    assert_contains(&found, &released, "");
}

#[test]
#[expect(deprecated, reason = "the earlier names are what is tested")]
fn the_earlier_names_still_work() {
    use horsepower_anim::{Creature, Level, LevelReport, MAX_LEVELS};

    let model = Model::open(file::HORSE).unwrap();
    let creature = Creature::new(&model, &Overrides::default()).unwrap();
    let levels: &[Level] = creature.levels();
    let report: &LevelReport = &creature.report().levels[0];
    assert_eq!(levels.len(), MAX_LEVELS);
    assert_eq!(levels[0].vertices().len(), report.vertices);
}

const _: () = {
    const fn keeps_its_auto_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    keeps_its_auto_traits::<Posed>();
    keeps_its_auto_traits::<Animator>();
};
