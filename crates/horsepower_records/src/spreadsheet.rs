//! CSV, for spreadsheets and scripts.

use std::io::{self, Write};

use crate::{FrameSample, result::ms};

/// A column's name, and how to fill it.
pub(crate) type Column<Row> = (&'static str, fn(&Row) -> String);

/// A header and a row for each frame, with times in milliseconds.
pub fn frames_csv(frames: &[FrameSample]) -> String {
    let columns: [Column<(usize, &FrameSample)>; _] = [
        ("frame", |(index, _)| index.to_string()),
        ("horses", |(_, frame)| frame.horses.to_string()),
        ("frame_ms", |(_, frame)| ms(frame.total).to_string()),
        ("herd_ms", |(_, frame)| ms(frame.herd).to_string()),
        ("animate_ms", |(_, frame)| ms(frame.animate).to_string()),
        ("serial_ms", |(_, frame)| ms(frame.serial).to_string()),
    ];
    to_csv(&columns, frames.iter().enumerate())
}

/// A header, and a line for each of `rows`.
pub(crate) fn to_csv<Row>(columns: &[Column<Row>], rows: impl Iterator<Item = Row>) -> String {
    let written = || -> Result<String, Box<dyn std::error::Error>> {
        let mut bytes = Vec::new();
        let mut writer = CsvWriter::new(columns, &mut bytes)?;
        for row in rows {
            writer.write(&row)?;
        }
        writer.finish()?;
        Ok(String::from_utf8(bytes)?)
    };
    written().expect("rows of text of one length are written to memory")
}

/// Writes a header, and then a line for each row.
pub(crate) struct CsvWriter<'a, Row, W: Write> {
    columns: &'a [Column<Row>],
    writer: csv::Writer<W>,
}

impl<'a, Row, W: Write> CsvWriter<'a, Row, W> {
    pub fn new(columns: &'a [Column<Row>], out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer
            .write_record(columns.iter().map(|(name, _)| name))
            .map_err(io_error)?;
        Ok(Self { columns, writer })
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let cells = self.columns.iter().map(|(_, cell)| cell(row));
        self.writer.write_record(cells).map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The library's own conversion hides the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
