//! The macro that turns the table in `definitions.rs` into [`Tuning`](crate::Tuning).
//!
//! It only repeats a call for each entry. The logic is in `setting.rs`, `stored.rs` and `flag.rs`.

macro_rules! settings {
    ($(
        $(#[$doc:meta])*
        $field:ident: $type:ty = $default:expr => {
            flag: $flag:expr,
            can_load: $can_load:expr,
            describe: $describe:expr,
            record: $record:expr,
        }
    )+) => {
        use $crate::setting::{Change, ResultEntry, Setting, differs};
        use $crate::stored::{Lenient, StoredValue};

        /// Every setting that a user can change while the herd runs.
        ///
        /// A saved field that is missing, misspelt or out of range reads as its default. The other
        /// fields are still read.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(from = "Stored")]
        #[non_exhaustive]
        pub struct Tuning {$(
            $(#[$doc])*
            #[serde(serialize_with = "StoredValue::save")]
            pub $field: $type,
        )+}

        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        struct Stored {
            $($field: Lenient<<$type as StoredValue>::Stored>,)+
        }

        struct Table {
            $($field: Setting<$type>,)+
        }

        static TABLE: Table = Table {
            $($field: Setting { can_load: $can_load, describe: $describe, record: $record },)+
        };

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl From<Stored> for Tuning {
            fn from(stored: Stored) -> Self {
                let default = Self::default();
                Self { $($field: TABLE.$field.load(stored.$field).unwrap_or(default.$field),)+ }
            }
        }

        impl Tuning {
            /// Copies the fields that differ between `before` and `after`.
            ///
            /// Call it on the saved settings, so that they get what the user changed in the overlay
            /// but not what a flag set for one run.
            pub fn adopt_changes(&mut self, before: &Self, after: &Self) {
                $(if differs(&before.$field, &after.$field) {
                    self.$field.clone_from(&after.$field);
                })+
            }

            /// The settings that differ from `before`. It allocates nothing if none does.
            pub fn changes_from(&self, before: &Self) -> Vec<Change> {
                [$(TABLE.$field.change(stringify!($field), &before.$field, &self.$field),)+]
                    .into_iter()
                    .flatten()
                    .collect()
            }

            /// What a result lists under `settings`. `draws` says whether the run had a renderer.
            ///
            /// Fields are listed as they are. First replace a `quality` of `auto` and the
            /// `slow_worker` with those that were in force.
            pub fn result_entries(&self, draws: bool) -> Vec<ResultEntry> {
                [$(TABLE.$field.result_entry(&self.$field, draws),)+]
                    .into_iter()
                    .flatten()
                    .collect()
            }
        }

        /// Each setting's flag, joined to its field.
        #[cfg(feature = "clap")]
        pub(crate) fn flags() -> Vec<$crate::flag::FieldFlag<Tuning>> {
            vec![$($flag.for_field::<Tuning>(|tuning| &mut tuning.$field),)+]
        }
    };
}

pub(crate) use settings;
