//! The kernel's small text files, under a root that tests can replace.

use std::fs;
use std::path::{Path, PathBuf};

use horsepower_topology::CpuId;

pub(super) struct Files {
    root: PathBuf,
}

impl Files {
    pub fn system() -> Self {
        Self { root: "/".into() }
    }

    /// A file's trimmed text, unless that is empty.
    pub fn text(&self, path: impl AsRef<Path>) -> Option<String> {
        let text = fs::read_to_string(self.root.join(path)).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The paths of what is in a folder.
    pub fn list(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// One of the files of a CPU's frequency driver.
    pub fn cpufreq(&self, cpu: CpuId, name: &str) -> Option<String> {
        self.text(format!("sys/devices/system/cpu/cpu{cpu}/cpufreq/{name}"))
    }

    /// Such a file that holds a frequency.
    pub fn cpufreq_mhz(&self, cpu: CpuId, name: &str) -> Option<f64> {
        let khz: u32 = self.cpufreq(cpu, name)?.parse().ok()?;
        (khz > 0).then(|| f64::from(khz) / 1e3)
    }

    /// Files with the given paths and text, which last as long as the folder.
    #[cfg(test)]
    pub fn made_up(files: &[(impl AsRef<Path>, &str)]) -> (tempfile::TempDir, Self) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        for (path, text) in files {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        (folder, Self { root })
    }
}
