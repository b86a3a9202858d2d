//! What the reports share: a web page that needs no scripts and no other file, and its parts.

mod plot;

use std::fmt::{self, Display};

use html_escape::encode_text;

pub(crate) use self::plot::{Dot, Guide, Mark, Plot, Series, Ticks};
use crate::{RunResult, text::local_time};

/// A whole page. `body` is HTML.
pub(crate) fn page(title: &str, body: impl Display) -> String {
    let (title, style) = (encode_text(title), include_str!("report.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<h1>{title}</h1>
{body}</html>
"#
    )
}

/// A list of names, each with its text.
pub(crate) fn definitions(
    f: &mut fmt::Formatter<'_>,
    lines: impl IntoIterator<Item = (impl AsRef<str>, String)>,
) -> fmt::Result {
    writeln!(f, "<dl>")?;
    for (name, text) in lines {
        writeln!(
            f,
            "<dt>{}</dt><dd>{}</dd>",
            encode_text(&name),
            encode_text(&text)
        )?;
    }
    writeln!(f, "</dl>")
}

/// A paragraph that the reader should not miss.
pub(crate) fn note(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    writeln!(f, r#"<p class="note">{}</p>"#, encode_text(text))
}

/// What was run, on what and when, apart from the thread count.
pub(crate) fn setup_lines(result: &RunResult) -> Vec<(&'static str, String)> {
    let mut lines = result.setup_lines();
    lines.push(("Target", format!("{} fps", result.setup.target_fps)));
    lines.push(("Kernel", result.setup.kernel.clone()));
    lines.extend(result.date.map(|date| ("Date", local_time(date))));
    lines.push(("Version", result.version.clone()));
    lines.retain(|(_, text)| !text.is_empty());
    lines
}
