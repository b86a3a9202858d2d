//! One entry of the table, and what is worked out from it.

use crate::stored::{Lenient, StoredValue};

/// The lines of an entry that need no command line. `definitions.rs` says what each means.
pub(crate) struct Setting<T> {
    pub(crate) can_load: fn(&T) -> bool,
    pub(crate) describe: fn(&T) -> String,
    pub(crate) record: Record<T>,
}

/// How a result lists a setting: its key, and a function that gives its text or leaves it out.
pub(crate) enum Record<T> {
    Never,
    /// It changes only how the same work is done.
    Tuning(&'static str, fn(&T) -> Option<String>),
    /// It changes the work, so results that differ in it cannot be compared.
    Work(&'static str, fn(&T) -> Option<String>),
    /// As `Work`, but only in a run that draws.
    DrawingWork(&'static str, fn(&T) -> Option<String>),
}

/// A setting as a result lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResultEntry {
    /// Whether it changes the work, so that results which differ in it cannot be compared.
    pub changes_work: bool,
    /// Its key in the result.
    pub key: &'static str,
    /// Its value as text.
    pub value: String,
}

/// A setting that has a new value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The name of its field, such as `threads`.
    pub field: &'static str,
    /// A few words on the new value, such as `8 threads`.
    pub description: String,
}

impl<T: StoredValue + PartialEq> Setting<T> {
    /// The saved value, if it is readable and valid.
    pub(crate) fn load(&self, stored: Lenient<T::Stored>) -> Option<T> {
        T::from_stored(stored.readable()?).filter(self.can_load)
    }

    pub(crate) fn change(&self, field: &'static str, before: &T, after: &T) -> Option<Change> {
        differs(before, after).then(|| Change {
            field,
            description: (self.describe)(after),
        })
    }

    pub(crate) fn result_entry(&self, value: &T, draws: bool) -> Option<ResultEntry> {
        let (changes_work, key, text) = match self.record {
            Record::Tuning(key, text) => (false, key, text),
            Record::Work(key, text) => (true, key, text),
            Record::DrawingWork(key, text) if draws => (true, key, text),
            Record::DrawingWork(..) | Record::Never => return None,
        };
        Some(ResultEntry {
            changes_work,
            key,
            value: text(value)?,
        })
    }
}

/// As `!=`, except that a NaN which stays a NaN has not changed.
pub(crate) fn differs<T: PartialEq>(before: &T, after: &T) -> bool {
    let is_nan = |value: &T| value.ne(value);
    before != after && !(is_nan(before) && is_nan(after))
}
