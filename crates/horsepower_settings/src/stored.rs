//! The saved form of a value. Another version of the program, or an editor, may have written it.

use horsepower_pool::SlowWorker;
use horsepower_topology::{CriticalPlacement, Placement};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize, Serializer};

use crate::choices::{FarField, Quality, Skinning};

/// A field that does not fail the whole file when it is missing or of the wrong type.
#[derive(Default, Deserialize)]
#[serde(untagged)]
pub(crate) enum Lenient<T> {
    Readable(T),
    Unreadable(IgnoredAny),
    #[default]
    #[serde(skip)]
    Missing,
}

impl<T> Lenient<T> {
    pub(crate) fn readable(self) -> Option<T> {
        match self {
            Self::Readable(value) => Some(value),
            Self::Unreadable(IgnoredAny) | Self::Missing => None,
        }
    }
}

/// A type that a setting can have.
pub(crate) trait StoredValue: Sized {
    type Stored: Serialize + DeserializeOwned;

    fn to_stored(&self) -> Self::Stored;
    fn from_stored(stored: Self::Stored) -> Option<Self>;

    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_stored().serialize(serializer)
    }
}

/// For the types whose serde form is their saved form.
macro_rules! stored_as_is {
    ($($type:ty),+) => {$(
        impl StoredValue for $type {
            type Stored = Self;

            fn to_stored(&self) -> Self {
                self.clone()
            }

            fn from_stored(stored: Self) -> Option<Self> {
                Some(stored)
            }
        }
    )+};
}

stored_as_is!(bool, u32, usize, f32, f64, String);
stored_as_is!(CriticalPlacement, FarField, Placement, Quality, Skinning);

impl<T: StoredValue> StoredValue for Option<T> {
    type Stored = Option<T::Stored>;

    fn to_stored(&self) -> Self::Stored {
        self.as_ref().map(T::to_stored)
    }

    fn from_stored(stored: Self::Stored) -> Option<Self> {
        stored.map_or(Some(None), |stored| T::from_stored(stored).map(Some))
    }
}

/// As on the command line: `1:1.5`.
impl StoredValue for SlowWorker {
    type Stored = String;

    fn to_stored(&self) -> String {
        self.to_string()
    }

    fn from_stored(stored: String) -> Option<Self> {
        stored.parse().ok()
    }
}
