//! An append-only file with one JSON document on each line.
//!
//! Each line stands alone and carries its own format version. Nothing is ever rewritten, so a
//! kill, a full disk or an older Horsepower cannot harm the lines before.

use std::{
    fmt,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};
use serde::Serialize;

use crate::{Error, format::ParseError, read::decode, text::plural};

/// A message lists this many line numbers at most.
const MAX_LISTED_LINES: usize = 5;

/// The lines of a file that could not be used. They stay in the file. This displays as a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Not serialised: it may hold the user's name.
    #[serde(skip)]
    path: PathBuf,
    /// The numbers, from 1, of lines that are damaged.
    pub damaged: Vec<usize>,
    /// The numbers, from 1, of lines that a later Horsepower wrote.
    pub newer: Vec<usize>,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (&self.damaged, "damaged line"),
            (&self.newer, "newer-format line"),
        ];
        let parts = kinds
            .iter()
            .filter(|(lines, _)| !lines.is_empty())
            .map(|(lines, kind)| {
                let mut numbers: Vec<_> = lines
                    .iter()
                    .take(MAX_LISTED_LINES)
                    .map(usize::to_string)
                    .collect();
                if lines.len() > MAX_LISTED_LINES {
                    numbers.push("...".to_owned());
                }
                format!("{} (at {})", plural(lines.len(), kind), numbers.join(", "))
            });
        let parts = parts.collect::<Vec<_>>().join(" and ");
        write!(f, "skipped {parts} in {}", self.path.display())
    }
}

/// Every line that `parse` accepts, in order. A missing file has none.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl Fn(&str) -> Result<T, ParseError>,
) -> Result<(Vec<T>, Option<Skipped>), Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.lock_shared()?;
        file.read_to_end(&mut bytes)
    });
    if let Err(error) = read
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(Error::reading(path)(error));
    }

    let mut entries = Vec::new();
    let mut skipped = Skipped {
        path: path.to_owned(),
        damaged: Vec::new(),
        newer: Vec::new(),
    };
    for (line, number) in decode(&bytes).lines().zip(1..) {
        // Joining two machines' files leaves a byte order mark in the middle.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        match parse(line) {
            Ok(entry) => entries.push(entry),
            Err(ParseError::Damaged(_)) => skipped.damaged.push(number),
            Err(ParseError::Newer(_)) => skipped.newer.push(number),
        }
    }
    let any_skipped = !(skipped.damaged.is_empty() && skipped.newer.is_empty());
    Ok((entries, any_skipped.then_some(skipped)))
}

/// Adds a line, and returns once it is on the disk.
pub(crate) fn append(path: &Path, entry: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    // Not append mode, in which Windows cannot shorten a file. The lock does the same job.
    let mut file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    file.lock()?;
    if is_utf16(&file)? {
        return Err(io::Error::other("it was saved as UTF-16; save it as UTF-8"));
    }
    if ends_mid_line(&file)? {
        line.insert(0, b'\n');
    }
    let length = file.seek(SeekFrom::End(0))?;
    file.write_all(&line)
        .and_then(|()| file.sync_data())
        .inspect_err(|_| {
            // If this fails too, readers skip the half line.
            let _ = file.set_len(length);
        })
}

fn is_utf16(file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(2).read_to_end(&mut start)?;
    Ok(Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8))
}

/// Whether the last line break is missing, as after a kill or an edit by hand.
fn ends_mid_line(mut file: &File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}
