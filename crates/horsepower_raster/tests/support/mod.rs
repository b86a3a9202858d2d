//! A field of horses, for the tests and the benchmark.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3};
use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Playback, Role};
use horsepower_raster::{Light, Mesh, Placement, Rasteriser, View};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

const COATS: [Vec3; 3] = [
    vec3(0.3, 0.1, 0.03),
    vec3(0.7, 0.7, 0.65),
    vec3(0.02, 0.02, 0.02),
];
const FIELD_OF_VIEW_RAD: f32 = std::f32::consts::FRAC_PI_4;

pub fn mesh(model: &BakedModel, lod: usize) -> Mesh {
    Mesh::new(model, lod, 1.2, 3, |coat, _| COATS[coat as usize])
}

pub struct Field {
    pub model: BakedModel,
    pub lod: usize,
    pub mesh: Mesh,
    pub view: View,
    pub light: Light,
    pub animals: Vec<Placement>,
    pub clips: Vec<Playback>,
}

impl Field {
    /// Bands of eight horses whose height on screen is in `heights_px`, over all of the picture and
    /// a little beyond. `finer` counts levels of detail from the coarsest.
    pub fn new(size: UVec2, count: usize, heights_px: Range<f32>, finer: usize) -> Self {
        let horse = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/horse.glb");
        let model = BakedModel::new(&Model::open(horse).unwrap(), &Overrides::default()).unwrap();
        let lod = model.lods().len() - 1 - finer;
        let aspect = size.x as f32 / size.y as f32;
        let camera = Mat4::from_rotation_y(0.3) * Mat4::from_rotation_x(-0.15);
        let lens = Mat4::perspective_infinite_reverse_rh(FIELD_OF_VIEW_RAD, aspect, 0.1);
        let mut light = Light::default();
        (light.to_sun, light.sky) = (vec3(-0.8, 0.4, 0.4).normalize(), 1.0);
        (light.sun, light.ambient) = (vec3(2.6, 2.1, 1.4), vec3(0.3, 0.4, 0.5));

        let mut rng = SmallRng::seed_from_u64(1);
        let half_height = (0.5 * FIELD_OF_VIEW_RAD).tan();
        let (mut animals, mut clips) = (Vec::new(), Vec::new());
        let (mut middle, mut heading_rad) = (Vec3::ZERO, 0.0);
        for index in 0..count {
            let mut within = |half: f32| rng.random_range(-half..half);
            if index % 8 == 0 {
                let ray = vec3(within(1.03) * aspect, within(1.03), 0.0) * half_height - Vec3::Z;
                let height_px =
                    heights_px.start + (heights_px.end - heights_px.start) * (0.5 + within(0.5));
                let depth_m = model.height_m() * 0.5 * size.y as f32 / half_height / height_px;
                (middle, heading_rad) = (camera.transform_point3(ray * depth_m), within(TAU));
            }
            let mut animal = Placement::default();
            animal.position = middle + vec3(within(4.0), 0.0, within(4.0));
            animal.heading = Vec2::from_angle(heading_rad + within(0.7));
            animal.slope = vec2(within(0.1), within(0.1) - 0.2);
            (animal.size, animal.coat) = (1.0 + within(0.1), index as u32 % 3);
            animals.push(animal);
            clips.push(Playback {
                clips: [Role::Walk, Role::Gallop].map(|role| model.clip_for(role)),
                phases: [within(1.0); 2],
                blend: within(1.0),
            });
        }
        Self {
            mesh: mesh(&model, lod),
            view: View::new(lens, camera, size),
            model,
            lod,
            light,
            animals,
            clips,
        }
    }

    /// Deals blocks of `block_len` animals to the rasterisers in turn.
    pub fn draw(
        &self,
        kernel: Kernel,
        block_len: usize,
        animator: &mut Animator,
        rasterisers: &mut [Rasteriser],
    ) {
        for rasteriser in &mut *rasterisers {
            rasteriser.begin(&self.view, &self.light);
        }
        let blocks = self
            .animals
            .chunks(block_len)
            .zip(self.clips.chunks(block_len));
        for (index, (animals, clips)) in blocks.enumerate() {
            let posed = animator.pose(kernel, &self.model, self.lod, clips);
            rasterisers[index % rasterisers.len()].draw(kernel, &self.mesh, &posed, animals);
        }
    }
}
