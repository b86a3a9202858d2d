use horsepower_topology::{RecordingError, Topology};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::assert_invariants;
use crate::sysfs::Sysfs;
use crate::{macos, read, windows};

fn recordings() -> Vec<String> {
    let linux = Sysfs::laptop(2)
        .runs("cpu_capacity", &[(4, 1024), (6, 512)])
        .allowed("0-9");
    [linux.as_ref(), windows::LAPTOP, macos::LAPTOP]
        .map(str::to_owned)
        .into()
}

fn read_file(bytes: impl AsRef<[u8]>) -> Result<Topology, RecordingError> {
    let file = tempfile::NamedTempFile::with_prefix("Zoë's 馬 ").unwrap();
    std::fs::write(&file, bytes).unwrap();
    Topology::read_recording(&file)
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for clean in recordings() {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let saved = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', " \t\n\n    ").into_bytes(),
            clean.trim_end().into(),
            Vec::from_iter(clean.lines().rev()).join("\n").into_bytes(),
            [b"Voil\xe0, my machine:\n```\n", clean.as_bytes(), b"```\n"].concat(),
        ];
        for (index, bytes) in saved.iter().enumerate() {
            assert_eq!(read_file(bytes).unwrap(), read(&clean), "variant {index}");
        }
    }
}

#[test]
fn a_recording_made_by_the_first_release_opens_whole() {
    let machine = read_file(include_bytes!("../fixtures/recorded-by-0.1.0.txt")).unwrap();
    let expected = serde_json::json!({
        "cpu_name": "AMD EPYC",
        "logical_cpus": 2,
        "physical_cores": 2,
        "default_threads": 2,
        "classes": [{"name": "performance", "rank": 0, "cpus": [0, 1], "cores": 2}],
        "l2_groups": [{"cpus": [0], "bytes": 512 << 10}, {"cpus": [1], "bytes": 512 << 10}],
        "l3_groups": [{"cpus": [0, 1], "bytes": 32 << 20}],
        "numa_nodes": [{"id": 0, "cpus": [0, 1]}],
        "cores": [[0], [1]],
        "fill_order": [0, 1],
    });
    assert_eq!(serde_json::to_value(machine).unwrap(), expected);
}

#[test]
fn a_file_that_describes_no_cpu_is_refused() {
    for bytes in [
        &b""[..],
        b"\x89PNG\r\n\x1a\n\0\0",
        b"{\"logical_cpus\": 8}",
        b"/sys/devices/system/cpu/online:",
        b"/sys/devices/system/cpu/online:0-4294967295",
        b"/sys/devices/system/cpu/cpu0/online:0",
        b"/sys/devices/system/node/node0/cpulist:0-3",
        b"cpuset id=256 group=0 index=64",
        b"cpuset id=256 group=128 index=0",
        b"hw.logicalcpu: 0",
        b"hw.logicalcpu: 8193",
    ] {
        let result = read_file(bytes);
        assert!(
            matches!(result, Err(RecordingError::NoCpus)),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn an_unreadable_or_oversized_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cpus.txt");
    let error = || Topology::read_recording(&path).unwrap_err().to_string();
    assert!(error().contains("cpus.txt"));
    std::fs::File::create(&path)
        .unwrap()
        .set_len((32 << 20) + 1)
        .unwrap();
    assert!(error().ends_with("cpus.txt: a recording is at most 32 MiB"));
}

#[test]
fn control_characters_are_removed_from_a_name() {
    let machine = read("hw.ncpu: 1\nmachdep.cpu.brand_string: a\u{1b}[2Jb");
    assert_eq!(machine.cpu_name(), Some("a [2Jb"));
}

proptest! {
    #[test]
    fn a_damaged_recording_is_refused_or_valid(
        recording in select(recordings()),
        damage in prop::collection::vec(
            (any::<Index>(), select(&["", "0", "1", "3", "-1", "0-70", "2,5", "x", "18446744073709551615"][..])),
            1..30,
        ),
    ) {
        let mut lines = Vec::from_iter(recording.lines().map(str::to_owned));
        for (line, value) in damage {
            let line = line.get_mut(&mut lines);
            line.truncate(line.rfind([':', '=']).map_or(0, |separator| separator + 1));
            line.push_str(value);
        }
        if let Ok(machine) = Topology::from_recording(&lines.join("\n")) {
            assert_invariants(&machine);
        }
    }
}
