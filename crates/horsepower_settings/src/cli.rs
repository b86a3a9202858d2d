//! The settings' flags, as groups for clap's `#[command(flatten)]`.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, Error, FromArgMatches};
use horsepower_topology::Topology;

use crate::conflicts;
use crate::definitions::{Tuning, flags};
use crate::flag::{FieldFlag, Section};

/// Every setting's flag. Each flag's clap id is its long name, such as `target-fps`.
///
/// ```
/// use clap::Parser;
/// use horsepower_settings::{SettingFlags, Tuning};
///
/// #[derive(Parser)]
/// struct Cli {
///     #[command(flatten)]
///     settings: SettingFlags,
/// }
///
/// let cli = Cli::parse_from(["demo", "--horses", "10k"]);
/// assert_eq!(cli.settings.apply(Tuning::default()).fixed_count, Some(10_000));
/// ```
#[derive(Clone, Debug)]
pub struct SettingFlags(GivenFlags);

/// The flags under the heading "Tuning", for a command that draws nothing and chooses its own
/// thread and horse counts.
#[derive(Clone, Debug)]
pub struct SweepFlags(GivenFlags);

impl SettingFlags {
    /// `base`, with each given flag in place of its setting.
    ///
    /// A setting of `base` that would defeat a flag goes back to its default. For example,
    /// `--target-fps` clears a fixed count. Conflicts over threads are judged on this machine's CPUs.
    #[must_use]
    pub fn apply(&self, base: Tuning) -> Tuning {
        self.0.apply(base)
    }

    /// Whether the flag with this long name, such as `slow-worker`, was given.
    ///
    /// `full-detail` and `no-full-detail` are two flags, of which only the later counts as given.
    ///
    /// # Panics
    ///
    /// If no setting has such a flag.
    pub fn is_given(&self, flag: &str) -> bool {
        let mut args = flags().into_iter().flat_map(|flag| flag.args);
        assert!(
            args.any(|arg| arg.get_id() == flag),
            "no setting has the flag --{flag}"
        );
        self.0.is_given(flag)
    }
}

impl SweepFlags {
    /// As [`SettingFlags::apply`].
    #[must_use]
    pub fn apply(&self, base: Tuning) -> Tuning {
        self.0.apply(base)
    }
}

/// A parsed command line, and the sections of flags that it was offered.
#[derive(Clone, Debug)]
struct GivenFlags {
    matches: ArgMatches,
    sections: &'static [Section],
}

impl GivenFlags {
    fn apply(&self, mut tuning: Tuning) -> Tuning {
        for flag in flags_in(self.sections) {
            (flag.apply)(&self.matches, &mut tuning);
        }
        conflicts::resolve(&mut tuning, |flag| self.is_given(flag), Topology::detect);
        tuning
    }

    /// The command may have a flag of its own with the same name, as `sweep` has `--threads`.
    fn is_given(&self, name: &str) -> bool {
        let mut offered = flags_in(self.sections).flat_map(|flag| flag.args);
        offered.any(|arg| arg.get_id() == name)
            && self.matches.value_source(name) == Some(ValueSource::CommandLine)
    }
}

fn flags_in(sections: &[Section]) -> impl Iterator<Item = FieldFlag<Tuning>> {
    flags()
        .into_iter()
        .filter(|flag| sections.contains(&flag.section))
}

macro_rules! impl_args {
    ($group:ident, $sections:expr) => {
        impl Args for $group {
            fn augment_args(command: Command) -> Command {
                command.args(flags_in($sections).flat_map(|flag| flag.args))
            }

            fn augment_args_for_update(command: Command) -> Command {
                Self::augment_args(command)
            }
        }

        impl FromArgMatches for $group {
            fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
                Ok(Self(GivenFlags {
                    matches: matches.clone(),
                    sections: $sections,
                }))
            }

            fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
                self.0.matches.clone_from(matches);
                Ok(())
            }
        }
    };
}

impl_args!(
    SettingFlags,
    &[Section::General, Section::Tuning, Section::Drawing]
);
impl_args!(SweepFlags, &[Section::Tuning]);
