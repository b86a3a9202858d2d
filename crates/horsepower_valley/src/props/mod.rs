//! The meshes of trees and rocks.

mod lod;
mod rock;
mod tree;
mod tree_parts;

pub(crate) use self::lod::PropLod;
use self::tree_parts::TreeBuilder;
use crate::mesh::Mesh;
use crate::scatter::{Prop, PropKind};
use crate::terrain;

impl Prop {
    pub(crate) fn add_to(self, mesh: &mut Mesh, lod: PropLod) {
        let foot = terrain::on_ground(self.at);
        let grow = match self.kind {
            PropKind::Rock => return rock::add(mesh, foot, self.radius_m, lod, self.rng),
            PropKind::Broadleaf => tree::oak,
            PropKind::Birch => tree::birch,
            PropKind::Poplar => tree::poplar,
            PropKind::Conifer => tree::spruce,
            PropKind::Pine => tree::pine,
        };
        grow(&mut TreeBuilder::new(
            mesh,
            foot,
            self.radius_m,
            lod,
            self.rng,
        ));
    }
}

#[cfg(test)]
mod tests {
    use glam::{IVec2, Vec3Swizzles};

    use super::*;
    use crate::Valley;
    use crate::scatter::prop_in;

    fn props() -> Vec<Prop> {
        let cells = (-24..24).flat_map(|x| (-24..8).map(move |y| IVec2::new(x, y)));
        cells.filter_map(|cell| prop_in(cell, None)).collect()
    }

    #[test]
    fn every_kind_of_tree_grows_near_the_wide_view() {
        use PropKind::*;
        for kind in [Broadleaf, Birch, Poplar, Conifer, Pine] {
            assert!(
                props().iter().filter(|prop| prop.kind == kind).count() >= 5,
                "{kind:?}"
            );
        }
    }

    #[test]
    fn no_part_of_any_prop_reaches_above_the_clear_height() {
        for prop in props() {
            for lod in [PropLod::Fine, PropLod::Near, PropLod::Middle, PropLod::Far] {
                let mut mesh = Mesh::default();
                prop.add_to(&mut mesh, lod);
                for at in mesh.positions {
                    assert!(
                        at.y <= Valley::default().clear_height(at.xz()),
                        "{prop:?} at {at}"
                    );
                }
            }
        }
    }
}
