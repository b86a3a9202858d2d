//! The horse as a signed distance field, in metres. +Y is up, +Z is forward, and +X is its left.
//!
//! Only the left half is described. The right is its mirror image.

mod body;
mod hair;
mod head;
mod primitives;

use glam::DVec3;

use head::Head;
use primitives::{SmoothUnion, Sweep, smooth_subtract, smooth_union};

use crate::skeleton::MANE;

/// A box around the left half.
pub const BOUNDS: [DVec3; 2] = [DVec3::new(0.0, -0.021, -1.3), DVec3::new(0.36, 2.2, 1.65)];

pub struct HorseSdf {
    trunk: SmoothUnion,
    neck: SmoothUnion,
    foreleg: SmoothUnion,
    hind_leg: SmoothUnion,
    hooves: SmoothUnion,
    mane: SmoothUnion,
    /// One for each joint of the mane.
    pub tufts: [Sweep; MANE.len()],
    forelock: SmoothUnion,
    tail: SmoothUnion,
    pub head: Head,
}

/// What the skin is made of. Every material but the coat forms patches with sharp borders.
#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    Coat,
    Hair,
    Hoof,
    Eye,
    Nostril,
}

/// The signed distance from one point to each part. They decide its colour and skin weights.
pub struct PartDistances {
    pub trunk: f64,
    pub neck: f64,
    pub head: f64,
    pub ear: f64,
    pub foreleg: f64,
    pub hind_leg: f64,
    pub hoof: f64,
    pub mane: f64,
    pub forelock: f64,
    pub tail: f64,
}

impl PartDistances {
    /// The distance to everything that the coat covers.
    pub fn flesh(&self) -> f64 {
        let body = smooth_union(self.trunk, self.neck, 0.05);
        let body = smooth_union(body, self.foreleg, 0.045);
        let body = smooth_union(body, self.hind_leg, 0.045);
        smooth_union(body, smooth_union(self.head, self.ear, 0.02), 0.03)
    }

    /// The distance to the mane, the forelock and the tail.
    pub fn hair(&self) -> f64 {
        smooth_union(self.mane, self.forelock, 0.02).min(self.tail)
    }
}

impl HorseSdf {
    pub fn new() -> Self {
        let neck = body::neck();
        Self {
            trunk: body::trunk(),
            foreleg: body::foreleg(),
            hind_leg: body::hind_leg(),
            hooves: body::hooves(),
            mane: hair::mane(&neck),
            tufts: MANE.map(hair::tuft),
            forelock: hair::forelock(),
            tail: hair::tail(),
            head: Head::new(),
            neck,
        }
    }

    pub fn parts(&self, point: DVec3) -> PartDistances {
        let point = point.with_x(point.x.abs());
        PartDistances {
            trunk: self.trunk.distance(point),
            neck: self.neck.distance(point),
            head: self.head.distance(point),
            ear: self.head.ear_distance(point),
            foreleg: self.foreleg.distance(point),
            hind_leg: self.hind_leg.distance(point),
            hoof: self.hooves.distance(point),
            mane: self
                .tufts
                .iter()
                .fold(self.mane.distance(point), |mane, tuft| {
                    smooth_union(mane, tuft.distance(point), 0.015)
                }),
            forelock: self.forelock.distance(point),
            tail: self.tail.distance(point),
        }
    }

    /// The signed distance to the skin.
    pub fn distance(&self, point: DVec3) -> f64 {
        let parts = self.parts(point);
        let horse = smooth_union(
            smooth_union(parts.flesh(), parts.hair(), 0.008),
            parts.hoof,
            0.008,
        );
        smooth_subtract(horse, point.y, 0.006)
    }

    /// The skin's outward direction, ignoring what is smaller than `scale_m`.
    pub fn normal(&self, point: DVec3, scale_m: f64) -> DVec3 {
        gradient_direction(|point| self.distance(point), point, scale_m)
    }

    /// The outward direction of one material alone, which gives its border a hard edge.
    pub fn normal_of(&self, material: Material, point: DVec3) -> DVec3 {
        let field = |point| match material {
            Material::Coat | Material::Nostril => self.parts(point).flesh(),
            Material::Hair => self.parts(point).hair(),
            Material::Hoof => smooth_subtract(self.hooves.distance(point), point.y, 0.006),
            Material::Eye => self.head.eye.distance(point),
        };
        gradient_direction(field, point, 0.01)
    }

    /// The patch nearest to a point on the left half's skin, and the signed distance to its border.
    pub fn nearest_patch(&self, point: DVec3) -> (Material, f64) {
        let parts = self.parts(point);
        let others = [
            (Material::Hoof, body::above_coronet(point)),
            (Material::Eye, self.head.eye.distance(point) - 0.002),
            (Material::Nostril, self.head.nostril.distance(point) - 0.003),
        ];
        let hair = (Material::Hair, parts.hair() - parts.flesh());
        others.into_iter().fold(
            hair,
            |nearest, patch| if patch.1 < nearest.1 { patch } else { nearest },
        )
    }
}

fn gradient_direction(field: impl Fn(DVec3) -> f64, point: DVec3, step_m: f64) -> DVec3 {
    let slopes =
        DVec3::AXES.map(|axis| field(point + axis * step_m) - field(point - axis * step_m));
    DVec3::from_array(slopes).normalize_or(DVec3::Y)
}
