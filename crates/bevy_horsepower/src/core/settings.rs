//! How the crowd is computed and drawn.

use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_modifiers::Modifiers;
use horsepower_settings::{FarField, Skinning};

/// How the crowd is computed and drawn. Any field may change in any frame.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct CrowdSettings {
    /// The instruction set that poses and skins.
    pub kernel: Kernel,
    /// Where vertices are skinned.
    pub skinning: Skinning,
    /// Also poses and skins every animal's full mesh, seen or not, as the CPU score does.
    pub full_detail: bool,
    /// Spreads arrivals over frames, and lets animals grow in and shrink away. Without it the count
    /// changes at once.
    pub gradual: bool,
    /// With `gradual`, makes a change of count something to watch. Animals that are large on screen
    /// gallop in from the side of the picture, and off again as animals with no id. When the user
    /// asks for fewer threads, the pool keeps them until the animals that must go have shrunk away.
    pub gallops_in_and_off: bool,
    /// Who draws the animals that are under about 16 pixels tall. It is the GPU by default, and
    /// whenever more than one 3D camera is active.
    pub far_field: FarField,
    /// Animals farther than this from every camera, or behind it, choose their way only every few
    /// frames. They still move and animate in each. The herd then depends on where the cameras are.
    pub attention_m: Option<f32>,
    /// How animals are lit.
    pub shading: Shading,
    /// The triangles that near animals may add to what the coarsest level of detail needs.
    pub triangle_budget: u32,
    /// Animals nearer than this enter shadow maps. The rest have blob shadows.
    pub shadow_distance_m: f32,
    /// The dust behind a gallop. A transparent colour turns it off.
    pub dust: Color,
    /// The built-in pose modifiers, for animals that are large on screen. They need joints with the
    /// names of the demo's horse, and change only what is drawn. All are off by default.
    pub modifiers: Modifiers,
    /// How much of the sun's light the shadows of drifting clouds take, from 0 to 1. The ground's
    /// material can show the same shadows: see `Daylight`.
    pub cloud_shadows: f32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self {
            kernel: Kernel::best(),
            skinning: Skinning::default(),
            full_detail: false,
            gradual: true,
            gallops_in_and_off: false,
            far_field: FarField::Gpu,
            attention_m: None,
            shading: Shading::default(),
            triangle_budget: 1_000_000,
            shadow_distance_m: 80.0,
            dust: Color::NONE,
            modifiers: Modifiers::default(),
            cloud_shadows: 0.0,
        }
    }
}

/// How animals are lit.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// By vertex, from the brightest directional light, the ambient light and the fog. It is cheap
    /// enough for a software adapter, and receives no shadows.
    Simple,
    /// By Bevy's own lighting, with every light and shadow.
    #[default]
    Full,
}
