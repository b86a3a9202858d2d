//! The format version that every JSON document carries, and parsing such documents.

use jiff::{Timestamp, Unit};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The version changes only when a field is removed or changes meaning.
/// Readers ignore unknown fields.
pub(crate) const FORMAT: u64 = 1;
/// An `f64` holds every integer under this exactly.
const EXACT_INTEGERS_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Why a document cannot be used.
#[derive(Debug)]
pub(crate) enum ParseError {
    Newer(u64),
    Damaged(String),
}

impl ParseError {
    /// For a part of a file that was parsed alone, whose line and column would mislead.
    pub fn without_position(mut self) -> Self {
        if let Self::Damaged(reason) = &mut self {
            reason.truncate(reason.rfind(" at line ").unwrap_or(reason.len()));
        }
        self
    }
}

/// The date that a new document carries.
pub(crate) fn now() -> Option<Timestamp> {
    Timestamp::now().round(Unit::Second).ok()
}

/// Parses exactly one JSON document, and checks its version before anything else in it.
pub(crate) fn parse_value(text: &str) -> Result<Value, ParseError> {
    let damaged = |reason: &str| Err(ParseError::Damaged(reason.to_owned()));
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut document = match (documents.next(), documents.next()) {
        (None, _) => return damaged("it is empty"),
        (Some(Err(error)), _) if error.is_eof() => return damaged("it is cut short"),
        (Some(Err(error)), _) => return damaged(&format!("it is not JSON ({error})")),
        (_, Some(Err(error))) => return damaged(&format!("other text follows the JSON ({error})")),
        (_, Some(Ok(_))) => return damaged("it holds more than one JSON document"),
        (Some(Ok(document)), None) => document,
    };
    whole_floats_to_integers(&mut document);
    check_version(&document)?;
    Ok(document)
}

pub(crate) fn check_version(document: &Value) -> Result<(), ParseError> {
    let whole = document["format"]
        .as_f64()
        .filter(|format| format.fract() == 0.0);
    match whole.map(|format| format as u64) {
        Some(FORMAT) => Ok(()),
        Some(format) if format > FORMAT => Err(ParseError::Newer(format)),
        _ if document["format"] == "1" => Err(ParseError::Damaged(
            "its numbers are in quotes, as in \"format\": \"1\"".to_owned(),
        )),
        _ => Err(ParseError::Damaged(
            "it has no \"format\" version, so Horsepower did not write it".to_owned(),
        )),
    }
}

/// Parses one versioned document as a `T`.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
    let document = parse_value(text)?;
    // The text is tried first, because only its errors have a line number.
    let error = match serde_json::from_str(text) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error.to_string(),
    };
    if !error.starts_with("invalid type: floating point") {
        return Err(ParseError::Damaged(error));
    }
    serde_json::from_value(document).map_err(|remaining| {
        let remaining = remaining.to_string();
        let is_same = error.starts_with(&remaining);
        ParseError::Damaged(if is_same { error } else { remaining })
    })
}

/// JSON has one kind of number, and some tools write `1` back as `1.0`. Serde tells them apart.
fn whole_floats_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(whole_floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(whole_floats_to_integers),
        Value::Number(number) if number.is_f64() => {
            let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() < EXACT_INTEGERS_BELOW;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}
