//! Textures, samplers, alpha masks, sides and normals.

use std::io::Cursor;

use glam::Vec3;
use horsepower_anim::{BakedModel, Lod, Wrap};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::expect::{assert_noted, assert_refused};
use crate::file::TestFile;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

pub fn encoded(pixels: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// One column in eight is opaque.
pub fn strands() -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, _| Rgba([if x % 8 == 0 { 255 } else { 0 }; 4]))
}

fn red_then_blue() -> RgbaImage {
    RgbaImage::from_fn(2, 1, |x, _| Rgba([RED, BLUE][x as usize]))
}

impl TestFile {
    /// [`triangle`](Self::triangle), with this image file as its texture.
    pub fn textured(image: &[u8], mut material: Value) -> Self {
        let mut file = Self::triangle();
        file.set_attribute("TEXCOORD_0", &[[0.0_f32, 0.0], [1.0, 0.5], [0.0, 1.0]]);
        let view = file.view(image);
        file.push("images", json!({"name": "fur", "bufferView": view}));
        file.push("samplers", json!({}));
        file.push("textures", json!({"source": 0, "sampler": 0}));
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        file.primitive()["material"] = file.push("materials", material).into();
        file
    }
}

fn area(lod: &Lod) -> f32 {
    let corner = |index: u32| Vec3::from(lod.vertices()[index as usize].position);
    let triangles = lod
        .indices()
        .as_chunks()
        .0
        .iter()
        .map(|t: &[u32; 3]| t.map(corner));
    triangles
        .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
        .sum()
}

#[test]
fn a_webp_texture_is_read() {
    let mut file = TestFile::textured(&encoded(&red_then_blue(), ImageFormat::WebP), json!({}));
    file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_eq!(file.baked().textures()[0].rgba, [RED, BLUE].concat());
}

#[test]
fn a_texture_that_cannot_be_read_is_named() {
    let png = encoded(&strands(), ImageFormat::Png);
    for image in [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &png[..png.len() / 2]] {
        assert_noted(
            &TestFile::textured(image, json!({})).model(),
            "`fur`, was left out",
        );
    }
}

#[test]
fn a_small_image_that_claims_to_be_huge_is_refused_by_its_size() {
    let mut webp = encoded(&red_then_blue(), ImageFormat::WebP);
    // A lossless image's sides are 14 bits each, less one, after its signature byte.
    let sides = webp.windows(4).position(|tag| tag == b"VP8L").unwrap() + 9;
    webp[sides..][..4].copy_from_slice(&(16_000_u32 << 14 | 16_000).to_le_bytes());
    assert_refused(
        &TestFile::textured(&webp, json!({})).glb(),
        "too many pixels",
    );
}

#[test]
fn the_sampler_decides_what_lies_outside_the_texture() {
    for (code, wrap, [at_minus_quarter, at_one_and_three_quarters]) in [
        (10497, Wrap::Repeat, [Vec3::Z, Vec3::Z]),
        (33071, Wrap::Clamp, [Vec3::X, Vec3::Z]),
        (33648, Wrap::Mirror, [Vec3::X, Vec3::X]),
    ] {
        let mut file = TestFile::textured(&encoded(&red_then_blue(), ImageFormat::Png), json!({}));
        file.json["samplers"][0] = json!({"wrapS": code, "magFilter": 9728, "minFilter": 9729});
        let baked = file.baked();
        let texture = &baked.textures()[0];
        assert_eq!(texture.sampler.wrap, [wrap, Wrap::Repeat]);
        assert!(texture.sampler.is_nearest && !texture.sampler.has_mipmaps);
        assert_eq!(texture.sample([-0.25, 0.0]), Some(at_minus_quarter));
        assert_eq!(texture.sample([1.75, 0.0]), Some(at_one_and_three_quarters));
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let mut file = TestFile::textured(&encoded(&strands(), ImageFormat::Png), json!({}));
    let moved =
        json!({"scale": [2, 4], "rotation": std::f32::consts::FRAC_PI_2, "offset": [10, 20]});
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": moved});
    let baked = file.baked();
    let widest = baked.lods()[0]
        .vertices()
        .iter()
        .max_by(|a, b| a.rest[0].total_cmp(&b.rest[0]));
    // (1, 0.5) is scaled to (2, 2), and turned anticlockwise on an image whose v points down.
    assert!(glam::Vec2::from(widest.unwrap().uv).abs_diff_eq(glam::vec2(12.0, 18.0), 1e-4));
}

#[test]
fn masks_and_blended_alpha_cut_holes_and_opaque_materials_do_not() {
    for (material, cutoff) in [
        (json!({}), None),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.2}), Some(51)),
        (json!({"alphaMode": "BLEND"}), Some(128)),
    ] {
        let baked = TestFile::textured(&encoded(&strands(), ImageFormat::Png), material).baked();
        let texture = &baked.textures()[0];
        assert_eq!(
            (texture.alpha_cutoff, baked.has_masks()),
            (cutoff, cutoff.is_some())
        );
        assert_eq!(texture.sample([0.0, 0.0]), Some(Vec3::ONE));
        assert_eq!(texture.sample([0.05, 0.0]).is_none(), cutoff.is_some());
    }
}

#[test]
fn cut_out_hair_keeps_its_colour_and_area_at_a_distance() {
    let material = json!({"alphaMode": "MASK"});
    let baked = TestFile::textured(&encoded(&strands(), ImageFormat::Png), material).baked();
    let smallest = baked.textures()[0].mipmaps().pop().unwrap();
    assert!(
        smallest[..3] == [255; 3] && smallest[3].abs_diff(32) <= 1,
        "{smallest:?}"
    );

    let [full, .., coarsest] = baked.lods() else {
        panic!("the far field needs a level with no mask");
    };
    assert!(!coarsest.is_textured());
    assert!(
        coarsest
            .vertices()
            .iter()
            .all(|vertex| vertex.color == [1.0; 4])
    );
    let share = area(coarsest) / area(full);
    assert!((0.1..0.17).contains(&share), "{share}");
}

#[test]
fn only_the_backs_that_can_be_seen_are_drawn() {
    let backs = |baked: BakedModel| baked.lods()[0].back_faces().count();
    let mut file = TestFile::triangle();
    assert_eq!(backs(file.baked()), 0);
    file.primitive()["material"] = file.push("materials", json!({"doubleSided": true})).into();
    assert_eq!(backs(file.baked()), 1);
    file.set_tetrahedron();
    assert_eq!(backs(file.baked()), 0);
}

#[test]
fn a_mesh_with_no_normals_is_shaded_flat() {
    let mut file = TestFile::triangle();
    file.set_tetrahedron();
    let baked = file.baked();
    let lod = &baked.lods()[0];
    for triangle in lod.indices().as_chunks::<3>().0 {
        let corners = triangle.map(|index| lod.vertices()[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let normal = (b - a).cross(c - a).normalize();
        assert!(
            corners
                .iter()
                .all(|v| Vec3::from(v.normal).normalize().abs_diff_eq(normal, 1e-5))
        );
    }
}
