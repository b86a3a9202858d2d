//! Puts the icon, version information and manifest in the Windows program.

use std::env;

use winresource::WindowsResource;

const ICON: &str = "assets/icon.ico";
const MANIFEST: &str = "packaging/windows/horsepower.manifest";

fn main() {
    // Without such a line, Cargo runs this again after a change to any file.
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed={ICON}");
    println!("cargo::rerun-if-changed={MANIFEST}");

    let compiled = WindowsResource::new()
        .set_icon_with_id(ICON, "1")
        .set_manifest_file(MANIFEST)
        .set("ProductName", "Horsepower")
        // Task Manager shows this as the program's name.
        .set("FileDescription", "Horsepower")
        .set("OriginalFilename", "horsepower.exe")
        .compile_for("horsepower");
    // The program works without them, and a type check from another OS has no resource compiler.
    if let Err(error) = compiled {
        println!("cargo::warning=horsepower.exe will have no icon or manifest: {error}");
    }
}
