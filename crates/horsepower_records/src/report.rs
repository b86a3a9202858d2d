//! One result as a web page.

use std::fmt;

use horsepower_budget::MAX_INTERFERENCE;
use html_escape::encode_text;

use crate::{
    Pass, RunResult,
    html::{self, Dot, Guide, Plot, Series, Ticks},
    text::{horse_count, percent, plural, with_commas},
};

/// A run that is longer than this is plotted in minutes.
const MAX_SECONDS_ON_AXIS: f64 = 180.0;

impl RunResult {
    /// A report, with a plot of any passes, in one file that loads nothing else.
    pub fn to_html(&self) -> String {
        let cpu = self.setup.machine.cpu.as_deref().unwrap_or("unnamed CPU");
        html::page(&format!("Horsepower: {cpu}"), HtmlReport(self))
    }
}

struct HtmlReport<'a>(&'a RunResult);

impl HtmlReport<'_> {
    fn score(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.0;
        writeln!(f, "<p>{}</p>", encode_text(&result.headline()))?;
        let threads = plural(result.setup.threads, "thread");
        let single = result.single.as_ref();
        let main = [
            result
                .score()
                .map(|horses| (format!("horses on {threads}"), with_commas(horses))),
            single.map(|one| ("horses on one thread".to_owned(), with_commas(one.horses))),
            single
                .and_then(|one| one.speedup)
                .map(|ratio| ("speed-up".to_owned(), format!("{ratio:.2}x"))),
        ];
        figures(f, "figures main", main.into_iter().flatten())?;
        result.caveat().map_or(Ok(()), |text| html::note(f, text))
    }

    fn passes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.0;
        let (Some([low, _]), Some(last)) = (result.passes_range(), result.passes.last()) else {
            return Ok(());
        };
        let (x_title, unit_seconds) = if last.seconds > MAX_SECONDS_ON_AXIS {
            ("minutes", 60.0)
        } else {
            ("seconds", 1.0)
        };
        let dot = |pass: &Pass| Dot {
            x: pass.seconds / unit_seconds,
            value: pass.horses.into(),
            interval: [pass.horses.into(); 2],
            is_ok: pass
                .interference
                .is_none_or(|share| share <= MAX_INTERFERENCE),
            tooltip: format!("{} after {:.0} s", horse_count(pass.horses), pass.seconds),
        };
        let series = Series {
            name: None,
            dots: result.passes.iter().map(dot).collect(),
        };
        let plot = Plot {
            x_title,
            x_ticks: Ticks::Regular,
            y_from: low,
            guide: result.score().map(|score| Guide {
                at_zero: score.into(),
                slope: 0.0,
            }),
            ..Plot::by_threads("Horses in each pass", vec![series])
        };
        write!(f, "{plot}")?;
        figures(f, "figures", result.passes_figures())?;
        writeln!(
            f,
            "<p>The dashed line is the sustained score. Stability is the worst pass divided by the \
             best. In a pass with a hollow dot, other programs took over {} of the CPU.</p>",
            percent(MAX_INTERFERENCE)
        )
    }
}

/// Large numbers side by side, each over its name.
fn figures(
    f: &mut fmt::Formatter<'_>,
    class: &str,
    figures: impl IntoIterator<Item = (impl fmt::Display, String)>,
) -> fmt::Result {
    writeln!(f, r#"<div class="{class}">"#)?;
    for (name, number) in figures {
        writeln!(f, "<div><b>{number}</b> {name}</div>")?;
    }
    writeln!(f, "</div>")
}

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.score(f)?;
        self.passes(f)?;
        let measurements = self.0.measurement_lines();
        if !measurements.is_empty() {
            writeln!(f, "<h2>Measurements</h2>")?;
            html::definitions(f, measurements)?;
        }
        writeln!(f, "<h2>Set-up</h2>")?;
        let threads = ("Threads", self.0.setup.threads.to_string());
        html::definitions(f, html::setup_lines(self.0).into_iter().chain([threads]))
    }
}
