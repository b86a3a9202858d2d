//! The history, left on the disk apart from a summary of each result.

use std::{
    fmt,
    io::{self, Write},
};

use serde::{
    Serialize, Serializer,
    ser::{Error as _, SerializeSeq},
};

use super::{
    export::{COLUMNS, Entry, Report},
    index::{Index, IndexBuilder},
    table,
};
use crate::{Error, RunResult, Skipped, jsonl::Snapshot, spreadsheet::CsvWriter};

/// The same table, JSON and CSV as a [`History`](crate::History), for one of any length.
///
/// The JSON and CSV read the file again. Results that were recorded since are left out.
#[derive(Clone, Debug)]
pub struct Listing {
    file: Snapshot,
    index: Index,
    setup_descriptions: Vec<String>,
    skipped: Option<Skipped>,
}

impl Listing {
    pub(crate) fn read(file: Snapshot) -> Result<Self, Error> {
        let mut index = IndexBuilder::default();
        let skipped = file.scan(|number, line| index.add_line(number, line))?;
        let mut listing = Self {
            file,
            index: index.finish(),
            setup_descriptions: Vec::new(),
            skipped,
        };

        let mut descriptions = vec![String::new(); listing.index.setups.len()];
        let mut examples = Vec::from_iter(listing.index.example_rows());
        examples.sort_unstable();
        let described = listing.for_each_entry(examples, |entry| {
            descriptions[entry.setup - 1] = table::describe_setup(&entry.result);
            Ok(())
        });
        described.map_err(Error::reading(listing.file.path()))?;
        listing.setup_descriptions = descriptions;
        Ok(listing)
    }

    /// The lines that could not be read, if any. Show it as a warning.
    pub fn skipped(&self) -> Option<&Skipped> {
        self.skipped.as_ref()
    }

    /// Writes a header and a row for each result. No text in it can run as a spreadsheet's formula.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(COLUMNS, out)?;
        self.for_each_entry(0..self.index.rows.len(), |entry| writer.write(&entry))?;
        writer.finish()
    }

    pub(crate) fn has_number(&self, number: usize) -> bool {
        self.index.find(number).is_some()
    }

    /// The number and thread count of each result that has `label`, oldest first.
    pub(crate) fn labelled(&self, label: &str) -> Vec<(usize, usize)> {
        (self.index.rows.iter())
            .filter(|row| row.summary.label.as_deref() == Some(label))
            .map(|row| (row.number, self.index.setups[row.setup].threads))
            .collect()
    }

    /// The results that have `numbers`, which must ascend.
    pub(crate) fn results(
        &self,
        numbers: impl Iterator<Item = usize>,
    ) -> Result<Vec<RunResult>, Error> {
        let mut results = Vec::new();
        let rows = numbers.filter_map(|number| self.index.find(number));
        self.for_each_entry(rows, |entry| {
            results.push(entry.result);
            Ok(())
        })
        .map_err(Error::reading(self.file.path()))?;
        Ok(results)
    }

    /// Reads the results of `rows`, which must ascend.
    fn for_each_entry(
        &self,
        rows: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(Entry) -> io::Result<()>,
    ) -> io::Result<()> {
        let changed = || io::Error::other("the history was edited while it was being read");
        let mut rows = rows.into_iter().peekable();
        self.file.for_each_line(|number, line| {
            let Some(row) = rows.next_if(|&row| self.index.rows[row].number == number) else {
                return Ok(());
            };
            let result = RunResult::parse(line).map_err(|_| changed())?;
            visit(self.index.entry(row, result))
        })?;
        rows.next().map_or(Ok(()), |_| Err(changed()))
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        table::write(f, &self.index, self.setup_descriptions.iter())
    }
}

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Report::new(Entries(self), self.skipped()).serialize(serializer)
    }
}

/// Serialises each result as it is read.
struct Entries<'a>(&'a Listing);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let count = self.0.index.rows.len();
        let mut entries = serializer.serialize_seq(Some(count))?;
        // The serialiser's own error is kept, since it may be only a closed pipe.
        let mut failure = None;
        let read = self.0.for_each_entry(0..count, |entry| {
            entries.serialize_element(&entry).map_err(|error| {
                failure = Some(error);
                io::ErrorKind::Other.into()
            })
        });
        read.map_err(|error| failure.unwrap_or_else(|| S::Error::custom(error)))?;
        entries.end()
    }
}
