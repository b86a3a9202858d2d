//! Times every kernel against the reference, and skinning against this machine's limits.
//!
//! `cargo bench -p horsepower_anim [-- MODEL]`. Measurements are interleaved and each keeps its
//! median, so that other load on the machine affects them equally.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use fearless_simd::prelude::*;
use horsepower_anim::{
    Animator, BakedModel, Kernel, Model, Overrides, Playback, Role, Scratch, Vertex,
};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

const HORSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/horse.glb");
const ANIMALS: usize = 512;
const ROUNDS: usize = 21;
/// Far more than any cache holds.
const MAIN_MEMORY_WORDS: usize = 64 << 20;

#[derive(Clone, Copy)]
enum Work {
    Pose,
    Skin,
    SkinF32,
    /// The reference's own output is `f32`, and a tuned kernel's is packed.
    PoseAndSkin,
    CoarsestLod,
}

const COLUMNS: [(Work, &str); 5] = [
    (Work::Pose, "pose"),
    (Work::Skin, "skin, packed"),
    (Work::SkinF32, "skin, f32"),
    (Work::PoseAndSkin, "pose + skin"),
    (Work::CoarsestLod, "coarsest level"),
];

struct Bench {
    baked: BakedModel,
    herd: Vec<Playback>,
    animator: Animator,
    output: Scratch,
}

impl Bench {
    fn time(&mut self, kernel: Kernel, work: Work) -> Duration {
        let Self {
            baked,
            herd,
            animator,
            output,
        } = self;
        let lod = if let Work::CoarsestLod = work {
            baked.lods().len() - 1
        } else {
            0
        };
        let words = baked.lods()[lod].block_words(kernel);
        let floats = baked.lods()[lod].block_floats(kernel);
        let mut skin = |posed: &horsepower_anim::Posed| {
            if kernel == Kernel::REFERENCE || matches!(work, Work::SkinF32) {
                posed.skin_f32(black_box(output.floats(floats)));
            } else {
                posed.skin(black_box(output.words(words)));
            }
        };
        let blocks = herd.chunks(kernel.lanes());
        match work {
            Work::Pose => timed(|| {
                blocks.for_each(|block| _ = black_box(animator.pose(kernel, baked, 0, block)));
            }),
            Work::Skin | Work::SkinF32 => {
                let posed = animator.pose(kernel, baked, 0, &herd[..kernel.lanes()]);
                timed(|| blocks.for_each(|_| skin(&posed)))
            }
            Work::PoseAndSkin | Work::CoarsestLod => timed(|| {
                blocks.for_each(|block| skin(&animator.pose(kernel, baked, lod, block)));
            }),
        }
    }

    /// Only storing the packed output, into the same buffer.
    fn time_stores(&mut self, kernel: Kernel) -> Duration {
        let words = self.output.words(self.baked.lods()[0].block_words(kernel));
        timed(|| (0..ANIMALS / kernel.lanes()).for_each(|_| fill(words)))
    }

