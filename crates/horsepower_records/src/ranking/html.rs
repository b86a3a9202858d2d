//! A ranking as a web page.

use std::fmt;

use html_escape::encode_text;

use super::{Ranking, entry::Entry, group::Group};
use crate::{
    Outcome,
    compare::Speed,
    html::{self, Dot, Plot, Series},
    text::percent,
};

pub(super) struct HtmlReport<'a>(pub &'a Ranking);

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pair) = self.0.pair().filter(|pair| pair.comparable) {
            html::note(f, &pair.verdict())?;
        }
        writeln!(
            f,
            "<p>A longer bar is faster, and the whisker at its end is its interval. A hollow bar is a \
             result whose outcome is not “ok”.</p>"
        )?;
        for group in &self.0.groups {
            writeln!(f, "<h2>{}</h2>", group.title())?;
            if let Some(separation) = group.separation() {
                html::note(f, &separation)?;
            }
            group
                .entries
                .iter()
                .try_for_each(|entry| bar(f, group, entry))?;
            group
                .warnings()
                .iter()
                .try_for_each(|warning| html::note(f, warning))?;
            curves(f, group)?;
            for (heading, variations) in group.variations() {
                writeln!(f, "<h2>{heading}</h2>")?;
                html::definitions(f, variations.iter().map(|each| (&each.name, each.text())))?;
            }
        }
        setups(f, self.0)
    }
}

fn bar(f: &mut fmt::Formatter<'_>, group: &Group, entry: &Entry) -> fmt::Result {
    writeln!(
        f,
        r#"<div class="entry"><span class="rank">{}</span><span><span class="key">{}</span> <b>{}</b> {}</span><span class="figure">{}</span>"#,
        entry.rank.map(|rank| rank.to_string()).unwrap_or_default(),
        entry.key,
        encode_text(&entry.title()),
        encode_text(&entry.hardware()),
        entry.share_of_best.map(percent).unwrap_or_default(),
    )?;
    let mut remarks = entry.remarks();
    if let Some((Speed { value, low, high }, figure)) = group.bar(entry).zip(entry.figure()) {
        let class = if entry.result.outcome == Outcome::Ok {
            "bar"
        } else {
            "bar doubtful"
        };
        let [width, left, span] = [value, low, high - low].map(|share| share * 100.0);
        writeln!(
            f,
            r#"<div class="track"><div class="{class}" style="width:{width:.2}%"></div><div class="interval" style="left:{left:.2}%;width:{span:.2}%"></div></div><b class="figure">{figure}</b>"#
        )?;
        if let Some(interval) = entry.result.interval_text() {
            remarks = format!("{interval}; {remarks}");
        }
    }
    writeln!(f, "<small>{}</small></div>", encode_text(&remarks))
}

fn curves(f: &mut fmt::Formatter<'_>, group: &Group) -> fmt::Result {
    let series = Vec::from_iter(group.sweeps().into_iter().map(|sweep| Series {
        name: Some(format!("{}: {}", sweep.key, sweep.title())),
        dots: sweep.curve.iter().filter_map(Dot::of_score).collect(),
    }));
    if series.is_empty() {
        return Ok(());
    }
    writeln!(
        f,
        "{}<p>{}</p>",
        Plot::by_threads("Horses by thread count", series),
        Dot::LEGEND
    )
}

fn setups(f: &mut fmt::Formatter<'_>, ranking: &Ranking) -> fmt::Result {
    writeln!(f, "<h2>Set-ups</h2>")?;
    for entry in ranking.groups.iter().flat_map(|group| &group.entries) {
        let (key, title) = (&entry.key, entry.title());
        writeln!(
            f,
            r#"<details><summary><span class="key">{key}</span> {}</summary>"#,
            encode_text(&title)
        )?;
        html::definitions(f, html::setup_lines(&entry.result))?;
        writeln!(f, "</details>")?;
    }
    Ok(())
}
