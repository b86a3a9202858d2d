//! The CPU workload does the work that its name promises.

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_kernel_gives_the_pinned_hash() {
    let pinned: Value = serde_json::from_str(include_str!("../../assets/cpu-2.json")).unwrap();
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

#[test]
fn the_doctor_tests_every_kernel_and_needs_no_display_or_adapter() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("doctor --json report.json");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let output = command.env("WGPU_BACKEND", "noop").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");
    assert!(
        text.contains("Adapters    none\n") && !text.contains(".rs"),
        "{text}"
    );

    let report = std::fs::read(sandbox.path("report.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    assert_eq!(report["kernel"], horsepower_anim::Kernel::best().name());
    let checks = report["self_test"].as_array().unwrap();
    assert_eq!(checks.len(), horsepower_anim::Kernel::available().count());
    assert!(checks.iter().all(|check| check["hash"] == check["pinned"]));
    assert!(!sandbox.path("home").exists());
}
