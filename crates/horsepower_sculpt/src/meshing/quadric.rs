//! Garland and Heckbert's error quadric, over position, normal and marking.

use std::array::from_fn;
use std::ops::AddAssign;

use glam::DVec3;

/// Position, then the normal and the marking, scaled so that their errors compare with metres.
const DIMENSIONS: usize = 7;
pub type Point = [f64; DIMENSIONS];

/// A sum of squared distances: `xᵀ·square·x + linear·x + constant`.
#[derive(Clone, Default)]
pub struct Quadric {
    square: [Point; DIMENSIONS],
    linear: Point,
    constant: f64,
}

pub fn position(point: &Point) -> DVec3 {
    DVec3::from_slice(point)
}

pub fn normal(point: &Point) -> DVec3 {
    DVec3::from_slice(&point[3..])
}

fn dot(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalized(a: Point) -> Point {
    let length = dot(&a, &a).sqrt();
    a.map(|x| x / length)
}

impl Quadric {
    /// The squared distance to a triangle's plane, plus `evenness` times the squared distance in
    /// space to its centre. The second term is what keeps triangles from growing long.
    pub fn of_triangle([a, b, c]: [&Point; 3], weight: f64, evenness: f64) -> Self {
        let u = normalized(from_fn(|i| b[i] - a[i]));
        let side: Point = from_fn(|i| c[i] - a[i]);
        let shared = dot(&side, &u);
        let v = normalized(from_fn(|i| side[i] - shared * u[i]));
        let diagonal: Point = from_fn(|i| if i < 3 { 1.0 + evenness } else { 1.0 });
        let square: [Point; DIMENSIONS] = from_fn(|i| {
            from_fn(|j| {
                weight * (if i == j { diagonal[i] } else { 0.0 } - u[i] * u[j] - v[i] * v[j])
            })
        });
        Self::about(from_fn(|i| (a[i] + b[i] + c[i]) / 3.0), square)
    }

    /// The squared distance in space to the line through two points.
    pub fn of_line([a, b]: [DVec3; 2], weight: f64) -> Self {
        let along = (b - a).normalize();
        let entry = |i: usize, j: usize| {
            if i.max(j) < 3 {
                f64::from(i == j) - along[i] * along[j]
            } else {
                0.0
            }
        };
        Self::about(
            from_fn(|i| if i < 3 { a[i] } else { 0.0 }),
            from_fn(|i| from_fn(|j| weight * entry(i, j))),
        )
    }

    fn about(centre: Point, square: [Point; DIMENSIONS]) -> Self {
        let pull: Point = from_fn(|i| dot(&square[i], &centre));
        Self {
            square,
            linear: pull.map(|x| -2.0 * x),
            constant: dot(&pull, &centre),
        }
    }

    pub fn error(&self, point: &Point) -> f64 {
        dot(
            &from_fn(|i| dot(&self.square[i], point) + self.linear[i]),
            point,
        ) + self.constant
    }
}

impl AddAssign<&Self> for Quadric {
    fn add_assign(&mut self, other: &Self) {
        for (sum, term) in self
            .square
            .as_flattened_mut()
            .iter_mut()
            .zip(other.square.as_flattened())
        {
            *sum += term;
        }
        for (sum, term) in self.linear.iter_mut().zip(&other.linear) {
            *sum += term;
        }
        self.constant += other.constant;
    }
}
