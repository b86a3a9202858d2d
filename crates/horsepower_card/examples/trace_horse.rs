//! Writes `assets/gallop.json`: the outlines of the galloping horse that every card shows.

use std::{collections::BTreeSet, error::Error, fs, path::Path};

use glam::{IVec2, vec2};
use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Playback, Role};

const POSES: u8 = 8;
/// The phase of the stride at which the horse is at full stretch.
const FIRST_PHASE: f32 = 0.36;
const UNITS_PER_HEIGHT: f32 = 1000.0;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let model = Model::open(folder.join("../../assets/horse.glb"))?;
    let horse = BakedModel::new(&model, &Overrides::default())?;
    let mut lines = Vec::new();
    for pose in 0..POSES {
        let phase = (FIRST_PHASE + f32::from(pose) / f32::from(POSES)).fract();
        let outlines = outlines(&side_view(&horse, phase), horse.lods()[0].indices());
        lines.push(serde_json::to_string(&outlines)?);
    }
    let json = format!("[\n{}\n]\n", lines.join(",\n"));
    Ok(fs::write(folder.join("assets/gallop.json"), json)?)
}

/// Each vertex, with x forward and y down from the ground.
fn side_view(horse: &BakedModel, phase: f32) -> Vec<IVec2> {
    let playback = Playback {
        clips: [horse.clip_for(Role::Gallop); 2],
        phases: [phase; 2],
        blend: 0.0,
    };
    let mut floats = vec![0.0; horse.lods()[0].block_floats(Kernel::REFERENCE)];
    (Animator::default().pose(Kernel::REFERENCE, horse, 0, &[playback])).skin_f32(&mut floats);
    let scale = UNITS_PER_HEIGHT / horse.bounds().size().y;
    (floats.as_chunks::<6>().0.iter())
        .map(|&[_, up, forward, ..]| (vec2(forward, -up) * scale).round().as_ivec2())
        .collect()
}

/// The borders of the triangles that face one way, which cover the whole of a closed mesh's shadow.
fn outlines(points: &[IVec2], indices: &[u32]) -> Vec<Vec<[i32; 2]>> {
    let point = |index: u32| points[index as usize];
    let mut edges = BTreeSet::new();
    for &[a, b, c] in indices.as_chunks().0 {
        if (point(b) - point(a)).perp_dot(point(c) - point(a)) > 0 {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                // An edge that two triangles share is not on the border.
                if !edges.remove(&(to, from)) {
                    edges.insert((from, to));
                }
            }
        }
    }
    let mut outlines = Vec::new();
    while let Some(&(mut at, _)) = edges.first() {
        let mut outline = Vec::new();
        while let Some(&(from, to)) = edges.range((at, 0)..(at + 1, 0)).next() {
            edges.remove(&(from, to));
            outline.push(point(from).to_array());
            at = to;
        }
        outlines.push(outline);
    }
    outlines
}
