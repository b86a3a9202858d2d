//! The files that a command reads and writes. They are checked before it does any work.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use horsepower_anim::Model;
use horsepower_anim::limits::FILE_BYTES;
use horsepower_records::{DataDir, Output, check_distinct};
use serde::Serialize;

use crate::config::{JsonFlag, ModelFlags, UsageError};

/// The files that no output may replace, each with what to call it.
pub struct Inputs(Vec<(&'static str, PathBuf)>);

impl Inputs {
    /// The user's scores, best times and settings are always among them.
    pub fn new() -> Self {
        let stored = DataDir::locate().map_or(Vec::new(), |data| data.files());
        let named = stored
            .into_iter()
            .map(|file| ("Horsepower's saved data", file));
        Self(named.collect())
    }

    pub fn with(mut self, name: &'static str, file: Option<&Path>) -> Self {
        self.0.extend(file.map(|file| (name, file.to_owned())));
        self
    }

    pub fn with_all(mut self, name: &'static str, files: &[PathBuf]) -> Self {
        self.0.extend(files.iter().map(|file| (name, file.clone())));
        self
    }

    /// A glTF file may keep its buffers and textures in other files.
    pub fn with_model(mut self, file: Option<&Path>, flags: &ModelFlags) -> Self {
        let clips = flags
            .clips
            .iter()
            .map(|file| ("a file of clips", file.as_path()));
        for (name, file) in file
            .map(|file| ("the model", file))
            .into_iter()
            .chain(clips)
        {
            let parts = model_parts(file).unwrap_or_default().into_iter();
            self.0
                .extend(parts.map(|part| ("a part of the model", file.with_file_name(part))));
            self.0.push((name, file.to_owned()));
        }
        self
    }

    /// Checks `--json` and the command's other outputs, each of which is a flag and its value.
    pub fn prepare_outputs<const N: usize>(
        &self,
        json: &JsonFlag,
        others: [(&'static str, &Option<PathBuf>); N],
    ) -> Result<(CommandOutput, [Option<Output>; N])> {
        let outputs: Vec<_> = (others.into_iter().chain([("--json", &json.json)]))
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect();
        let to_stdout = outputs.iter().filter(|(_, path)| path.as_os_str() == "-");
        let stdout_is_taken = match to_stdout.count() {
            0 => false,
            1 => true,
            _ => return Err(UsageError::of("only one output can be `-`")),
        };
        let inputs: Vec<_> = (self.0.iter())
            .map(|(name, path)| (*name, path.as_path()))
            .collect();
        check_distinct(&inputs, &outputs).map_err(UsageError::of)?;

        let prepare = |path: &Option<PathBuf>| path.as_ref().map(Output::prepare).transpose();
        let mut prepared = [const { None }; N];
        for (output, (_, path)) in prepared.iter_mut().zip(others) {
            *output = prepare(path)?;
        }
        let answer = CommandOutput {
            json: prepare(&json.json)?,
            stdout_is_taken,
        };
        Ok((answer, prepared))
    }
}

/// `None` for a file that the import will refuse. Reading a pipe here would block.
fn model_parts(file: &Path) -> Option<Vec<String>> {
    let can_read = |found: &fs::Metadata| found.is_file() && found.len() <= FILE_BYTES as u64;
    fs::metadata(file).ok().filter(can_read)?;
    Model::external_files(&fs::read(file).ok()?).ok()
}

/// Where a command's answer goes: as text for the terminal, and as JSON if asked.
pub struct CommandOutput {
    json: Option<Output>,
    /// The text gives way to any output that is standard output.
    stdout_is_taken: bool,
}

impl CommandOutput {
    /// The JSON is written even if the terminal has gone.
    pub fn write(self, answer: &(impl Display + Serialize)) -> Result<()> {
        let text = format!("{}\n", answer.to_string().trim_end());
        let printed = if self.stdout_is_taken {
            Ok(())
        } else {
            Output::prepare("-").and_then(|stdout| stdout.write(text))
        };
        self.json.map_or(Ok(()), |json| json.write_json(answer))?;
        Ok(printed?)
    }
}
