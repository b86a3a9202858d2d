//! Reads the clips' keys.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Accessor, Animation, Index, animation};

use super::accessor::{self, Accessors};
use super::document::{lookup, malformed};
use super::nodes::NodeOrder;
use super::notes::Notes;
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::check_limit;
use crate::{ImportError, limits, math};

/// A clip as the file has it. Its channels have no tolerances yet, and some may never move.
#[derive(Clone, Debug)]
pub(super) struct FileClip {
    pub name: String,
    pub clip: Clip,
    /// By node.
    pub morphs: BTreeMap<usize, MorphKeys>,
}

/// A channel of morph weights. They are read only if nothing else moves the model.
#[derive(Clone, Debug)]
pub(super) struct MorphKeys {
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub weights: Index<Accessor>,
}

pub(super) fn read(
    accessors: &Accessors,
    order: &NodeOrder,
    notes: &mut Notes,
) -> Result<Vec<FileClip>, ImportError> {
    check_counts(accessors)?;
    let mut reader = Reader {
        accessors,
        order,
        notes,
    };
    let animations = accessors.root.animations.iter().enumerate();
    animations
        .map(|(index, animation)| {
            let name = animation.name.clone().filter(|name| !name.is_empty());
            reader.clip(name.unwrap_or_else(|| format!("clip {index}")), animation)
        })
        .collect()
}

fn check_counts(&Accessors { root, .. }: &Accessors) -> Result<(), ImportError> {
    check_limit("clips", root.animations.len(), limits::CLIPS)?;
    let mut keys = 0_usize;
    for animation in &root.animations {
        for channel in &animation.channels {
            let sampler = lookup("sampler", &animation.samplers, channel.sampler)?;
            keys = keys.saturating_add(accessor::count(root, sampler.input)?);
        }
    }
    check_limit("keys", keys, limits::KEYS)
}

struct Reader<'a> {
    accessors: &'a Accessors<'a>,
    order: &'a NodeOrder,
    notes: &'a mut Notes,
}

impl Reader<'_> {
    fn clip(&mut self, name: String, animation: &Animation) -> Result<FileClip, ImportError> {
        let mut span: Option<(f32, f32)> = None;
        // Of two channels with one target, the later wins.
        let (mut channels, mut morphs) = (BTreeMap::new(), BTreeMap::new());
        for channel in &animation.channels {
            let sampler = lookup("sampler", &animation.samplers, channel.sampler)?;
            let node = self.order.skeleton_index(channel.target.node)?;
            let Some(interpolation) = self.interpolation(sampler)? else {
                continue;
            };
            let times = self.times(&name, sampler)?;
            let (Some(&first), Some(&last)) = (times.first(), times.last()) else {
                continue;
            };
            span = Some(span.map_or((first, last), |(a, b)| (a.min(first), b.max(last))));
            let property = match channel.target.path {
                Valid(animation::Property::Translation) => Property::Translation,
                Valid(animation::Property::Rotation) => Property::Rotation,
                Valid(animation::Property::Scale) => Property::Scale,
                // Parsing has removed the unknown paths, which leaves `weights`.
                _ => {
                    let weights = sampler.output;
                    morphs.insert(
                        node,
                        MorphKeys {
                            interpolation,
                            times,
                            weights,
                        },
                    );
                    continue;
                }
            };
            channels.insert(
                (node, property),
                self.channel(&name, sampler, interpolation, node, property, times)?,
            );
        }

        let (start_seconds, end_seconds) = span.unwrap_or_default();
        let clip = Clip {
            start_seconds,
            end_seconds,
            stated_speed: stated_speed(animation),
            channels: channels.into_values().collect(),
        };
        Ok(FileClip { name, clip, morphs })
    }

    /// `None`, with a note, if the sampler's keys cannot be interpreted.
    fn interpolation(
        &mut self,
        sampler: &animation::Sampler,
    ) -> Result<Option<Interpolation>, ImportError> {
        let is_known = |index| accessor::has_known_type(self.accessors.root, index);
        if !(is_known(sampler.input)? && is_known(sampler.output)?) {
            self.notes
                .add("Animation channels with an unknown accessor type were left out.");
            return Ok(None);
        }
        Ok(match sampler.interpolation {
            Valid(animation::Interpolation::Step) => Some(Interpolation::Step),
            Valid(animation::Interpolation::Linear) => Some(Interpolation::Linear),
            Valid(animation::Interpolation::CubicSpline) => Some(Interpolation::Cubic),
            Invalid => {
                self.notes
                    .add("Animation channels with an unknown interpolation were left out.");
                None
            }
        })
    }

    fn times(&self, clip: &str, sampler: &animation::Sampler) -> Result<Vec<f32>, ImportError> {
        let count = accessor::count(self.accessors.root, sampler.input)?;
        let what = format!("the key times of clip `{clip}`");
        let times = self
            .accessors
            .floats::<1>(&what, sampler.input, count, 1..=1)?
            .into_flattened();
        if let Some(&seconds) = times.iter().find(|t| t.abs() > limits::CLIP_SECONDS as f32) {
            return Err(ImportError::TooLong {
                clip: clip.to_owned(),
                seconds,
            });
        }
        if !times.is_sorted() {
            return Err(malformed(format!("{what} go backwards")));
        }
        Ok(times)
    }

    fn channel(
        &self,
        clip: &str,
        sampler: &animation::Sampler,
        interpolation: Interpolation,
        node: usize,
        property: Property,
        times: Vec<f32>,
    ) -> Result<Channel, ImportError> {
        let values_per_key = interpolation.values_per_key();
        let (what, count) = (
            &format!("the keys of clip `{clip}`"),
            times.len() * values_per_key,
        );
        let mut values: Vec<Vec4> = if property == Property::Rotation {
            let values = self
                .accessors
                .fractions(what, sampler.output, count, 4..=4)?;
            values.into_iter().map(Vec4::from_array).collect()
        } else {
            let values = self.accessors.floats(what, sampler.output, count, 3..=3)?;
            values
                .into_iter()
                .map(|value| Vec3::from_array(value).extend(0.0))
                .collect()
        };
        if property == Property::Rotation {
            for key in values
                .iter_mut()
                .skip(values_per_key / 2)
                .step_by(values_per_key)
            {
                *key = math::normalize_or(*key, Vec4::W);
            }
        }

        Ok(Channel {
            node,
            property,
            interpolation,
            times,
            values,
            tolerance: 0.0,
        })
    }
}

fn stated_speed(animation: &Animation) -> Option<f32> {
    let extras: serde_json::Value = serde_json::from_str(animation.extras.as_ref()?.get()).ok()?;
    Some(extras["speed_mps"].as_f64()? as f32).filter(|speed| (0.0..f32::MAX).contains(speed))
}