    /// Skinning into, and only storing into, memory that is not in any cache.
    fn time_main_memory(&mut self, kernel: Kernel, memory: &mut [u32]) -> [Duration; 2] {
        let words = self.baked.lods()[0].block_words(kernel);
        let posed = self
            .animator
            .pose(kernel, &self.baked, 0, &self.herd[..kernel.lanes()]);
        let blocks = (memory.len() / words) as f64;
        let skin = timed(|| {
            memory
                .chunks_exact_mut(words)
                .for_each(|out| posed.skin(out))
        });
        let store = timed(|| memory.chunks_exact_mut(words).for_each(fill));
        [skin, store].map(|time| time.mul_f64((ANIMALS / kernel.lanes()) as f64 / blocks))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    let model = Model::open(path.as_deref().unwrap_or(HORSE))?;
    let baked = BakedModel::new(&model, &Overrides::default())?;
    let herd = random_herd(&baked);
    let mut bench = Bench {
        baked,
        herd,
        animator: Animator::default(),
        output: Scratch::default(),
    };
    let (vertices, influences) = (model.vertex_count(), model.mean_influences());
    // Blending takes 12 for each influence after the first, and a position and a normal 9 each.
    let multiply_adds = (vertices * ANIMALS) as f32 * (18.0 + 12.0 * (influences - 1.0));

    let operations = packed_operations(bench.baked.lods()[0].vertices());

    let kernels: Vec<_> = Kernel::available().collect();
    let best = Kernel::best();
    let mut memory = Scratch::default();
    let memory = memory.words(MAIN_MEMORY_WORDS.max(bench.baked.lods()[0].block_words(best)));
    let mut times = vec![[const { Vec::new() }; COLUMNS.len()]; kernels.len()];
    let mut limits = [const { Vec::new() }; 5];
    for _ in 0..ROUNDS {
        for (&kernel, times) in kernels.iter().zip(&mut times) {
            for ((work, _), times) in COLUMNS.into_iter().zip(times) {
                // Warms the caches, which the end of the last round emptied.
                bench.time(kernel, work);
                times.push(bench.time(kernel, work));
            }
        }
        let arithmetic = time_multiply_adds(multiply_adds as usize);
        let fixed_arithmetic = time_16_bit_operations(operations * ANIMALS);
        let stores = bench.time_stores(best);
        let [far_skin, far_stores] = bench.time_main_memory(best, memory);
        for (times, time) in
            limits
                .iter_mut()
                .zip([arithmetic, fixed_arithmetic, stores, far_skin, far_stores])
        {
            times.push(time);
        }
    }

    let (name, joints) = (model.name(), model.joint_count());
    println!(
        "{name}: {vertices} vertices, {joints} joints, {influences:.2} influences, one thread"
    );
    println!("\nNanoseconds an animal, and speed against the reference (whose output is f32)");
    println!(
        "{:10}{}",
        "",
        COLUMNS.map(|(_, title)| format!("{title:>18}")).concat()
    );
    let medians: Vec<_> = times.into_iter().map(|row| row.map(median_ns)).collect();
    let reference = medians[kernels.len() - 1];
    for (kernel, row) in kernels.iter().zip(&medians) {
        let cells = row
            .iter()
            .zip(reference)
            .map(|(ns, base)| format!("{ns:11.0} {:5.1}x", base / ns));
        println!("{kernel:10}{}", cells.collect::<String>());
    }

    let [_, packed, float, ..] = medians[0];
    let [arithmetic, fixed_arithmetic, stores, far_skin, far_stores] = limits.map(median_ns);
    println!("\nNanoseconds a vertex with {best}, and the share of each limit that is reached");
    for (title, actual, limit) in [
        (
            "f32 skinning, against f32 multiply-adds alone",
            float,
            arithmetic,
        ),
        (
            "packed skinning, against its arithmetic alone",
            packed,
            fixed_arithmetic,
        ),
        ("packed skinning, against its stores alone", packed, stores),
        ("the same, into main memory", far_skin, far_stores),
    ] {
        let [actual, limit] = [actual, limit].map(|ns| ns / vertices as f64);
        println!(
            "{title:48}{actual:6.3} against {limit:5.3} {:4.0}%",
            100.0 * limit / actual
        );
    }
    Ok(())
}

/// Every animal has its own two clips, phases and blend.
fn random_herd(baked: &BakedModel) -> Vec<Playback> {
    let mut random = SmallRng::seed_from_u64(1);
    let mut playback = || Playback {
        clips: [(); 2].map(|()| baked.clip_for(Role::ALL[random.random_range(..Role::ALL.len())])),
        phases: [random.random(), random.random()],
        blend: random.random(),
    };
    (0..ANIMALS).map(|_| playback()).collect()
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median_ns(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e9 / ANIMALS as f64
}

fn time_multiply_adds(count: usize) -> Duration {
    #[inline(always)]
    fn run<S: Simd>(simd: S, count: usize) {
        // Enough independent chains to hide the instruction's latency.
        let mut chains = black_box([S::f32s::splat(simd, 1.0); 12]);
        let factor = black_box(S::f32s::splat(simd, 0.5));
        for _ in 0..count / (chains.len() * S::f32s::LEN) {
            for chain in &mut chains {
                *chain = chain.mul_add(factor, factor);
            }
        }
        black_box(chains);
    }
    timed(|| fearless_simd::dispatch!(fearless_simd::Level::new(), simd => run(simd, count)))
}

/// The operations on pairs of 16-bit numbers that skin one animal: 17 for a vertex, and 16 for each
/// influence after the first. Two vertices with the same weights share the latter.
fn packed_operations(vertices: &[Vertex]) -> usize {
    let alike = vertices.chunk_by(|a, b| (a.joints, a.weights) == (b.joints, b.weights));
    let extra_influences = |alike: &[Vertex]| {
        let influences = alike[0].weights.iter().filter(|&&weight| weight > 0.0);
        alike.len().div_ceil(2) * (influences.count() - 1)
    };
    17 * vertices.len() + 16 * alike.map(extra_influences).sum::<usize>()
}

/// Half are multiplications, and half additions.
fn time_16_bit_operations(count: usize) -> Duration {
    #[inline(always)]
    fn run<S: Simd>(simd: S, count: usize) {
        let mut chains = black_box([S::i16s::splat(simd, 1); 12]);
        let factor = black_box(S::i16s::splat(simd, 3));
        for _ in 0..count / (2 * chains.len() * S::u32s::LEN) {
            for chain in &mut chains {
                *chain = *chain * *chain + factor;
            }
        }
        black_box(chains);
    }
    timed(|| fearless_simd::dispatch!(fearless_simd::Level::new(), simd => run(simd, count)))
}

fn fill(words: &mut [u32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, words: &mut [u32]) {
        let value = black_box(S::u32s::splat(simd, 1));
        for register in words.chunks_exact_mut(S::u32s::LEN) {
            value.store_slice(register);
        }
    }
    fearless_simd::dispatch!(fearless_simd::Level::new(), simd => run(simd, black_box(words)));
}
