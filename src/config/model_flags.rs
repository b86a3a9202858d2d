//! The flags that correct a model, in both directions. Doc comments on fields are the text of `--help`.

use std::path::{Path, PathBuf};

use bevy_horsepower::{Overrides, Role};
use clap::Args;
use horsepower_settings::parse::within;

use super::values::for_role;

#[derive(Args)]
#[command(next_help_heading = "Correcting a model")]
pub struct ModelFlags {
    /// A .glb or .gltf file of more clips, joined by joint name. It may repeat
    #[arg(long, value_name = "FILE")]
    pub clips: Vec<PathBuf>,
    /// Its height in metres
    #[arg(long, value_name = "METRES", value_parser = within(0.01_f32, 100.0))]
    height: Option<f32>,
    /// The axis that it faces in its file: +z, -z, +x or -x
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    facing: Option<horsepower_anim::Facing>,
    /// The clip for a role (idle, graze, alert, walk, trot, canter, gallop), such as gallop=Run
    #[arg(long, value_name = "ROLE=CLIP", value_parser = for_role(|clip| Ok(clip.to_owned())))]
    role: Vec<(Role, String)>,
    /// The ground speed of a gait's clip in m/s, such as walk=1.2
    #[arg(long, value_name = "ROLE=SPEED", value_parser = for_role(within(0.01_f32, 50.0)))]
    speed: Vec<(Role, f32)>,
    /// Leave root motion in the gait clips
    #[arg(long)]
    keep_root_motion: bool,
}

impl ModelFlags {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.height_m = self.height;
        overrides.facing = self.facing;
        overrides.clips.extend(self.role.iter().cloned());
        overrides.speeds_mps.extend(self.speed.iter().copied());
        overrides.keep_root_motion = self.keep_root_motion;
        overrides.clip_files.clone_from(&self.clips);
        overrides
    }
}

/// The flags that give a model and its `overrides`, to paste into a shell.
pub fn model_flags(file: Option<&Path>, overrides: &Overrides) -> String {
    let mut words = Vec::new();
    let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), quoted(&value)]);
    if let Some(file) = file {
        add("--model", file.display().to_string());
    }
    for file in &overrides.clip_files {
        add("--clips", file.display().to_string());
    }
    if let Some(height_m) = overrides.height_m {
        add("--height", height_m.to_string());
    }
    if let Some(facing) = overrides.facing {
        add("--facing", facing.to_string());
    }
    for (role, clip) in &overrides.clips {
        add("--role", format!("{role}={clip}"));
    }
    for (role, speed_mps) in &overrides.speeds_mps {
        add("--speed", format!("{role}={speed_mps}"));
    }
    words.extend(
        overrides
            .keep_root_motion
            .then(|| "--keep-root-motion".to_owned()),
    );
    words.join(" ")
}

/// A clip's name comes from a stranger's file, so no shell may read it as a command.
fn quoted(word: &str) -> String {
    if !cfg!(windows) {
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    // Only double quotes work in both `cmd` and PowerShell. The panel gives a clip by its index if
    // its name has more than these can hold.
    let is_plain = |letter: char| letter.is_alphanumeric() || "+-=._".contains(letter);
    if word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use clap::FromArgMatches;

    use super::*;

    #[test]
    fn the_flags_to_copy_give_the_same_overrides() {
        let mut overrides = Overrides::default();
        overrides.clip_files = vec!["my clips/it's $here.glb".into(), "b.glb".into()];
        (overrides.height_m, overrides.facing) = (Some(0.35), "-x".parse().ok());
        overrides
            .clips
            .insert(Role::Gallop, "Armature|Fast run".into());
        overrides.speeds_mps.insert(Role::Walk, 1.25);
        overrides.keep_root_motion = true;

        let words = shlex::split(&model_flags(None, &overrides)).unwrap();
        let command = ModelFlags::augment_args(clap::Command::new("test").no_binary_name(true));
        let flags = ModelFlags::from_arg_matches(&command.get_matches_from(words)).unwrap();
        assert_eq!(flags.overrides(), overrides);
    }
}
