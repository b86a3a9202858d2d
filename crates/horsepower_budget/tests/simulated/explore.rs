use crate::{demo::*, machine::*};
use horsepower_budget::*;
use std::time::Duration;
fn show<const N: usize>(name: &str, cols: [&str; N], f: impl Fn(u64) -> [f64; N]) {
    if let Ok(o) = std::env::var("ONLY")
        && !o.split(",").any(|o| name.contains(o))
    {
        return;
    }
    let rows: Vec<_> = (0..20).map(|s| (f(s), s)).collect();
    print!("{name:28}");
    for c in 0..N {
        let mut v: Vec<_> = rows.iter().map(|r| (r.0[c], r.1)).collect();
        v.sort_by(|a, b| a.0.total_cmp(&b.0));
        print!(
            " |{} {:.2} {:.2} {:.2}#{}",
            cols[c], v[0].0, v[10].0, v[19].0, v[19].1
        );
    }
    println!();
}
fn basic(name: &str, m: Machine, fps: f64, slot: f64) {
    show(
        name,
        ["t", "lo", "hi", "swing%", "rev", "fps", "spike", "lim"],
        |s| {
            let mut d = Demo::at_fps(m, fps, s);
            let c = m.count_in(slot);
            let a = d.run(6.0);
            let b = d.run(30.0);
            [
                a.settling_s(b.least().midpoint(b.most())),
                b.least() / c,
                b.most() / c,
                b.swing() * 100.,
                b.reversals() as f64,
                b.fps(),
                a.slowest_s() / slot,
                d.controller.limit() as u8 as f64,
            ]
        },
    );
}
#[test]
fn explore() {
    for c in [50., 2e6] {
        for n in [0.02, 0.05] {
            let m = Machine {
                noise: n,
                ..Machine::holding(c)
            };
            basic(&format!("cpu {c} {n}"), m, 30., TARGET_S);
            for tell in [true, false] {
                show(&format!("step {c} {n} {tell}"), ["half", "double"], |s| {
                    let mut d = Demo::new(m, s);
                    d.run(6.0 + s as f64 * 0.013);
                    d.running.machine.cpu.per_horse_s *= 2.0;
                    if tell {
                        d.controller.capacity_changed();
                    }
                    let a = d.run(6.0).settling_s(c / 2.);
                    d.running.machine = m;
                    if tell {
                        d.controller.capacity_changed();
                    }
                    [a, d.run(6.0).settling_s(c)]
                });
            }
        }
    }
    let m = Machine::holding(20000.);
    basic("wander", Machine { wander: 0.02, ..m }, 30., TARGET_S);
    basic("hitch", Machine { hitches: 0.02, ..m }, 30., TARGET_S);
    basic(
        "fixed25",
        Machine {
            cpu: Cost::filling(25., 2000.),
            ..m
        },
        30.,
        TARGET_S,
    );
    for f in [1., 5., 144.] {
        basic(&format!("fps {f}"), m, f, 1. / f);
    }
    for f in [3., 15.] {
        basic(
            &format!("gpu {f}"),
            Machine {
                gpu: Cost::filling(f, 5000.),
                ..m
            },
            30.,
            TARGET_S,
        );
    }
    basic(
        "gpu known60",
        Machine {
            gpu: Cost::filling(3., 5000.),
            reported_hz: Some(60.),
            ..m
        },
        30.,
        TARGET_S,
    );
    basic(
        "gpu known240 quiet",
        Machine {
            noise: 0.003,
            gpu: Cost::filling(3., 5000.),
            reported_hz: Some(240.),
            ..m
        },
        30.,
        TARGET_S,
    );
    basic(
        "gpu floor16.7",
        Machine {
            noise: 0.02,
            gpu: Cost::filling(16.67, 5000.),
            reported_hz: Some(60.),
            ..m
        },
        30.,
        TARGET_S,
    );
    basic(
        "gpu floor20",
        Machine {
            noise: 0.02,
            gpu: Cost::filling(20., 5000.),
            ..m
        },
        30.,
        TARGET_S,
    );
    basic(
        "gpu flat 30",
        Machine {
            gpu: Cost {
                fixed_s: 0.030,
                per_horse_s: 1e-9,
            },
            ..m
        },
        30.,
        TARGET_S,
    );
    for (v, hz, fps, slot) in [
        (Vsync::Strict(60.), 60., 30., TARGET_S),
        (Vsync::Strict(59.94), 60., 60., 1. / 59.94),
        (Vsync::Strict(144.), 144., 30., 4. / 144.),
        (Vsync::Strict(60.), 60., 144., 1. / 60.),
        (Vsync::Queued(60.), 60., 30., TARGET_S),
        (Vsync::Queued(60.), 60., 60., 1. / 60.),
    ] {
        for known in [true, false] {
            let m = Machine {
                vsync: v,
                reported_hz: known.then_some(hz),
                ..m
            };
            basic(&format!("v {v:?} {fps} {known}"), m, fps, slot);
            basic(
                &format!("vg {v:?} {fps} {known}"),
                Machine {
                    gpu: Cost::filling(3., 5000.),
                    ..m
                },
                fps,
                slot,
            );
        }
    }
    for f in [20., 25.] {
        for (k, n, w, h) in [
            (None, 0.15, 0.04, 0.01),
            (Some(60.), 0.15, 0.0, 0.01),
            (None, 0.08, 0.02, 0.0),
            (None, 0.25, 0.06, 0.04),
        ] {
            let m = Machine {
                reported_hz: k,
                noise: n,
                wander: w,
                hitches: h,
                ..Machine::software_renderer(f, 600.)
            };
            show(
                &format!("soft {f} {k:?} {n}"),
                ["fps3-8", "fps10-15", "fps60", "least", "swing"],
                |s| {
                    let mut d = Demo::new(m, s);
                    d.run(3.);
                    let a = d.run(5.);
                    d.run(2.);
                    let b = d.run(5.);
                    let c = d.run(30.);
                    [a.fps(), b.fps(), c.fps(), c.least(), c.swing()]
                },
            );
        }
    }
    for (name, m) in [
        ("50", Machine::holding(50.)),
        ("2e4", m),
        ("2e6", Machine::holding(2e6)),
        ("n5", Machine { noise: 0.05, ..m }),
        ("w1", Machine { wander: 0.01, ..m }),
        ("w3", Machine { wander: 0.03, ..m }),
        ("w10", Machine { wander: 0.1, ..m }),
        ("hitch", Machine { hitches: 0.01, ..m }),
        (
            "gpu",
            Machine {
                gpu: Cost::filling(10., 5000.),
                ..m
            },
        ),
        ("soft", Machine::software_renderer(22., 600.)),
        (
            "vsync",
            Machine {
                vsync: Vsync::Strict(60.),
                ..m
            },
        ),
    ] {
        for e in [Effort::Quick, Effort::Full] {
            let (ok, cover) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
            show(
                &format!("score {name} {e:?}"),
                ["err%", "width%", "time", "okerr"],
                |s| {
                    let mut r = Running::new(m, s);
                    let mut q = ScoreSearch::new(30., e, 4_000_000);
                    let c = m.capacity();
                    let est = loop {
                        q.observe(r.frame(q.count()).total);
                        if let Some(e) = q.finish() {
                            break e;
                        }
                    };
                    let err = (est.count as f64 / c - 1.) * 100.;
                    ok.set(ok.get() + (est.verdict == Verdict::Ok) as u32);
                    cover.set(
                        cover.get()
                            + (est.interval[0] as f64 <= c && c <= est.interval[1] as f64) as u32,
                    );
                    [
                        err,
                        (est.interval[1] - est.interval[0]) as f64 / c * 100.,
                        r.now_s,
                        if est.verdict == Verdict::Ok {
                            err.abs()
                        } else {
                            0.
                        },
                    ]
                },
            );
            if cover.get() > 0 {
                println!("     ok {} cover {}", ok.get(), cover.get());
            }
        }
    }
    let _ = Duration::ZERO;
}
