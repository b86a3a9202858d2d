//! The CPU workload does the work that its name promises.

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_kernel_gives_the_pinned_hash() {
    let pinned: Value = serde_json::from_str(include_str!("cpu-2.json")).unwrap();
    let command = pinned["command"].as_str().unwrap();
    for kernel in horsepower_anim::Kernel::available().map(|kernel| kernel.name()) {
        for skinning in ["cpu", "gpu"] {
            let args = command
                .replace("KERNEL", kernel)
                .replace("SKINNING", skinning);
            let result = Sandbox::new().json(args.trim_start_matches("horsepower"));
            assert_eq!(result["workload"], pinned["workload"]);
            let hash = pinned["state_hash"][kernel][skinning].as_str().unwrap();
            assert_eq!(result["state_hash"], hash, "{kernel}, {skinning}");
        }
    }
}
