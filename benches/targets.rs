//! The whole program against its speed targets, as ratios within one run.

mod support;
#[path = "support/turns.rs"]
mod turns;

use horsepower_records::RunResult;

use self::support::row;
use self::turns::run;

fn medians<const N: usize>(
    flags: [&str; 2],
    figures: impl Fn(&RunResult, &RunResult) -> [f64; N],
) -> [f64; N] {
    turns::medians(5, || {
        let [a, b] = flags.map(|flags| run(&format!("bench {flags}")));
        figures(&a, &b)
    })
}

fn main() {
    let slower = |a: &RunResult, b: &RunResult| a.frame_ms.p50 / b.frame_ms.p50;

    let one_thread = "--horses 2000 --frames 40 --threads 1";
    let [frame, herd_share, horse_us] = medians(
        [&format!("{one_thread} --kernel reference"), one_thread],
        |plain, tuned| {
            [
                slower(plain, tuned),
                100.0 * tuned.stage_ms.herd / plain.frame_ms.mean,
                tuned.frame_ms.p50 / 2.0,
            ]
        },
    );
    row(
        "One horse, one frame, one thread",
        format!("{horse_us:.2} µs"),
        "",
    );
    row(
        "Whole frame against the reference kernel",
        format!("{frame:.2}x"),
        "at least 5.5x",
    );
    row(
        "Herd step, as a share of the reference's frame",
        format!("{herd_share:.2}%"),
        "under 2%",
    );

    let threads = [
        "--horses 20000 --frames 15 --threads 1",
        "--horses 20000 --frames 30 --threads 2",
    ];
    let [speed_up] = medians(threads, |one, two| [slower(one, two)]);
    row(
        "Two threads against one",
        format!("{speed_up:.2}x"),
        "at least 1.9x",
    );

    let [growth] = medians(
        ["--horses 200000 --frames 5", "--horses 20000 --frames 30"],
        |many, few| [slower(many, few)],
    );
    row(
        "200,000 horses against 20,000",
        format!("{growth:.2}x"),
        "at most 11x",
    );

    let large = run("bench --horses 100000 --frames 10 --threads 1");
    let serial = large.stage_ms.serial / large.frame_ms.mean;
    row(
        "Serial share, 100,000 horses, one thread",
        format!("{:.3}%", 100.0 * serial),
        "at most 0.5%",
    );
    let projected = 1.0 / (serial + (1.0 - serial) / 64.0);
    row(
        "  projected from that alone, not measured: 64 threads",
        format!("{projected:.0}x"),
        "",
    );
}
