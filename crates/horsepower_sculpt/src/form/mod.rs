//! The horse as a signed-distance sculpture: metres, +Y up, facing +Z, its left towards +X.
//!
//! Only the left half is described. The right is its mirror image.

mod body;
mod hair;
mod head;
mod stroke;

use glam::DVec3;

use head::Head;
pub use head::{face_coordinates, on_head};
use stroke::{Mass, Stroke, blend, carve};

use crate::skeleton::MANE;

/// A box around the left half.
pub const BOUNDS: [DVec3; 2] = [DVec3::new(0.0, -0.021, -1.3), DVec3::new(0.36, 2.2, 1.65)];

pub struct Form {
    trunk: Mass,
    neck: Mass,
    foreleg: Mass,
    hind_leg: Mass,
    hooves: Mass,
    mane: Mass,
    /// One for each joint of the mane.
    pub tufts: [Stroke; MANE.len()],
    forelock: Mass,
    tail: Mass,
    pub head: Head,
}

/// What the skin is made of at some place. All but the coat are inlays, with crisp borders.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Coat,
    Hair,
    Hoof,
    Eye,
    Nostril,
}

/// The signed distance from one point to each part. Paint and skin weights follow from them.
pub struct Parts {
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

impl Parts {
    /// The distance to everything that the coat covers.
    pub fn flesh(&self) -> f64 {
        let body = blend(self.trunk, self.neck, 0.05);
        let body = blend(body, self.foreleg, 0.045);
        let body = blend(body, self.hind_leg, 0.045);
        blend(body, blend(self.head, self.ear, 0.02), 0.03)
    }

    /// The distance to the mane, the forelock and the tail.
    pub fn hair(&self) -> f64 {
        blend(self.mane, self.forelock, 0.02).min(self.tail)
    }
}

impl Form {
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

    pub fn parts(&self, point: DVec3) -> Parts {
        let point = point.with_x(point.x.abs());
        Parts {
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
                    blend(mane, tuft.distance(point), 0.015)
                }),
            forelock: self.forelock.distance(point),
            tail: self.tail.distance(point),
        }
    }

    /// The signed distance to the skin.
    pub fn distance(&self, point: DVec3) -> f64 {
        let parts = self.parts(point);
        let horse = blend(blend(parts.flesh(), parts.hair(), 0.008), parts.hoof, 0.008);
        carve(horse, point.y, 0.006)
    }

    /// The skin's outward direction, ignoring what is smaller than `scale_m`.
    pub fn normal(&self, point: DVec3, scale_m: f64) -> DVec3 {
        uphill(|point| self.distance(point), point, scale_m)
    }

    /// The outward direction of one cover alone, so that shading breaks at its border.
    pub fn normal_of(&self, cover: Cover, point: DVec3) -> DVec3 {
        let field = |point| match cover {
            Cover::Coat | Cover::Nostril => self.parts(point).flesh(),
            Cover::Hair => self.parts(point).hair(),
            Cover::Hoof => carve(self.hooves.distance(point), point.y, 0.006),
            Cover::Eye => self.head.eye.distance(point),
        };
        uphill(field, point, 0.01)
    }

    /// The inlay nearest to a point on the left half's skin, and the signed distance to its border.
    pub fn nearest_inlay(&self, point: DVec3) -> (Cover, f64) {
        let parts = self.parts(point);
        let others = [
            (Cover::Hoof, body::above_coronet(point)),
            (Cover::Eye, self.head.eye.distance(point) - 0.002),
            (Cover::Nostril, self.head.nostril.distance(point) - 0.003),
        ];
        let hair = (Cover::Hair, parts.hair() - parts.flesh());
        others.into_iter().fold(
            hair,
            |nearest, inlay| if inlay.1 < nearest.1 { inlay } else { nearest },
        )
    }
}

fn uphill(field: impl Fn(DVec3) -> f64, point: DVec3, step_m: f64) -> DVec3 {
    let slopes =
        DVec3::AXES.map(|axis| field(point + axis * step_m) - field(point - axis * step_m));
    DVec3::from_array(slopes).normalize_or(DVec3::Y)
}
