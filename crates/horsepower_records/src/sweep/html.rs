//! A sweep as a web page that needs no scripts and no other file.

use std::fmt;

use html_escape::encode_text;

use super::{
    Point, Sweep,
    plot::{DataPoint, Plot},
};
use crate::{
    Outcome,
    text::{local_time, plural, with_commas},
};

const HEAD: &str = concat!(
    r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Horsepower: horses by thread count</title>
<style>
"#,
    include_str!("report.css"),
    "</style>\n<h1>Horsepower: horses by thread count</h1>\n"
);

pub(super) struct HtmlReport<'a>(pub &'a Sweep);

impl HtmlReport<'_> {
    fn setup(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.0.results.first() else {
            return Ok(());
        };
        let mut lines = first.setup_lines();
        lines.push(("Target", format!("{} fps", first.setup.target_fps)));
        lines.push(("Kernel", first.setup.kernel.clone()));
        lines.extend(first.date.map(|date| ("Date", local_time(date))));
        lines.push(("Version", first.version.clone()));
        writeln!(f, "<dl>")?;
        for (name, text) in lines {
            writeln!(f, "<dt>{name}</dt><dd>{}</dd>", encode_text(&text))?;
        }
        writeln!(f, "</dl>")
    }

    fn plots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((base_threads, base_horses)) = self.0.baseline() else {
            return writeln!(f, "<p>No thread count has a score.</p>");
        };
        let (points, marks) = (self.0.points(), &self.0.marks());
        let ideal_horses = |threads: f64| threads * f64::from(base_horses) / base_threads as f64;
        let horses = Plot {
            title: "Horses",
            dots: dots(&points, |_, horses| horses),
            ideal: &ideal_horses,
            label: |horses| with_commas(horses as u32),
            marks,
        };
        let efficiency = Plot {
            title: "Efficiency",
            dots: dots(&points, |threads, horses| {
                100.0 * horses / ideal_horses(threads)
            }),
            ideal: &|_| 100.0,
            label: |percent| format!("{percent}%"),
            marks,
        };
        writeln!(
            f,
            "{horses}<p>The dashed line is perfect scaling from {}. Upright strokes are 95% intervals. \
             A hollow dot is a score whose outcome is not “ok”.</p>\n{efficiency}",
            plural(base_threads, "thread")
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

/// A dot for each score, at the `value` of its threads and horses.
fn dots(points: &[Point], value: impl Fn(f64, f64) -> f64) -> Vec<DataPoint> {
    let dot = |point: &Point| {
        let horses = point.horses?;
        let value = |horses: u32| value(point.threads as f64, f64::from(horses));
        Some(DataPoint {
            threads: point.threads,
            value: value(horses),
            interval: point.result.interval.unwrap_or([horses; 2]).map(value),
            is_ok: point.result.outcome == Outcome::Ok,
            tooltip: format!(
                "{}. {}",
                plural(point.threads, "thread"),
                point.result.headline()
            ),
        })
    };
    points.iter().filter_map(dot).collect()
}

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HEAD)?;
        self.setup(f)?;
        self.plots(f)?;
        self.table(f)?;
        writeln!(f, "</html>")
    }
}
