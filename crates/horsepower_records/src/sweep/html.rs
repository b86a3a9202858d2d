//! A sweep as a web page that needs no scripts and no other file.

use std::fmt;

use html_escape::encode_text;

use super::{Point, Sweep};
use crate::{
    html::{self, Dot, Guide, Mark, Plot, Series},
    text::plural,
};

pub(super) struct HtmlReport<'a>(pub &'a Sweep);

impl HtmlReport<'_> {
    fn plots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = self.0.points();
        let scores = Vec::from_iter(self.0.results.iter().filter_map(Dot::of_score));
        if scores.is_empty() {
            return writeln!(f, "<p>No thread count has a score.</p>");
        }
        let marks = Vec::from_iter(self.0.marks().into_iter().map(|mark| Mark {
            // Between the last count without such a CPU and the first with one.
            x: mark.threads as f64 - 0.5,
            name: mark.name,
        }));
        let plot = |title, dots| Plot {
            marks: &marks,
            ..Plot::by_threads(title, vec![Series { name: None, dots }])
        };
        let Some((base_threads, base_horses)) = self.0.baseline() else {
            return writeln!(f, "{}<p>{}</p>", plot("Horses", scores), Dot::LEGEND);
        };
        let per_thread = f64::from(base_horses) / base_threads as f64;
        let horses = Plot {
            guide: Some(Guide {
                at_zero: 0.0,
                slope: per_thread,
            }),
            ..plot("Horses", scores)
        };
        let efficiencies = (points.iter())
            .filter(|point| point.efficiency.is_some())
            .filter_map(|point| Dot::of_score(point.result))
            .map(|dot| {
                let percent_per_horse = 100.0 / (per_thread * dot.x);
                dot.scaled(percent_per_horse)
            });
        let efficiency = Plot {
            guide: Some(Guide {
                at_zero: 100.0,
                slope: 0.0,
            }),
            y_label: |percent| format!("{percent}%"),
            ..plot("Efficiency", efficiencies.collect())
        };
        writeln!(
            f,
            "{horses}<p>The dashed line is perfect scaling from {}. {}</p>\n{efficiency}",
            plural(base_threads, "thread"),
            Dot::LEGEND
        )
    }

    fn table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = [Point::HEADER.as_slice(), &["95% interval", "p99 frame"]].concat();
        writeln!(f, "<h2>Scores</h2>\n<div class=\"scroll\"><table>")?;
        writeln!(f, "<tr><th>{}</th></tr>", header.join("</th><th>"))?;
        let mut marks = self.0.marks().into_iter().peekable();
        for point in self.0.points() {
            while let Some(mark) = marks.next_if(|mark| mark.threads <= point.threads) {
                let (columns, threads, name) = (header.len(), mark.threads, encode_text(mark.name));
                writeln!(
                    f,
                    r#"<tr><td class="mark" colspan="{columns}">From {threads} threads: {name}</td></tr>"#
                )?;
            }
            let cells = point.cells().join("</td><td>");
            let (interval, p99) = (
                point.result.interval_text().unwrap_or_default(),
                point.result.frame_ms.p99,
            );
            writeln!(
                f,
                "<tr><td>{cells}</td><td>{interval}</td><td>{p99:.1} ms</td></tr>"
            )?;
        }
        writeln!(f, "</table></div>")
    }
}

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(first) = self.0.results.first() {
            html::definitions(f, html::setup_lines(first))?;
        }
        self.plots(f)?;
        self.table(f)?;
        self.0
            .notes()
            .iter()
            .try_for_each(|note| html::note(f, note))
    }
}
