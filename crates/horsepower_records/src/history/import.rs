//! Adds another machine's scores to the history, once each.

use std::{
    collections::HashSet,
    env, fmt,
    fs::File,
    io::{self, BufWriter, Seek, Write},
    path::Path,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::source::{Failure, read_documents};
use crate::{
    Error, RunResult, Skipped,
    jsonl::{self, Appender},
    text::plural,
};

/// What [`DataDir::import`](crate::DataDir::import) did. It displays as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// Scores that are new to the history.
    pub added: usize,
    /// Scores that the history had, or that the files held more than once.
    pub already_there: usize,
    /// Results that a run would not have recorded either, such as those of a fixed count.
    pub not_scores: usize,
    /// The lines of other histories that could not be read. Show each as a warning.
    pub skipped: Vec<Skipped>,
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (added, known) = (plural(self.added, "score"), self.already_there);
        write!(f, "Added {added}; {known} already there")?;
        match self.not_scores {
            0 => write!(f, "."),
            1 => write!(f, "; 1 result is not a score."),
            others => write!(f, "; {others} results are not scores."),
        }
    }
}

/// The scores of every file, checked and waiting to be added.
pub(crate) struct Incoming {
    /// A temporary file with a line for each score, so that memory holds none of them.
    lines: BufWriter<File>,
    /// The identity of the score on each line, or `None` if the line was withdrawn.
    identities: Vec<Option<u128>>,
    hints: HashSet<Hint>,
    report: Imported,
}

impl Incoming {
    pub fn read(files: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let lines = tempfile::tempfile().map_err(Error::writing(&env::temp_dir()))?;
        let mut incoming = Self {
            lines: BufWriter::new(lines),
            identities: Vec::new(),
            hints: HashSet::new(),
            report: Imported::default(),
        };
        files
            .iter()
            .try_for_each(|file| incoming.read_file(file.as_ref()))?;
        Ok(incoming)
    }

    /// Holds the history's lock from looking for the scores until they are added.
    pub fn add_to(self, history: &Path) -> Result<Imported, Error> {
        self.append_new(history).map_err(Error::writing(history))
    }

    fn read_file(&mut self, path: &Path) -> Result<(), Error> {
        if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
        {
            let reason = "CSV holds only a part of each result; export with `scores --json`";
            return Err(Error::invalid(path, reason));
        }
        let mut file = File::open(path).map_err(Error::reading(path))?;
        let (first_line, not_scores) = (self.identities.len(), self.report.not_scores);
        let fault = match read_documents(&file, &mut |result, line| self.add(result, line)) {
            Ok(()) => return Ok(()),
            Err(Failure::Io(error)) => return Err(Error::reading(path)(error)),
            Err(Failure::Parse(fault)) => Error::parsing(path)(fault),
        };

        // It may be a history with damaged lines, which is still good line by line.
        if !path.is_file() {
            return Err(fault);
        }
        self.identities[first_line..].fill(None);
        self.report.not_scores = not_scores;
        let (mut skipped, mut any_result) = (Skipped::new(path), false);
        let read_line = |number, line: &str| {
            match RunResult::parse(line) {
                Ok(result) => {
                    any_result = true;
                    self.add(&result, line)?;
                }
                Err(error) => skipped.add(number, &error),
            }
            Ok(())
        };
        let read = file
            .rewind()
            .and_then(|()| jsonl::for_each_line(file, read_line));
        read.map_err(Error::reading(path))?;
        self.report.skipped.extend(skipped.if_any());
        if any_result { Ok(()) } else { Err(fault) }
    }

    fn add(&mut self, result: &RunResult, line: &str) -> io::Result<()> {
        if result.score().is_none() {
            self.report.not_scores += 1;
            return Ok(());
        }
        self.identities.push(Some(identity(result)?));
        self.hints.insert(Hint {
            date: result.date,
            horses: result.horses,
        });
        writeln!(self.lines, "{line}")
    }

    fn append_new(mut self, history: &Path) -> io::Result<Imported> {
        let mut lines = self.lines.into_inner()?;
        lines.rewind()?;
        let mut history = Appender::lock(history)?;
        let mut known = HashSet::new();
        history.for_each_line(|_, line| {
            let is_unlike =
                serde_json::from_str(line).is_ok_and(|hint| !self.hints.contains(&hint));
            if !is_unlike && let Ok(result) = RunResult::parse(line) {
                known.insert(identity(&result)?);
            }
            Ok(())
        })?;
        history.append(|out| {
            jsonl::for_each_line(lines, |number, line| {
                match self.identities[number - 1].map(|identity| known.insert(identity)) {
                    Some(true) => {
                        self.report.added += 1;
                        writeln!(out, "{line}")?;
                    }
                    Some(false) => self.report.already_there += 1,
                    None => {}
                }
                Ok(())
            })
        })?;
        Ok(self.report)
    }
}

/// Two fields that are quick to parse, and tell nearly all results apart.
#[derive(PartialEq, Eq, Hash, Deserialize)]
struct Hint {
    date: Option<Timestamp>,
    horses: Option<u32>,
}

/// A hash of every known field, which is the same however another tool has laid them out.
fn identity(result: &RunResult) -> io::Result<u128> {
    let mut bytes = Vec::new();
    result.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes,
        ShortFloats,
    ))?;
    Ok(xxh3_128(&bytes))
}

/// Some tools keep only 15 digits of a number.
struct ShortFloats;

impl serde_json::ser::Formatter for ShortFloats {
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        // Adding zero turns -0 into 0.
        out.write_all(&(value as f32 + 0.0).to_le_bytes())
    }
}
