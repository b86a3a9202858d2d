//! Scores by thread count.

use horsepower_budget::Limit;
use horsepower_records::{Machine, RunResult, Setup, Sweep};
use horsepower_topology::Topology;
use serde_json::json;

use crate::samples::{json, score, searched, setup, sweep};

/// Six performance cores with SMT, and eight efficiency cores.
fn hybrid() -> Topology {
    let mut recording =
        "/sys/devices/cpu_core/cpus:0-11\n/sys/devices/cpu_atom/cpus:12-19\n".to_owned();
    for cpu in 0..20 {
        let (first, last) = if cpu < 12 {
            (cpu & !1, cpu | 1)
        } else {
            (cpu, cpu)
        };
        recording +=
            &format!("/sys/devices/system/cpu/cpu{cpu}/topology/core_cpus_list:{first}-{last}\n");
    }
    Topology::from_recording(&recording).unwrap()
}

fn swept(topology: &Topology, scores: &[(usize, f64)]) -> Sweep {
    let mut sweep = Sweep::new(topology);
    for &(threads, horses) in scores {
        sweep.push(searched(
            Setup {
                threads,
                machine: Machine::of(topology),
                ..setup()
            },
            horses,
        ));
    }
    sweep
}

#[test]
fn small_machines_try_every_count_and_large_ones_a_few() {
    let counts = |cpus| Sweep::thread_counts(&Topology::uniform(cpus));
    assert_eq!(counts(1), [1]);
    assert_eq!(counts(6), [1, 2, 3, 4, 5, 6]);
    assert_eq!(counts(96), [1, 2, 4, 8, 16, 32, 48, 64, 96]);
    assert_eq!(
        Sweep::thread_counts(&hybrid()),
        [1, 2, 3, 4, 6, 8, 10, 14, 16, 17, 20]
    );
}

#[test]
fn speedup_and_efficiency_are_against_the_fewest_threads_with_a_score() {
    let sweep = swept(&Topology::uniform(8), &[(8, 3000.0), (1, 0.5), (2, 1000.0)]);
    let report = json(&sweep);
    let column = |name: &str| {
        json!(
            report["points"]
                .as_array()
                .unwrap()
                .iter()
                .map(|point| &point[name])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(column("threads"), json!([1, 2, 8]));
    assert_eq!(column("horses"), json!([null, 1000, 3000]));
    assert_eq!(column("speedup"), json!([null, 1.0, 3.0]));
    assert_eq!(column("efficiency"), json!([null, 1.0, 0.75]));
    assert!(
        sweep
            .to_string()
            .ends_with("Speed-up is against 2 threads.")
    );
    assert_eq!(sweep.exit_status(), 0);
}

#[test]
fn slower_cpus_are_marked_where_they_come_in() {
    let sweep = swept(
        &hybrid(),
        &[
            (1, 1000.0),
            (6, 5800.0),
            (14, 9600.0),
            (20, 10_400.0),
            (24, 10_000.0),
        ],
    );
    let marks = json!([
        {"threads": 7, "name": "efficiency cores"},
        {"threads": 15, "name": "SMT siblings"},
        {"threads": 21, "name": "more threads than CPUs"},
    ]);
    assert_eq!(json(&sweep)["marks"], marks);
    assert_eq!(json(&swept(&hybrid(), &[(6, 5800.0)]))["marks"], json!([]));

    let chart = sweep.to_string();
    let expected = "
  Threads  Horses  Speed-up  Efficiency  Outcome
        1   1,000     1.00x        100%  ok       ██▌
        6   5,800     5.80x         97%  ok       ██████████████▌
  -- from 7 threads: efficiency cores --
       14   9,600     9.60x         69%  ok       ████████████████████████
  -- from 15 threads: SMT siblings --
       20  10,400    10.40x         52%  ok       ██████████████████████████
";
    assert!(chart.contains(expected), "{chart}");
    let html = sweep.to_html();
    assert_eq!(
        (
            html.matches("<circle").count(),
            html.matches("SMT siblings").count()
        ),
        (10, 3)
    );
}

#[test]
fn names_stay_text_in_a_report_that_loads_nothing() {
    let markup = "</dd><script>alert(1)</script>&amp;";
    let mut result = searched(setup(), 1000.0);
    result.label = Some(markup.into());
    (result.setup.model.name, result.setup.kernel) = (markup.into(), markup.into());
    let mut sweep = Sweep::new(&Topology::uniform(2));
    sweep.push(result);
    let html = sweep.to_html();
    assert_eq!(
        html.matches("&lt;/dd&gt;&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;")
            .count(),
        3
    );
    for loader in ["<script", "src=", "href=", "url(", "@import"] {
        assert!(!html.contains(loader), "{loader}");
    }
}

#[test]
fn a_sweep_with_no_score_says_so() {
    let mut sweep = Sweep::new(&Topology::uniform(2));
    assert_eq!(sweep.to_string(), "No thread count was scored.");
    sweep.push(RunResult::hidden(setup()));
    assert!(sweep.to_string().ends_with("hidden"));
    assert!(sweep.to_html().contains("No thread count has a score."));
    assert_eq!(sweep.exit_status(), 1);
}

#[test]
fn a_sweep_of_unfinished_searches_has_no_score_and_is_no_failure() {
    let slow = Setup {
        target_fps: 0.1,
        ..setup()
    };
    let mut sweep = Sweep::new(&Topology::uniform(2));
    sweep.push(searched(slow, 500_000.0));
    assert_eq!(json(&sweep)["points"][0]["horses"], json!(null));
    assert!(sweep.to_string().ends_with("too-short"));
    assert_eq!(sweep.exit_status(), 0);
}

#[test]
fn an_efficiency_above_100_percent_is_explained() {
    let explained = sweep(&[(1, 1000), (2, 2200), (4, 4200), (8, 7000)]);
    for report in [explained.to_string(), explained.to_html()] {
        assert!(
            report.contains("At 2, 4 threads: efficiency is above 100%"),
            "{report}"
        );
    }
    let rounds_to_100 = sweep(&[(1, 1000), (2, 2004)]);
    assert!(!rounds_to_100.to_string().contains("above 100%"));
}

#[test]
fn only_points_that_the_cpu_limited_give_a_speedup() {
    let mut limited = sweep(&[(2, 2000), (4, 3000)]);
    for threads in [1, 8] {
        let mut result = score(900);
        (result.setup.threads, result.limited_by) = (threads, Limit::Gpu);
        limited.push(result);
    }
    let report = json(&limited);
    let points = report["points"].as_array().unwrap();
    let speedups = Vec::from_iter(points.iter().map(|point| point["speedup"].as_f64()));
    assert_eq!(speedups, [None, Some(1.0), Some(1.5), None]);
    for report in [limited.to_string(), limited.to_html()] {
        assert!(
            report.contains("At 1, 8 threads: the GPU limited the count"),
            "{report}"
        );
    }
}
