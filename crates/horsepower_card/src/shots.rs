use crate::samples::*;
#[test]
fn shots() {
    use horsepower_anim::*;
    let h = BakedModel::new(
        &Model::open(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../assets/horse.glb"
        ))
        .unwrap(),
        &Overrides::default(),
    )
    .unwrap();
    let w = |n: &str, b: Vec<u8>| {
        std::fs::write(format!("/work/scratch/shots/card-{n}.png"), b).unwrap()
    };
    for (n, r) in [
        ("single", desktop()),
        ("passes", laptop()),
        ("vm", virtual_machine()),
        ("overloaded", overloaded()),
        (
            "fixed",
            result(
                10000,
                serde_json::json!({"method":"fixed","frame_interval_ms":[33.1,33.5],"settings":{"work":{"skinning":"gpu"}}}),
            ),
        ),
    ] {
        w(n, crate::of_result(&r, &h));
    }
    for (n, r) in [
        ("sweep", hybrid_sweep()),
        ("live-sweep", gpu_bound_sweep()),
        ("one-point", sweep([1], |_| ())),
    ] {
        w(n, crate::of_sweep(&r, &h));
    }
}
