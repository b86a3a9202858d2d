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
use stroke::{Mass, blend, carve};

/// A box around the left half.
pub const BOUNDS: [DVec3; 2] = [DVec3::new(0.0, -0.021, -1.3), DVec3::new(0.36, 2.2, 1.65)];

pub struct Form {
    trunk: Mass,
    neck: Mass,
    foreleg: Mass,
    hind_leg: Mass,
    hooves: Mass,
    mane: Mass,
    forelock: Mass,
    tail: Mass,
    head: Head,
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
        let body = blend(body, self.foreleg, 0.04);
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
            mane: self.mane.distance(point),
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
        let slope = |axis: DVec3| self.distance(point + axis * scale_m) - self.distance(point - axis * scale_m);
        DVec3::from_array(DVec3::AXES.map(slope)).normalize_or(DVec3::Y)
    }

    /// The distances from a point of the left half to the eye, the nostril and the ear's hollow.
    pub fn features(&self, point: DVec3) -> [f64; 3] {
        [&self.head.eye, &self.head.nostril, &self.head.ear_hollow].map(|stroke| stroke.distance(point))
    }
}
