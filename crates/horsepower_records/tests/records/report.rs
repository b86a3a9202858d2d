//! The plot of a long run's passes, and one result's web page.

use horsepower_records::{Pass, RunResult};

use crate::samples::{assert_markup_is_text, score, setup};

fn long_run(scores: &[u32]) -> RunResult {
    let passes = scores.iter().zip(1..);
    let mut result = score(8200);
    result.set_passes(Vec::from_iter(
        passes.map(|(&horses, pass)| Pass::new(f64::from(pass) * 10.0, horses)),
    ));
    result
}

#[test]
fn the_terminal_plots_the_passes_after_the_result() {
    let text = long_run(&[10_000, 9000, 8000, 8200]).to_string();
    let expected = "

  Horses in each pass
     10,000 ┤▀▀▀▀▀▀▀▀▀▀
            │
            │
            │          ▄▄▄▄▄▄▄▄▄▄
            │
            │
            │                              ▄▄▄▄▄▄▄▄▄▄
      8,000 ┤                    ▄▄▄▄▄▄▄▄▄▄
            └────────────────────────────────────────
            0                                    40 s
  4 passes: first 10,000, sustained 8,200, worst 8,000, stability 80.0%";
    assert!(text.ends_with(expected), "{text}");
    assert!(!score(8200).to_string().contains("pass"));
}

#[test]
fn any_number_of_passes_fits_the_terminal_and_keeps_its_worst() {
    for count in [1, 2, 59, 61, 1000] {
        let mut scores = vec![10_000; count];
        scores[count / 2] = 5000;
        let text = long_run(&scores).to_string();
        let (_, plot) = text.split_once("Horses in each pass").unwrap();
        assert!(
            plot.lines().all(|line| line.chars().count() <= 80),
            "{plot}"
        );
        let worst = plot.lines().find(|line| line.contains("5,000 ┤")).unwrap();
        assert!(worst.contains(['▄', '▀', '█']), "{plot}");
    }
    assert!(!long_run(&[0, 0]).to_html().contains("NaN"));
}

#[test]
fn the_page_has_a_dot_for_each_pass_and_marks_the_disturbed_ones() {
    let mut result = long_run(&[10_000, 9000, 8000, 8200]);
    result.passes[2].interference = Some(0.2);
    let html = result.to_html();
    assert_eq!(html.matches("<circle").count(), 4);
    assert_eq!(html.matches("dot doubtful").count(), 1);
    for figure in [
        "10,000</b> first",
        "8,200</b> sustained",
        "8,000</b> worst",
        "80.0%</b> stability",
    ] {
        assert!(html.contains(figure), "{figure}");
    }
}

#[test]
fn the_page_of_a_result_with_no_score_says_why() {
    let html = RunResult::hidden(setup()).to_html();
    assert!(html.contains("The window was hidden") && !html.contains("<svg"));
}

#[test]
fn names_stay_text_in_the_page() {
    assert_markup_is_text(|marked, _| marked.to_html());
}
