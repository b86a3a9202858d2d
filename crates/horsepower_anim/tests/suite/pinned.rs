//! Each kernel's output for the horse, bit for bit, on every system.
//!
//! A score's state hash is made of these bits, so a change to one needs a new workload name.

use horsepower_anim::{Kernel, Playback};
use xxhash_rust::xxh3::Xxh3Default;

use crate::HORSE;
use crate::posing::{Output, skins};

/// Two clips and an uneven blend for each animal. They fill the last block of no SIMD kernel.
fn animals() -> Vec<Playback> {
    let animal = |index: u32| Playback {
        clips: [index % 7, (3 * index + 1) % 7],
        phases: [0.137, 0.291].map(|step| step * index as f32),
        blend: index as f32 / 20.0,
    };
    (0..21).map(animal).collect()
}

/// It goes animal by animal, so that the width of a block does not show. It takes the full mesh,
/// because the coarser ones depend on how a C++ compiler rounds in `meshopt`.
fn hash(kernel: Kernel, output: Output) -> u64 {
    let mut hasher = Xxh3Default::new();
    for (position, normal) in skins(&HORSE, 0, &animals(), kernel, output).concat() {
        for number in [position.to_array(), normal.to_array()].as_flattened() {
            hasher.update(&number.to_le_bytes());
        }
    }
    hasher.digest()
}

#[test]
fn every_kernel_gives_its_pinned_bits() {
    for kernel in Kernel::available() {
        let pinned: [u64; 3] = match kernel.name() {
            // These have a fused multiply-add.
            "avx512" | "avx2" | "neon" => [
                0xd797_7251_5058_b3ea,
                0x0686_49a1_0907_7e7a,
                0x27d6_04d4_b58d_d943,
            ],
            "sse4.2" => [
                0x861b_dfd7_ec56_4d41,
                0x6994_31b0_3826_b1a8,
                0xe9ec_75f4_e17d_a945,
            ],
            "reference" => [
                0x3d95_1e02_4462_4c20,
                0xbd7d_cea8_c13e_f6b6,
                0x700a_e97f_9ae0_55e0,
            ],
            other => panic!("{other} has no hashes"),
        };
        let found = Output::ALL.map(|output| hash(kernel, output));
        assert_eq!(found, pinned, "{kernel}: {found:#018x?}");
    }
}
