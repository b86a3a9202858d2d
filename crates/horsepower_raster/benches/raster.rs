//! The time for one horse on one thread, by its height on screen and by kernel.
//!
//! `cargo bench -p horsepower_raster`. The kernels take turns, and each keeps its median.

#[path = "../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use glam::uvec2;
use horsepower_anim::{Animator, Kernel};
use horsepower_raster::{Rasteriser, Resolver};

use self::support::Field;

const ROUNDS: usize = 9;

fn main() {
    println!(
        "Nanoseconds a horse: pose, skin and rasterise + resolve (speed against the reference)"
    );
    // The levels of detail that the plugin chooses at these heights.
    for (count, heights_px, finer) in [
        (100_000, 1.0..2.0, 0),
        (50_000, 2.0..4.0, 0),
        (20_000, 4.0..8.0, 1),
        (6_000, 8.0..16.0, 2),
    ] {
        let field = Field::new(uvec2(1920, 1080), count, heights_px.clone(), finer);
        let kernels: Vec<_> = Kernel::available().collect();
        let mut times = vec![Vec::new(); kernels.len()];
        let (mut animator, mut resolver) = (Animator::default(), Resolver::default());
        let mut rasterisers = [Rasteriser::default()];
        for _ in 0..ROUNDS {
            for (&kernel, times) in kernels.iter().zip(&mut times) {
                let began = Instant::now();
                field.draw(kernel, kernel.lanes(), &mut animator, &mut rasterisers);
                let drawn = began.elapsed();
                for tile in field
                    .view
                    .tiles()
                    .filter(|&tile| rasterisers[0].touches(tile))
                {
                    black_box(resolver.resolve(kernel, &field.view, tile, &rasterisers));
                }
                times.push([began.elapsed(), drawn].map(|time| time.as_nanos() / count as u128));
            }
        }
        times.iter_mut().for_each(|times| times.sort());
        let [reference, _] = times[kernels.len() - 1][ROUNDS / 2];
        print!("{:>2} to {:>2} px", heights_px.start, heights_px.end);
        for (kernel, times) in kernels.iter().zip(&times) {
            let [total, drawn] = times[ROUNDS / 2];
            let speed = reference as f64 / total as f64;
            print!(
                "   {kernel} {drawn:>5} + {:>4} ({speed:.1}x)",
                total - drawn
            );
        }
        println!();
    }
}
