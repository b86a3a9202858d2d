//! What the rasteriser draws.

mod support;

use glam::{Mat4, UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use horsepower_anim::{Animator, Kernel, Playback};
use horsepower_profile::CountingAllocator;
use horsepower_raster::oracle::Picture;
use horsepower_raster::{Pixel, Placement, Rasteriser, Resolver, TILE_SIZE, View};
use xxhash_rust::xxh3::xxh3_64;

use self::support::Field;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Not a whole number of tiles.
const SIZE: UVec2 = uvec2(1000, 700);

fn picture(field: &Field, kernel: Kernel, block_len: usize, threads: usize) -> Vec<Pixel> {
    let mut rasterisers = vec![Rasteriser::default(); threads];
    field.draw(
        kernel,
        block_len,
        &mut Animator::default(),
        &mut rasterisers,
    );
    let (view, size) = (&field.view, field.view.size());
    let mut pixels = vec![Pixel(0); size.element_product() as usize];
    let mut resolver = Resolver::default();
    for tile in view.tiles() {
        let words = resolver.resolve(kernel, view, tile, &rasterisers);
        let is_touched = rasterisers.iter().any(|each| each.touches(tile));
        assert!(is_touched || words.iter().all(|&word| word == 0));
        for (&word, index) in words.iter().zip(0..) {
            let at = view.corner_of(tile) + uvec2(index % TILE_SIZE.x, index / TILE_SIZE.x);
            if at.cmplt(size).all() {
                pixels[(at.y * size.x + at.x) as usize] = Pixel(word);
            }
        }
    }
    pixels
}

fn oracle(field: &Field) -> Vec<Pixel> {
    let (mut picture, mut animator) =
        (Picture::new(&field.view, &field.light), Animator::default());
    for (animal, &clips) in field.animals.iter().zip(&field.clips) {
        let posed = animator.pose(Kernel::REFERENCE, &field.model, field.lod, &[clips]);
        picture.draw(&field.mesh, &posed, animal);
    }
    picture.pixels()
}

/// Asserts that each kernel is within `tolerance` of the oracle, as a share of what that drew.
fn assert_like_the_oracle(field: &Field, tolerance: f32) {
    let expected = oracle(field);
    let blended = |pixel: &Pixel| pixel.color().extend(1.0) * pixel.opacity();
    let drawn: f32 = expected
        .iter()
        .map(|pixel| blended(pixel).element_sum())
        .sum();
    assert!(drawn > 1000.0, "only {drawn} was drawn");
    for kernel in Kernel::available() {
        let actual = picture(field, kernel, kernel.lanes(), 1);
        let pairs = || actual.iter().zip(&expected);
        let error: f32 = pairs()
            .map(|(a, b)| (blended(a) - blended(b)).abs().element_sum())
            .sum();
        assert!(error < tolerance * drawn, "{kernel}: {error} of {drawn}");
        let in_both = || pairs().filter(|(a, b)| a.0 != 0 && b.0 != 0);
        let misplaced = in_both().filter(|(a, b)| (a.depth_m() / b.depth_m() - 1.0).abs() > 0.01);
        assert!(misplaced.count() * 50 < in_both().count(), "{kernel}");
    }
}

#[test]
fn every_kernel_draws_what_the_oracle_does() {
    // Larger horses are nearer, so more of their edge samples move with true perspective.
    assert_like_the_oracle(&Field::new(SIZE, 4003, 0.7..3.0, 0), 0.03);
    assert_like_the_oracle(&Field::new(SIZE, 501, 8.0..15.0, 3), 0.05);
}

/// A scene that is the same on every system: it takes no sines, no random numbers and no inverse
/// that rounds, and it has the full mesh, which `meshopt` has not simplified.
fn pinned_field() -> Field {
    let size = uvec2(200, 100);
    let mut field = Field::new(size, 0, 0.0..1.0, 0);
    field.lod = 0;
    field.mesh = support::mesh(&field.model, 0);
    let lens = Mat4::frustum_rh(-1.0, 1.0, -1.0, 0.0, 2.0, 1000.0);
    field.view = View::new(lens, Mat4::from_translation(Vec3::Y * 12.0), size);
    for index in 0..45 {
        let (column, row) = ((index % 9) as f32 - 4.0, (index / 9) as f32);
        let mut animal = Placement::default();
        animal.position = vec3(3.3 * column + row, 0.0, -25.0 - 2.5 * row * row);
        animal.heading = vec2(column, row - 1.5).normalize();
        animal.slope = vec2(0.03 * column, -0.05 * row);
        (animal.size, animal.coat) = (1.0 + 0.05 * column, index % 3);
        field.animals.push(animal);
        field.clips.push(Playback {
            clips: [index % 7, index % 5],
            phases: [0.137 * index as f32; 2],
            blend: 0.25 * row,
        });
    }
    field
}

#[test]
fn every_kernel_draws_its_pinned_pixels() {
    let field = pinned_field();
    for kernel in Kernel::available() {
        // The SIMD kernels round differently from each other, but by too little to show here.
        let pinned = if kernel == Kernel::REFERENCE {
            0xf99a_5a86_447e_e23c
        } else {
            0xe223_985b_a8a2_369f
        };
        let pixels = picture(&field, kernel, kernel.lanes(), 1);
        assert!(pixels.iter().filter(|pixel| pixel.0 != 0).count() > 1000);
        let bytes: Vec<u8> = pixels.iter().flat_map(|at| at.0.to_le_bytes()).collect();
        let found = xxh3_64(&bytes);
        assert_eq!(found, pinned, "{kernel}: {found:#018x}");
    }
}

#[test]
fn with_no_perspective_only_rounding_differs_from_the_oracle() {
    let mut field = Field::new(SIZE, 1001, 8.0..15.0, 3);
    let lens = Mat4::orthographic_rh(-80.0, 80.0, -56.0, 56.0, 1000.0, 0.0);
    field.view = View::new(
        lens,
        Mat4::from_rotation_y(0.3) * Mat4::from_rotation_x(-0.15),
        SIZE,
    );
    assert_like_the_oracle(&field, 0.01);
}

#[test]
fn the_picture_is_the_same_however_the_animals_are_shared_out() {
    let mut field = Field::new(SIZE, 3000, 1.0..12.0, 1);
    for kernel in Kernel::available() {
        let alone = picture(&field, kernel, kernel.lanes(), 1);
        field.animals.reverse();
        field.clips.reverse();
        assert!(
            picture(&field, kernel, kernel.lanes().min(3), 7) == alone,
            "{kernel}"
        );
    }
}

#[test]
fn a_horse_has_its_place_coat_and_shadow_and_hides_one_behind_it() {
    let mut field = Field::new(SIZE, 2, 8.0..9.0, 3);
    // 6 pixels a metre, from above and in front, with the origin in the middle.
    let lens = Mat4::orthographic_rh(-8.0, 8.0, -8.0, 8.0, 1000.0, 0.0);
    let camera = Mat4::from_rotation_x(-0.4) * Mat4::from_translation(Vec3::Z * 200.0);
    field.view = View::new(lens, camera, UVec2::splat(96));
    let horse = |depth_m: f32, coat| {
        let mut animal = Placement::default();
        animal.position = camera.transform_point3(Vec3::NEG_Z * depth_m);
        (animal.heading, animal.coat) = (Vec2::X, coat);
        animal
    };
    let (white, black) = (1, 2);
    for kernel in Kernel::available() {
        for (near, far) in [(white, black), (black, white)] {
            field.animals = vec![horse(200.0, near), horse(300.0, far)];
            let pixels = picture(&field, kernel, kernel.lanes(), 1);
            let (flank, ground) = (pixels[42 * 96 + 48], pixels[46 * 96 + 57]);
            assert_eq!(
                (flank.opacity(), flank.color().x > 0.3),
                (1.0, near == white)
            );
            assert!(
                (198.0..201.0).contains(&flank.depth_m()),
                "{}",
                flank.depth_m()
            );
            assert!(
                (0.5..0.6).contains(&ground.opacity()),
                "{}",
                ground.opacity()
            );
            assert_eq!(
                (ground.color(), pixels[48 * 96 + 30]),
                (Vec3::ZERO, Pixel(0))
            );
        }
    }
}

#[test]
fn absurd_animals_spoil_no_others() {
    let mut field = Field::new(SIZE, 64, 4.0..8.0, 0);
    for kernel in Kernel::available() {
        let mut draw_with = |change: &dyn Fn(&mut Placement)| {
            let kept = field.animals.clone();
            field.animals.iter_mut().step_by(3).for_each(change);
            let pixels = picture(&field, kernel, kernel.lanes(), 1);
            field.animals = kept;
            pixels
        };
        let without = draw_with(&|animal| animal.size = 0.0);
        assert!(without.iter().any(|pixel| pixel.0 != 0));
        assert!(draw_with(&|animal| animal.position = Vec3::NAN) == without);
        assert!(draw_with(&|animal| animal.heading = Vec2::NAN) == without);
        assert!(draw_with(&|animal| animal.position = vec3(3e9, 0.0, -500.0)) == without);
        assert!(
            draw_with(&|animal| animal.coat = u32::MAX) == draw_with(&|animal| animal.coat = 2)
        );
    }
}

#[test]
fn a_second_frame_allocates_nothing() {
    let field = Field::new(SIZE, 500, 1.0..12.0, 1);
    for kernel in Kernel::available() {
        let (mut animator, mut resolver) = (Animator::default(), Resolver::default());
        let mut rasterisers = [Rasteriser::default()];
        let mut allocations_in_a_frame = || {
            let before = CountingAllocator::on_this_thread();
            field.draw(kernel, kernel.lanes(), &mut animator, &mut rasterisers);
            for tile in field.view.tiles() {
                resolver.resolve(kernel, &field.view, tile, &rasterisers);
            }
            CountingAllocator::on_this_thread() - before
        };
        assert!(allocations_in_a_frame() > 0);
        assert_eq!(allocations_in_a_frame(), 0, "{kernel}");
    }
}
