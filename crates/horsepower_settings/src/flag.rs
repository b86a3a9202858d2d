//! How an entry of the table describes its flag, and the clap arguments made from that.

use std::fmt::Display;
use std::str::FromStr;

use clap::{Arg, ArgAction, ArgMatches};
use horsepower_anim::Kernel;

/// A flag's place in `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    /// With no heading.
    General,
    /// These are also the flags that `sweep` takes.
    Tuning,
    Drawing,
}

impl Section {
    fn heading(self) -> Option<&'static str> {
        match self {
            Self::General => None,
            Self::Tuning => Some("Tuning"),
            Self::Drawing => Some("Drawing"),
        }
    }
}

/// The flag of a setting of type `T`.
pub(crate) struct Flag<T> {
    /// The flag, and then its negation if it has one. Each one's id is its long name.
    args: Vec<Arg>,
    section: Section,
    read: Box<dyn Fn(&ArgMatches) -> Option<T>>,
}

impl Flag<bool> {
    /// A flag with no value, and its negation. The last one given wins.
    pub(crate) fn switch(on: &'static str, off: &'static str) -> Self {
        let arg = |name| {
            Arg::new(name)
                .long(name)
                .action(ArgAction::SetTrue)
                .overrides_with_all([on, off])
        };
        Self {
            args: vec![arg(on), arg(off).help(format!("Undo a saved --{on}"))],
            section: Section::General,
            read: Box::new(move |matches| {
                let is_on = matches.get_flag(on);
                (is_on || matches.get_flag(off)).then_some(is_on)
            }),
        }
    }

    /// For a switch that is on by default.
    pub(crate) fn negation_help(mut self, text: &'static str) -> Self {
        self.args[1] = self.args[1].clone().help(text);
        self
    }
}

impl<T: Clone + Send + Sync + 'static> Flag<T> {
    /// A flag that takes a value.
    pub(crate) fn value(
        name: &'static str,
        value_name: &'static str,
        parse: impl Fn(&str) -> Result<T, String> + Clone + Send + Sync + 'static,
    ) -> Self {
        let arg = Arg::new(name)
            .long(name)
            .value_name(value_name)
            .value_parser(parse)
            // So that `-1` is told the limits, and is not taken for an unknown flag.
            .allow_negative_numbers(true);
        Self {
            args: vec![arg],
            section: Section::General,
            read: Box::new(move |matches| matches.get_one(name).cloned()),
        }
    }

    pub(crate) fn section(self, section: Section) -> Self {
        Self { section, ..self }
    }

    pub(crate) fn help(mut self, text: &'static str) -> Self {
        self.args[0] = self.args[0].clone().help(text);
        self
    }

    pub(crate) fn for_field<S: 'static>(self, field: fn(&mut S) -> &mut T) -> FieldFlag<S> {
        let heading = self.section.heading();
        let args = self.args.into_iter().map(|arg| arg.help_heading(heading));
        FieldFlag {
            args: args.collect(),
            section: self.section,
            apply: Box::new(move |matches, settings| {
                if let Some(value) = (self.read)(matches) {
                    *field(settings) = value;
                }
            }),
        }
    }
}

/// A flag that sets a field of `S`. The field's type is erased, so that all flags fit in one list.
pub(crate) struct FieldFlag<S> {
    pub(crate) args: Vec<Arg>,
    pub(crate) section: Section,
    /// Sets the field if the flag was given.
    pub(crate) apply: Box<dyn Fn(&ArgMatches, &mut S)>,
}

/// Parses a value with its type's `FromStr`.
pub(crate) fn from_str<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

/// Parses `word` as `None`, and anything else with `parse`.
pub(crate) fn or_none<T>(
    word: &'static str,
    parse: impl Fn(&str) -> Result<T, String> + Clone,
) -> impl Fn(&str) -> Result<Option<T>, String> + Clone {
    move |text| {
        if text.trim().eq_ignore_ascii_case(word) {
            return Ok(None);
        }
        parse(text)
            .map(Some)
            .map_err(|error| format!("{error} (or use `{word}`)"))
    }
}

/// Parses `auto`, or the name of a kernel that this CPU runs.
pub(crate) fn kernel_name(auto: &'static str) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |text| {
        let kernel: Kernel = from_str(text)?;
        let is_auto = text.trim().eq_ignore_ascii_case(auto);
        Ok(if is_auto { auto } else { kernel.name() }.to_owned())
    }
}
