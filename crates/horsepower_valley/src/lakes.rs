//! The surfaces of the valley's lakes.

use glam::{Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, outward_at};
use crate::terrain::{LAKES, Lake};
use crate::water::bed_color;

/// The surfaces of the lakes. They extend under the banks, so the terrain forms the shoreline.
pub fn lakes() -> Mesh {
    const SPOKES: u32 = 40;
    /// Each ring's distance inside the shore, as a share of the way to the middle.
    const RINGS: [f32; 5] = [-0.15, 0.0, 0.12, 0.35, 1.0];
    const DEPTH_M: f32 = 3.5;
    let mut mesh = Mesh::default();
    for lake in &LAKES {
        let (first, centre) = (
            mesh.next_index(),
            Vec3::new(lake.centre.x, lake.level_m(), lake.centre.y),
        );
        for inside in RINGS {
            for spoke in 0..=SPOKES {
                let way = outward_at(spoke as f32 / SPOKES as f32);
                let position = centre + way * shore_radius_m(lake, way) * (1.0 - inside);
                mesh.vertex(position, Vec3::Y, bed_color(DEPTH_M * inside));
            }
        }
        mesh.grid(first, SPOKES + 1, RINGS.len() as u32);
    }
    mesh
}

/// How far the shore is from the lake's centre in a direction.
fn shore_radius_m(lake: &Lake, way: Vec3) -> f32 {
    (0..6).fold(lake.radius_m, |radius_m, _| {
        radius_m - lake.shore_distance_m(lake.centre + way.xz() * radius_m)
    })
}
