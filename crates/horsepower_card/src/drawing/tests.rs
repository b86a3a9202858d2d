use horsepower_records::Pass;
use serde_json::json;

use super::page::{Area, Text};
use super::*;
use crate::samples::{self, result};

/// From the top of the capitals to the foot of the commas.
fn bounds(text: &Text) -> Area {
    let ([x, baseline], style) = (text.at, text.style);
    let left = style.left(&text.words, x);
    Area {
        left,
        top: baseline - 0.76 * style.size(),
        right: left + style.width(&text.words),
        bottom: baseline + 0.2 * style.size(),
    }
}

fn contains(outer: Area, inner: Area) -> bool {
    (outer.left <= inner.left && inner.right <= outer.right)
        && (outer.top <= inner.top && inner.bottom <= outer.bottom)
}

fn overlap(a: Area, b: Area) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

fn texts(content: &Content) -> Vec<Text> {
    let mut page = Page::new();
    lay_out(&mut page, content);
    page.texts
}

/// Cards whose every text must be shown whole.
fn plausible_cards() -> Vec<Content> {
    let mut results = vec![
        samples::desktop(),
        samples::laptop(),
        samples::disturbed_passes(),
        samples::released("cpu"),
        samples::released("scene"),
        samples::virtual_machine(),
        result(
            1,
            json!({"method": "fixed", "frame_interval_ms": [1033.1, 1033.5]}),
        ),
        result(1, json!({"outcome": "hidden", "horses": null})),
        result(
            1,
            json!({"machine": samples::machine("AMD Ryzen Threadripper PRO 7995WX", 96, 192), "single": samples::desktop().single}),
        ),
    ];
    let mut long_name = samples::desktop();
    long_name.setup.machine.cpu =
        Some("Snapdragon(R) X Elite - X1E78100 - Qualcomm(R) Oryon(TM) CPU".into());
    results.push(long_name);
    for horses in [0, 7, 16_000_000] {
        let mut run = result(horses, json!({}));
        run.set_passes(vec![Pass::new(10.0, horses)]);
        run.set_single(&result(horses / 7, json!({})), None);
        results.push(run);
    }
    let sweeps = [
        samples::hybrid_sweep(),
        samples::gpu_bound_sweep(),
        samples::troubled_sweep(),
        samples::sweep([], |_| ()),
        samples::sweep([1], |_| ()),
        samples::sweep([1, 2], |point| point.horses = Some(7)),
        samples::sweep(1..=20, |_| ()),
        samples::sweep([1, 33], |point| point.horses = Some(16_000_000)),
        samples::sweep([1, 1024], |_| ()),
    ];
    let results = results.iter().map(Content::of_result);
    results
        .chain(sweeps.iter().map(Content::of_sweep))
        .collect()
}

#[test]
fn no_text_leaves_its_box_or_touches_another() {
    let card = Area {
        left: MARGIN - 4.0,
        top: 24.0,
        right: WIDTH - MARGIN + 1.0,
        bottom: HEIGHT - 12.0,
    };
    let overloaded = Content::of_result(&samples::overloaded());
    for content in plausible_cards().iter().chain([&overloaded]) {
        let texts = texts(content);
        for (index, text) in texts.iter().enumerate() {
            let area = bounds(text);
            assert!(contains(card, area), "{text:?}");
            if let Some(panel) = content.panel.as_ref().map(panel::area) {
                assert_eq!(overlap(panel, area), contains(panel, area), "{text:?}");
            }
            for other in &texts[..index] {
                assert!(!overlap(area, bounds(other)), "{text:?} {other:?}");
            }
        }
    }
}

#[test]
fn only_overlong_texts_are_cut_and_never_the_score_or_a_warning() {
    for text in plausible_cards().iter().flat_map(texts) {
        assert!(!text.words.contains(['…', '?']), "{text:?}");
    }
    let content = Content::of_result(&samples::overloaded());
    let shown: Vec<_> = texts(&content).into_iter().map(|text| text.words).collect();
    assert!(shown.contains(&content.headline.number));
    assert!(content.warnings.iter().all(|text| shown.contains(text)));
    assert!(
        shown
            .iter()
            .any(|text| text.starts_with("Wide [31m ? 🐎 Ünïcode") && text.ends_with('…'))
    );
}

#[test]
fn a_card_is_a_png_of_1200_by_630_with_a_horse_against_the_sun() {
    for (png, sun_y, horse_y) in [
        (crate::of_result(&samples::virtual_machine()), 300, 420),
        (crate::of_sweep(&samples::hybrid_sweep()), 435, 480),
    ] {
        let picture = image::load_from_memory(&png).unwrap().into_rgba8();
        assert_eq!(picture.dimensions(), (1200, 630));
        assert_eq!(picture[(950, sun_y)][0], 255);
        assert_eq!(picture[(950, horse_y)].0, style::NIGHT);
    }
}
