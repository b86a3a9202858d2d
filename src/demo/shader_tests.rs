//! Every shader that the demo can ask for translates to Direct3D 12's HLSL and to Metal's MSL.

use std::collections::{BTreeSet, HashSet};
use std::sync::mpsc;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};
use bevy::render::renderer::RenderDevice;
use bevy::shader::{ShaderCache, ShaderCacheSource, ShaderDefVal};
use bevy_horsepower::{CrowdStats, CrowdTuning};
use horsepower_settings::{FarField, Skinning};
use naga::back::{hlsl, msl};
use naga::valid::{ValidationFlags, Validator};
use wgpu::DownlevelFlags;

use super::app::{DemoOptions, build_app};
use crate::config::RunConfig;
use crate::graphics::{Pipelines, SceneQuality};

/// What a user's model can have in place of the horse's coats.
const MODEL_DEFS: [&[&str]; 8] = [
    &[],
    &["DOUBLE_SIDED"],
    &["TEXTURED"],
    &["TEXTURED", "DOUBLE_SIDED"],
    &["TEXTURED", "MAY_DISCARD", "PREPASS_FRAGMENT"],
    &[
        "TEXTURED",
        "DOUBLE_SIDED",
        "MAY_DISCARD",
        "PREPASS_FRAGMENT",
    ],
    &["COATS", "DOUBLE_SIDED"],
    &["COATS", "TEXTURED"],
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    shader: AssetId<Shader>,
    defs: Vec<ShaderDefVal>,
}

impl Variant {
    fn with_other_models(self) -> Vec<Self> {
        let coats = self.defs.iter().position(|def| *def == "COATS".into());
        let others = coats.into_iter().flat_map(|at| {
            MODEL_DEFS.map(|defs| {
                let mut other = self.clone();
                other
                    .defs
                    .splice(at..=at, defs.iter().map(|&def| def.into()));
                other
            })
        });
        others.chain([self.clone()]).collect()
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
    let options = DemoOptions {
        saved: default(),
        length: None,
        game: None,
        film: None,
    };
    let mut app = build_app(&RunConfig::from_args(flags, default()), options).unwrap();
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
            app.insert_resource(quality);
            (0..5).for_each(|_| app.update());
            while !app.world().resource::<Pipelines>().are_ready() {
                app.update();
            }
        }
    }
    let variants = variants.try_iter().last().unwrap().into_iter();
    (app, variants.flat_map(Variant::with_other_models).collect())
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
            failed => panic!("{path} with {defs:?}: {failed:?}"),
        }
    }

    let mut unused_switches = BTreeSet::new();
    for (id, shader) in shaders
        .iter()
        .filter(|(_, it)| it.path.contains("horsepower"))
    {
        let has_entry_point = shader.source.as_str().contains("@fragment");
        let was_translated = variants.iter().any(|variant| variant.shader == id);
        assert!(was_translated || !has_entry_point, "{}", shader.path);
        let is_on = |name: &str| variants.iter().any(|it| it.defs.contains(&name.into()));
        unused_switches.extend(switches(shader).filter(|name| !is_on(name)));
    }
    // A game's camera turns on the first two, and an adapter that cannot clamp depth the third.
    assert_eq!(
        Vec::from_iter(unused_switches),
        [
            "MOTION_VECTOR_PREPASS",
            "NORMAL_PREPASS",
            "UNCLIPPED_DEPTH_ORTHO_EMULATION"
        ]
    );
    println!("{} variants", variants.len());
}
