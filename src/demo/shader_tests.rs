//! Every shader that the demo can ask for translates to Direct3D 12's HLSL and to Metal's MSL.

use std::collections::HashSet;
use std::sync::mpsc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};
use bevy::render::renderer::RenderDevice;
use bevy::shader::{ShaderCache, ShaderCacheSource, ShaderDefVal};
use bevy_horsepower::{CrowdOverlayPlugin, CrowdStats, CrowdTuning};
use horsepower_settings::{FarField, Skinning};
use horsepower_valley::Canine;
use naga::back::{hlsl, msl};
use naga::valid::{ValidationFlags, Validator};
use wgpu::DownlevelFlags;

use crate::config::RunConfig;
use crate::graphics::{Pipelines, Purpose, SceneQuality, build_app};
use crate::run::RenderInfo;
use crate::scene::{self, Landscape, Materials, to_bevy};

/// What a user's model can have in place of the horse's coats.
const MODEL_DEFS: [&str; 8] = [
    "",
    "DOUBLE_SIDED",
    "TEXTURED",
    "TEXTURED DOUBLE_SIDED",
    "TEXTURED MAY_DISCARD",
    "TEXTURED MAY_DISCARD DOUBLE_SIDED",
    "COATS DOUBLE_SIDED",
    "COATS TEXTURED",
];

/// What an adapter that cannot clamp depth adds to a prepass, and what a game's camera can.
const PREPASS_DEFS: [&str; 2] = [
    "PREPASS_PIPELINE PREPASS_FRAGMENT UNCLIPPED_DEPTH_ORTHO_EMULATION",
    "PREPASS_PIPELINE PREPASS_FRAGMENT NORMAL_PREPASS MOTION_VECTOR_PREPASS",
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    shader: AssetId<Shader>,
    defs: Vec<ShaderDefVal>,
}

impl Variant {
    fn has(&self, def: &str) -> bool {
        self.defs.contains(&def.into())
    }

    /// This one and, if it has `def`, one with each of `others` in its place.
    fn and_others(self, def: &str, others: &[&str]) -> Vec<Self> {
        let place = self.defs.iter().position(|own| *own == def.into());
        let others = others.iter().filter_map(|defs| {
            let (at, mut other) = (place?, self.clone());
            other
                .defs
                .splice(at..=at, defs.split_whitespace().map(Into::into));
            Some(other)
        });
        others.chain([self.clone()]).collect()
    }

    fn and_those_of_other_users(self) -> Vec<Self> {
        let is_animal = self.has("COATS");
        let prepasses = self.and_others(
            "PREPASS_PIPELINE",
            if is_animal { &PREPASS_DEFS } else { &[] },
        );
        let models = prepasses
            .into_iter()
            .flat_map(|it| it.and_others("COATS", &MODEL_DEFS));
        models.collect()
    }
}

fn variants_in(cache: &PipelineCache) -> HashSet<Variant> {
    let variant = |shader: &Handle<Shader>, defs: &[ShaderDefVal]| Variant {
        shader: shader.id(),
        defs: defs.to_vec(),
    };
    let stages = (cache.pipelines()).flat_map(|pipeline| match &pipeline.descriptor {
        PipelineDescriptor::RenderPipelineDescriptor(it) => [
            Some(variant(&it.vertex.shader, &it.vertex.shader_defs)),
            (it.fragment.as_ref()).map(|stage| variant(&stage.shader, &stage.shader_defs)),
        ],
        PipelineDescriptor::ComputePipelineDescriptor(it) => {
            [Some(variant(&it.shader, &it.shader_defs)), None]
        }
    });
    stages.flatten().collect()
}

