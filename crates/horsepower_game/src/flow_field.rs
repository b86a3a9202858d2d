//! A flow field: the cheapest path from every cell of a coarse grid to one goal, by Dijkstra's
//! algorithm.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, Vec2};
use horsepower_herd::Land;

use crate::level::Level;

const CELL_M: f32 = 1.5;
/// A cell this near an edge is impassable. It is over half a cell's diagonal, so that no step can
/// jump a fence.
const CLOSED_M: f32 = 1.1;
const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
];

#[derive(Clone, Debug)]
pub(crate) struct FlowField {
    origin: Vec2,
    size: IVec2,
    clearances_m: Vec<f32>,
    costs: Vec<f32>,
    /// Costs are never negative, so their bits sort as they do.
    frontier: BinaryHeap<Reverse<(u32, usize)>>,
}

impl FlowField {
    pub(crate) fn new(level: &Level, land: &impl Land) -> Self {
        let size = (2.0 * level.half_size_m / CELL_M).ceil().as_ivec2() + 1;
        let cells = size.element_product() as usize;
        let mut route = Self {
            origin: -level.half_size_m,
            size,
            clearances_m: Vec::new(),
            costs: vec![f32::INFINITY; cells],
            frontier: BinaryHeap::with_capacity(STEPS.len() * cells),
        };
        let clearance_m = |index| land.clearance(route.centre(index)).distance_m;
        route.clearances_m = (0..cells).map(clearance_m).collect();
        route
    }

    /// Finds the paths to `goal`. `cost_per_m(point, clearance_m)` is the cost of a metre at a
    /// point.
    pub(crate) fn plan(&mut self, goal: Vec2, cost_per_m: impl Fn(Vec2, f32) -> f32) {
        self.costs.fill(f32::INFINITY);
        let open = self
            .around(goal)
            .filter(|&index| self.clearances_m[index] > CLOSED_M);
        if let Some(start) = open.min_by_key(|&index| self.centre(index).distance(goal).to_bits()) {
            self.costs[start] = 0.0;
            self.frontier.push(Reverse((0, start)));
        }
        while let Some(Reverse((bits, index))) = self.frontier.pop() {
            if bits > self.costs[index].to_bits() {
                continue;
            }
            let cost_per_m = cost_per_m(self.centre(index), self.clearances_m[index]);
            for step in STEPS {
                let Some(next) = self.index(self.cell(index) + step) else {
                    continue;
                };
                let cost = self.costs[index] + cost_per_m * CELL_M * step.as_vec2().length();
                if self.clearances_m[next] > CLOSED_M && cost < self.costs[next] {
                    self.costs[next] = cost;
                    self.frontier.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
    }

    /// The cost of reaching the goal; infinite if there is no way.
    pub(crate) fn cost_from(&self, point: Vec2) -> f32 {
        self.cheapest_around(point)
            .map_or(f32::INFINITY, |index| self.costs[index])
    }

    /// The point about `distance_m` along the path from `point`.
    pub(crate) fn ahead(&self, mut point: Vec2, distance_m: f32) -> Vec2 {
        for _ in 0..(distance_m / CELL_M) as u32 {
            point = self
                .cheapest_around(point)
                .map_or(point, |index| self.centre(index));
        }
        point
    }

    fn cheapest_around(&self, point: Vec2) -> Option<usize> {
        let reached = self
            .around(point)
            .filter(|&index| self.costs[index].is_finite());
        reached.min_by_key(|&index| self.costs[index].to_bits())
    }

    /// The cell at a point, and those that touch it.
    fn around(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let cell = ((point - self.origin) / CELL_M).round().as_ivec2();
        let steps = [IVec2::ZERO].into_iter().chain(STEPS);
        steps.filter_map(move |step| self.index(cell + step))
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn cell(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn centre(&self, index: usize) -> Vec2 {
        self.origin + self.cell(index).as_vec2() * CELL_M
    }
}
