//! A warm animator allocates nothing, and a refused file takes little memory.
#![expect(unsafe_code, reason = "an allocator that counts is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Playback, Scratch};

const HORSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/horse.glb");

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: Every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: The caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

#[test]
fn a_warm_animator_allocates_nothing() {
    let horse = BakedModel::new(&Model::open(HORSE).unwrap(), &Overrides::default()).unwrap();
    let (mut animator, mut out) = (Animator::default(), Scratch::default());
    let mut frame = || {
        for kernel in Kernel::available() {
            for (index, lod) in horse.lods().iter().enumerate() {
                let mut posed = animator.pose(kernel, &horse, index, &[Playback::default()]);
                posed.transform_joint(0, 0, glam::Affine3A::IDENTITY);
                posed.skin(out.words(lod.block_words(kernel)));
                posed.skin_f32(out.floats(lod.block_floats(kernel)));
                posed.matrices(out.words(lod.palette_words(kernel)));
            }
        }
    };
    assert!(bytes_allocated(&mut frame) > 0);
    assert_eq!(bytes_allocated(&mut frame), 0);
}

#[test]
fn false_counts_are_refused_before_memory_is_taken() {
    for count in [1_999_998_u64, 3_000_000_000] {
        let text = serde_json::json!({
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 3, "uri": "data:;base64,AAAA"}],
            "bufferViews": [{"buffer": 0, "byteLength": 3}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 0}}]}],
            "skins": [{"joints": [0]}],
            "nodes": [{"mesh": 0, "skin": 0}],
        })
        .to_string();
        let refuse = || {
            let error = Model::from_bytes("", text.as_bytes(), |_| unreachable!()).unwrap_err();
            assert!(error.to_string().contains(&count.to_string()), "{error}");
        };
        assert!(bytes_allocated(refuse) < 100_000);
    }
}
