//! The figures and the chart beside the score.

use horsepower_budget::{Limit, MAX_INTERFERENCE};
use horsepower_records::{
    Method, Outcome, Point, RunResult, SingleThread, Sweep, plural, with_commas,
};

use super::dotted;

/// Passes are plotted in minutes if the run took at least this long.
const MIN_SECONDS_FOR_MINUTES: f64 = 180.0;

#[derive(Debug)]
pub(crate) struct Panel {
    pub figures: Vec<Figure>,
    pub chart: Chart,
    /// Lines under the chart.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Figure {
    pub number: String,
    pub caption: String,
}

#[derive(Debug)]
pub(crate) enum Chart {
    Bars([Bar; 2]),
    Curve(Curve),
}

#[derive(Debug)]
pub(crate) struct Bar {
    pub name: String,
    pub horses: u32,
}

/// Horses against threads or time.
#[derive(Debug)]
pub(crate) struct Curve {
    /// From left to right.
    pub dots: Vec<Dot>,
    pub x_unit: &'static str,
    /// The values of x to label. If there are none, round ones are.
    pub x_labels: Vec<f64>,
    pub reference: Option<Reference>,
    /// The x at which each slower kind of CPU comes in, and its name.
    pub marks: Vec<(f64, String)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Dot {
    pub x: f64,
    pub horses: u32,
    /// Whether it is an `ok` measure of the CPU.
    pub is_reliable: bool,
}

/// A straight line to judge the curve by: horses = intercept + slope × x.
#[derive(Debug, PartialEq)]
pub(crate) struct Reference {
    pub name: &'static str,
    pub intercept: f64,
    pub slope: f64,
}

impl Panel {
    pub(super) fn of_result(result: &RunResult) -> Option<Self> {
        Self::of_passes(result).or_else(|| Self::of_single(result))
    }

    fn of_single(result: &RunResult) -> Option<Self> {
        let (single, horses) = (result.single.as_ref()?, result.score()?);
        let bars = [
            Bar {
                name: one_thread(single),
                horses: single.horses,
            },
            Bar {
                name: plural(result.setup.threads, "thread"),
                horses,
            },
        ];
        Some(Self {
            figures: single
                .speedup
                .map(|speedup| speedup_over(1, speedup))
                .into_iter()
                .collect(),
            chart: Chart::Bars(bars),
            notes: Vec::new(),
        })
    }

    fn of_passes(result: &RunResult) -> Option<Self> {
        let passes = &result.passes;
        let (first, last) = (passes.first()?, passes.last()?);
        let worst = passes.iter().map(|pass| pass.horses).min();
        let figures = [
            ("first", Some(with_commas(first.horses))),
            ("sustained", result.score().map(with_commas)),
            ("worst", worst.map(with_commas)),
            (
                "stability",
                result
                    .stability
                    .map(|share| format!("{:.1}%", share * 100.0)),
            ),
        ];
        let figures = (figures.into_iter()).filter_map(|(caption, number)| {
            Some(Figure {
                number: number?,
                caption: caption.to_owned(),
            })
        });
        let (x_unit, unit_seconds) = if last.seconds < MIN_SECONDS_FOR_MINUTES {
            ("seconds", 1.0)
        } else {
            ("minutes", 60.0)
        };
        let dots = passes.iter().map(|pass| Dot {
            x: pass.seconds / unit_seconds,
            horses: pass.horses,
            is_reliable: pass
                .interference
                .is_none_or(|share| share <= MAX_INTERFERENCE),
        });
        let dots: Vec<_> = dots.collect();
        let disturbed = (dots.iter().any(|dot| !dot.is_reliable))
            .then(|| "Other programs disturbed the hollow points.".to_owned());
        let single = result.single.as_ref().map(|single| {
            let score = format!("{}: {}", one_thread(single), with_commas(single.horses));
            let speedup = (single.speedup).map(|speedup| format!("{} speed-up", times(speedup)));
            dotted(speedup.into_iter().chain([score]))
        });
        Some(Self {
            figures: figures.collect(),
            chart: Chart::Curve(Curve {
                dots,
                x_unit,
                x_labels: Vec::new(),
                reference: result.score().map(|horses| Reference {
                    name: "sustained",
                    intercept: horses.into(),
                    slope: 0.0,
                }),
                marks: Vec::new(),
            }),
            notes: disturbed.into_iter().chain(single).collect(),
        })
    }

    /// There is none if no thread count has a score.
    pub(super) fn of_sweep(sweep: &Sweep, best: &RunResult) -> Option<Self> {
        let points = sweep.points();
        let base = (points.iter().find(|point| point.speedup.is_some()))
            .or_else(|| points.iter().find(|point| point.horses.is_some()))?;
        let base_horses = base.horses?;
        let speedup = (points.iter())
            .find(|point| point.result == best && point.threads > base.threads)
            .filter(|&peak| shows_scaling(base) && shows_scaling(peak))
            .and_then(|peak| peak.speedup);
        let base_score = Figure {
            number: with_commas(base_horses),
            caption: format!("on {}", plural(base.threads, "thread")),
        };
        let dots: Vec<_> = points.iter().filter_map(dot).collect();
        let note = (dots.iter().any(|dot| !dot.is_reliable))
            .then(|| "A hollow point is not a reliable measure of the CPU.".to_owned());
        // A mark lies between the last count without such a CPU and the first with one.
        let marks = (sweep.marks().into_iter())
            .map(|mark| (mark.threads as f64 - 0.5, mark.name.to_owned()));
        Some(Self {
            figures: (speedup
                .map(|speedup| speedup_over(base.threads, speedup))
                .into_iter())
            .chain([base_score])
            .collect(),
            chart: Chart::Curve(Curve {
                reference: (dots.len() > 1 && shows_scaling(base)).then(|| Reference {
                    name: "perfect scaling",
                    intercept: 0.0,
                    slope: f64::from(base_horses) / base.threads as f64,
                }),
                dots,
                x_unit: "threads",
                x_labels: points.iter().map(|point| point.threads as f64).collect(),
                marks: marks.collect(),
            }),
            notes: note.into_iter().collect(),
        })
    }
}

fn dot(point: &Point) -> Option<Dot> {
    Some(Dot {
        x: point.threads as f64,
        horses: point.horses?,
        is_reliable: point.result.outcome == Outcome::Ok && point.result.limited_by == Limit::Cpu,
    })
}

/// A count that the GPU or a cap limited says nothing of threads, nor does a live one that was
/// still moving. An unstable search is only imprecise.
fn shows_scaling(point: &Point) -> bool {
    let result = point.result;
    result.limited_by == Limit::Cpu
        && (result.outcome == Outcome::Ok || result.method == Method::Search)
}

fn one_thread(single: &SingleThread) -> String {
    match &single.core {
        Some(core) => format!("1 thread, {core}"),
        None => "1 thread".to_owned(),
    }
}

fn speedup_over(threads: usize, speedup: f64) -> Figure {
    Figure {
        number: times(speedup),
        caption: format!("speed-up over {}", plural(threads, "thread")),
    }
}

fn times(ratio: f64) -> String {
    let decimals = if ratio < 10.0 { 2 } else { 1 };
    format!("{ratio:.decimals$}×")
}
