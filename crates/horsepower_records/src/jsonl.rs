//! An append-only file with one JSON document on each line.
//!
//! Each line stands alone and carries its own format version. Nothing is ever rewritten, so a
//! kill, a full disk or an older Horsepower cannot harm the lines before.

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use crate::{Error, file_system, format::ParseError, read::MAX_DOCUMENT_MIB, text::plural};

/// A message lists this many line numbers at most.
const MAX_LISTED_LINES: usize = 5;
/// Large enough that taking a lock for each read costs nothing.
const READ_BYTES: usize = 256 << 10;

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

impl Skipped {
    pub(crate) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            damaged: Vec::new(),
            newer: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, number: usize, error: &ParseError) {
        match error {
            ParseError::Damaged(_) => self.damaged.push(number),
            ParseError::Newer(_) => self.newer.push(number),
        }
    }

    pub(crate) fn if_any(self) -> Option<Self> {
        (!self.damaged.is_empty() || !self.newer.is_empty()).then_some(self)
    }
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

/// Calls `visit` with the number, from 1, and the text of each line that is not blank.
pub(crate) fn for_each_line(
    source: impl Read,
    mut visit: impl FnMut(usize, &str) -> io::Result<()>,
) -> io::Result<()> {
    let utf8 = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .build(source);
    let mut reader = BufReader::with_capacity(READ_BYTES, utf8);
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if (&mut reader)
            .take(MAX_DOCUMENT_MIB << 20)
            .read_until(b'\n', &mut bytes)?
            == 0
        {
            break;
        }
        if !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        // Joining two machines' files leaves a byte order mark in the middle.
        let (line, _) = UTF_8.decode_with_bom_removal(&bytes);
        if !line.trim().is_empty() {
            visit(number, line.trim())?;
        }
    }
    Ok(())
}

/// The lines that a file had at one moment. They can be read again and again, while it grows.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    path: PathBuf,
    bytes: u64,
}

impl Snapshot {
    /// A missing file has no lines.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let length = File::open(path).and_then(|file| {
            file_system::lock_shared(&file)?;
            Ok(file.metadata()?.len())
        });
        let bytes = match length {
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            length => length.map_err(Error::reading(path))?,
        };
        Ok(Self {
            path: path.to_owned(),
            bytes,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn for_each_line(
        &self,
        visit: impl FnMut(usize, &str) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.bytes == 0 {
            return Ok(());
        }
        for_each_line(
            LockEachRead(File::open(&self.path)?).take(self.bytes),
            visit,
        )
    }

    /// Offers each line to `accept`, and returns those that it refused.
    pub fn scan(
        &self,
        mut accept: impl FnMut(usize, &str) -> Result<(), ParseError>,
    ) -> Result<Option<Skipped>, Error> {
        let mut skipped = Skipped::new(&self.path);
        self.for_each_line(|number, line| {
            accept(number, line).unwrap_or_else(|error| skipped.add(number, &error));
            Ok(())
        })
        .map_err(Error::reading(&self.path))?;
        Ok(skipped.if_any())
    }
}

/// On Windows, a read fails while a writer holds the lock. Holding it between reads too would let
/// `scores --csv | less` block every run that has a score to record.
struct LockEachRead(File);

impl Read for LockEachRead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        file_system::lock_shared(&self.0)?;
        let read = self.0.read(buffer);
        file_system::unlock(&self.0)?;
        read
    }
}

/// Every line that `parse` accepts, in order. A missing file has none.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl Fn(&str) -> Result<T, ParseError>,
) -> Result<(Vec<T>, Option<Skipped>), Error> {
    let mut entries = Vec::new();
    let skipped =
        Snapshot::of(path)?.scan(|_, line| parse(line).map(|entry| entries.push(entry)))?;
    Ok((entries, skipped))
}

/// Adds a line, and returns once it is on the disk.
pub(crate) fn append(path: &Path, entry: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(entry)?;
    Appender::lock(path)?.append(|out| writeln!(out, "{line}"))
}

/// A file that nobody else can read or write until this is dropped.
pub(crate) struct Appender(File);

impl Appender {
    pub fn lock(path: &Path) -> io::Result<Self> {
        // Not append mode, in which Windows cannot shorten a file. The lock does the same job.
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        file_system::lock(&file)?;
        if is_utf16(&file)? {
            return Err(io::Error::other("it was saved as UTF-16; save it as UTF-8"));
        }
        Ok(Self(file))
    }

    pub fn for_each_line(
        &mut self,
        visit: impl FnMut(usize, &str) -> io::Result<()>,
    ) -> io::Result<()> {
        self.0.rewind()?;
        for_each_line(&self.0, visit)
    }

    /// Adds all the lines that `write` gives, or none, and returns once they are on the disk.
    pub fn append(
        mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let line_break: &[u8] = if ends_mid_line(&self.0)? { b"\n" } else { b"" };
        let length = self.0.seek(SeekFrom::End(0))?;
        let write_all = || {
            let mut out = BufWriter::new(&self.0);
            out.write_all(line_break)?;
            write(&mut out)?;
            out.flush()?;
            file_system::sync(&self.0)
        };
        write_all().inspect_err(|_| {
            // If this fails too, readers skip the half line.
            let _ = self.0.set_len(length);
        })
    }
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
