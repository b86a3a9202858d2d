//! CSV, for spreadsheets and scripts.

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
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns.iter().map(|(name, _)| name))?;
        for row in rows {
            writer.write_record(columns.iter().map(|(_, cell)| cell(&row)))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    };
    written().expect("rows of text of one length are written to memory")
}
