//! Finds the results in a file of any kind that `scores --import` takes, one at a time.

use std::{
    fmt,
    io::{self, BufReader, Read},
};

use serde::{
    Deserializer,
    de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

use super::export::Entry;
use crate::{
    RunResult,
    format::{self, ParseError},
    read::decoded,
};

/// Takes a result, and its JSON on one line with any fields that this version does not know.
pub(super) type Accept<'a> = &'a mut dyn FnMut(&RunResult, &str) -> io::Result<()>;

pub(super) enum Failure {
    Io(io::Error),
    Parse(ParseError),
}

/// Reads a series of JSON documents, however they are laid out, and stops at the first fault.
pub(super) fn read_documents(source: impl Read, accept: Accept) -> Result<(), Failure> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(decoded(source)));
    let mut reader = Reader {
        accept,
        failure: None,
    };
    loop {
        if let Err(error) = (&mut reader).deserialize(&mut json) {
            return Err(reader.failure.unwrap_or_else(|| explain(error)));
        }
        match json.end() {
            Err(error) if error.is_io() => return Err(explain(error)),
            Err(_) => {}
            Ok(()) => return Ok(()),
        }
    }
}

fn explain(error: serde_json::Error) -> Failure {
    let reason = match error.classify() {
        serde_json::error::Category::Io => return Failure::Io(error.into()),
        serde_json::error::Category::Eof => "it is empty or cut short".to_owned(),
        serde_json::error::Category::Syntax => format!("it is not JSON ({error})"),
        serde_json::error::Category::Data => error.to_string(),
    };
    Failure::Parse(ParseError::Damaged(reason))
}

struct Reader<'a> {
    accept: Accept<'a>,
    /// Serde's errors hold only text, so the cause is kept here.
    failure: Option<Failure>,
}

impl Reader<'_> {
    fn add(&mut self, mut fields: Map<String, Value>) -> Result<(), Failure> {
        // Its place in another machine's listing means nothing here.
        if fields.contains_key("best") && fields.contains_key("setup") {
            fields.retain(|name, _| !Entry::ADDED_FIELDS.contains(&name.as_str()));
        }
        let line = Value::Object(fields).to_string();
        let result =
            RunResult::parse(&line).map_err(|error| Failure::Parse(error.without_position()))?;
        (self.accept)(&result, &line).map_err(Failure::Io)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a result, a sweep or a list of scores")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (mut fields, mut is_container) = (Map::new(), false);
        while let Some(name) = entries.next_key::<String>()? {
            // A listing has `scores`, and a sweep has `points`, each of which has a `result`.
            let is_result = fields.contains_key("outcome");
            if !is_result && ["scores", "points", "result"].contains(&name.as_str()) {
                is_container = true;
                entries.next_value_seed(&mut *self)?;
            } else {
                fields.insert(name, entries.next_value()?);
            }
        }
        let outcome = match is_container {
            false => self.add(fields),
            true if fields.contains_key("format") => {
                format::check_version(&Value::Object(fields)).map_err(Failure::Parse)
            }
            true => Ok(()),
        };
        outcome.map_err(|failure| {
            self.failure = Some(failure);
            A::Error::custom("stopped")
        })
    }
}
