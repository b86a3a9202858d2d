//! Chooses and writes the numbers on a chart's axes.

/// Round whole numbers from zero up to `max`, in at most `steps` steps.
pub(super) fn ticks(max: f64, steps: u32) -> impl Iterator<Item = f64> {
    let least = (max / f64::from(steps + 1)).max(0.5);
    let power = 10_f64.powf(least.log10().floor());
    let round = [2.0, 5.0].map(|digit| digit * power).into_iter();
    let step = round
        .filter(|&step| step > least)
        .fold(10.0 * power, f64::min);
    let multiples = (0..=steps).map(move |index| f64::from(index) * step);
    multiples.take_while(move |&tick| tick <= max)
}

/// `1500000` as `1.5M`.
pub(super) fn abbreviated(tick: f64) -> String {
    match tick {
        1e6.. => format!("{}M", tick / 1e6),
        1e3.. => format!("{}k", tick / 1e3),
        _ => tick.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_whole_at_any_scale() {
        let labels = |max| ticks(max, 4).map(abbreviated).collect::<Vec<_>>().join(" ");
        assert_eq!(labels(1.0), "0 1");
        assert_eq!(labels(7.0), "0 2 4 6");
        assert_eq!(labels(340e3), "0 100k 200k 300k");
        assert_eq!(labels(1.6e6), "0 500k 1M 1.5M");
        assert_eq!(labels(16e6), "0 5M 10M 15M");
    }
}
