//! Inspectors and scenes find the crowd's types.

use std::any::TypeId;

use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_horsepower::prelude::*;
use bevy_horsepower::{CrowdPool, CrowdProfiler, CrowdTuning, Handoff, HopLog, Kernel};
use serde::de::DeserializeSeed;

use crate::common::{entities, herd};

macro_rules! type_ids {
    ($($name:ty),+) => { [$((stringify!($name), TypeId::of::<$name>())),+] };
}

#[test]
fn every_public_component_and_resource_is_registered() {
    let app = herd(0, 1);
    let registry = app.world().resource::<AppTypeRegistry>().read();
    for (name, id) in type_ids![
        Animal,
        Movement,
        Clips,
        GaitBlend,
        Coat,
        FearSource,
        Altitude,
        AnimalModel,
        AttachedTo,
        Attachments,
        CrowdHerd,
        Destination,
        Flight,
        Footfalls,
        Held,
        Herd,
        HerdSize,
        HerdSnapshot,
        LookAt,
        Obstacles,
        PlayClip,
        Replacement,
        Steered,
        SyncFromTransform,
        SyncToTransform,
        Tint
    ] {
        assert!(
            registry.get_type_data::<ReflectComponent>(id).is_some(),
            "{name}"
        );
    }
    for (name, id) in type_ids![
        Crowd,
        Headcount,
        CrowdSettings,
        CrowdStats,
        CrowdTuning,
        Terrain,
        PoseModifiers,
        CrowdPool,
        CrowdProfiler,
        Handoff,
        HopLog
    ] {
        assert!(
            registry.get_type_data::<ReflectResource>(id).is_some(),
            "{name}"
        );
    }
}

#[test]
fn an_inspector_reaches_the_fields_and_a_scene_saves_them() {
    let mut app = herd(1, 1);
    let animal = entities(&mut app)[0];
    let mut movement = *app.world().get::<Movement>(animal).unwrap();
    *movement.path_mut::<Gait>(".0.gait").unwrap() = Gait::Canter;
    assert_eq!(movement.gait, Gait::Canter);

    let registry = app.world().resource::<AppTypeRegistry>().read();
    let assert_survives = |value: &dyn PartialReflect| {
        let text = serde_json::to_string(&ReflectSerializer::new(value, &registry)).unwrap();
        let json = &mut serde_json::Deserializer::from_str(&text);
        let read = ReflectDeserializer::new(&registry)
            .deserialize(json)
            .unwrap();
        assert_eq!(value.reflect_partial_eq(&*read), Some(true), "{text}");
    };
    let mut settings = CrowdSettings::default();
    settings.kernel = Kernel::REFERENCE;
    assert_survives(&movement);
    assert_survives(&settings);
    assert_survives(&Headcount::frame_rate(60.0));
    assert_survives(app.world().get::<Clips>(animal).unwrap());
    assert_survives(app.world().resource::<CrowdStats>());
}