/// Runs the demo at every quality, and gives what it asked the renderer for.
fn variants_of_the_demo() -> (App, HashSet<Variant>) {
    let flags = "--simulate-gpu discrete --quality low --size 640x360 --horses 3000";
    let config = RunConfig::from_args(flags, default());
    let mut app = build_app(&config, Purpose::Watch).unwrap();
    app.add_plugins((scene::plugin, CrowdOverlayPlugin));
    let world = app.world_mut();
    let territory = world.resource::<Landscape>().territory();
    config.model.spawn_herd(world, territory, 1);
    let games_prop = Mesh3d(world.add_asset(to_bevy(Canine::WOLF.body())));
    let material = world.resource::<Materials>().movable.clone();
    world.spawn((games_prop, material, NoFrustumCulling));

    let (sender, variants) = mpsc::channel();
    let send = move |cache: Res<PipelineCache>, mut sent: Local<usize>| {
        let count = cache.pipelines().count();
        if std::mem::replace(&mut *sent, count) != count {
            sender.send(variants_in(&cache)).unwrap();
        }
    };
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, send);
    app.finish();
    app.cleanup();
    while app.world().resource::<CrowdStats>().drawn.animals == 0 {
        app.update();
    }
    for quality in SceneQuality::all() {
        for (skinning, far_field) in [
            (Skinning::Cpu, FarField::Cpu),
            (Skinning::Gpu, FarField::Gpu),
        ] {
            let mut tuning = app.world_mut().resource_mut::<CrowdTuning>();
            (tuning.skinning, tuning.far_field) = (skinning, far_field);
            // A software adapter, such as Windows's own, gets scenery shaders of its own.
            let mut render = app.world_mut().resource_mut::<RenderInfo>();
            render.adapter.software = skinning == Skinning::Cpu;
            app.insert_resource(quality);
            (0..5).for_each(|_| app.update());
            while !app.world().resource::<Pipelines>().are_ready() {
                app.update();
            }
        }
    }
    let variants = variants.try_iter().last().unwrap().into_iter();
    (
        app,
        variants
            .flat_map(Variant::and_those_of_other_users)
            .collect(),
    )
}

/// As wgpu does for FXC, the compiler that comes with Windows, and for macOS 11.
fn translate(module: &naga::Module) -> Result {
    let capabilities = hlsl::supported_capabilities() & msl::supported_capabilities();
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(module)?;

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_1,
        ..default()
    };
    let hlsl = hlsl::Writer::new(String::new(), &options, &default()).write(module, &info, None)?;
    let options = msl::Options {
        lang_version: (2, 3),
        ..default()
    };
    let (_, msl) = msl::write_string(module, &info, &options, &default())?;

    assert!(!module.entry_points.is_empty());
    hlsl.entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))?;
    msl.entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))?;
    Ok(())
}

/// The names that follow `#ifdef` or `#ifndef`.
fn switches(shader: &Shader) -> impl Iterator<Item = &str> {
    let lines = shader.source.as_str().lines();
    lines.filter_map(|line| match line.trim().split_once(' ')? {
        ("#ifdef" | "#ifndef", name) => Some(name),
        _ => None,
    })
}

#[test]
fn every_variant_translates_to_hlsl_and_msl() {
    let (app, variants) = variants_of_the_demo();
    let shaders = app.world().resource::<Assets<Shader>>();
    let device = app.world().resource::<RenderDevice>();
    let mut composer = ShaderCache::new(
        (),
        device.features(),
        DownlevelFlags::all(),
        |(), source, _| {
            let ShaderCacheSource::Naga(module) = source else {
                panic!("Bevy composes WGSL into a module");
            };
            Ok(translate(&module))
        },
    );
    let storage_buffers = device.limits().max_storage_buffers_per_shader_stage;
    for (id, shader) in shaders.iter() {
        let mut shader = shader.clone();
        let name = "AVAILABLE_STORAGE_BUFFER_BINDINGS".into();
        shader
            .shader_defs
            .push(ShaderDefVal::UInt(name, storage_buffers));
        composer.set_shader(id, shader);
    }
    for Variant { shader, defs } in &variants {
        let path = &shaders.get(*shader).unwrap().path;
        match composer.get(0, *shader, defs).as_deref() {
            Ok(Ok(())) => {}
            Ok(Err(error)) => panic!("{path} with {defs:?}: {error}"),
            Err(error) => panic!("{path} with {defs:?}: {error}"),
        }
    }

    // No shader of ours, and no branch of one, may have been left out.
    for (id, shader) in shaders
        .iter()
        .filter(|(_, it)| it.path.contains("horsepower"))
    {
        let has_entry_point = shader.source.as_str().contains("@fragment");
        let was_translated = variants.iter().any(|variant| variant.shader == id);
        assert!(was_translated || !has_entry_point, "{}", shader.path);
        for name in switches(shader) {
            assert!(variants.iter().any(|variant| variant.has(name)), "{name}");
        }
    }
    println!("{} variants", variants.len());
}
