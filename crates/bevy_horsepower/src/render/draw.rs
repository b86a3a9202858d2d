//! The crowd's draw commands, and their substitution for Bevy's.

use std::any::TypeId;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::{Opaque3d, Transparent3d};
use bevy::core_pipeline::prepass::Opaque3dPrepass;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::material::labels::DrawFunctionLabel;
use bevy::pbr::{
    MATERIAL_BIND_GROUP_INDEX, MainPassOpaqueDrawFunction, MainPassTransparentDrawFunction,
    PreparedMaterial, PrepassOpaqueDrawFunction, SetMaterialBindGroup, SetMeshViewBindGroup,
    SetMeshViewBindingArrayBindGroup, SetPrepassViewBindGroup, SetPrepassViewEmptyBindGroup,
    Shadow, ShadowsDrawFunction,
};
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass,
};
use bevy::render::render_resource::IndexFormat;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::layout::FRAME_GROUP;
use super::material::{BodyMaterial, DecalMaterial};
use super::species_assets::SpeciesGpuAssets;
use super::upload::{ExtractedCrowdFrame, GpuFrame};

const QUAD_INDICES: u32 = 6;

type SetMaterial = SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>;
type MainPass = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMaterial,
    DrawBins<false>,
);
type DepthPass<const SHADOWS: bool> = (
    SetItemPipeline,
    SetPrepassViewBindGroup<0>,
    SetPrepassViewEmptyBindGroup<1>,
    SetMaterial,
    DrawBins<SHADOWS>,
);

/// Draws a proxy entity's part of each of its species' bins; for `SHADOWS`, of the near bins only.
struct DrawBins<const SHADOWS: bool>;

impl<Item: PhaseItem, const SHADOWS: bool> RenderCommand<Item> for DrawBins<SHADOWS> {
    type Param = (
        SRes<SpeciesGpuAssets>,
        SRes<ExtractedCrowdFrame>,
        SRes<GpuFrame>,
    );
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Item,
        _view: (),
        _entity: Option<()>,
        (all_assets, frame, gpu): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(binding) = &gpu.into_inner().binding else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(FRAME_GROUP, &binding.group, &[]);
        let (all_assets, proxy) = (all_assets.into_inner(), item.main_entity().id());
        for draw in frame
            .draws
            .iter()
            .filter(|draw| draw.casts_shadows || !SHADOWS)
        {
            let assets = &all_assets[draw.species];
            let mesh = &assets.lods[draw.lod];
            let (indices, index_count) = if proxy == assets.body {
                pass.set_vertex_buffer(1, mesh.vertices.slice(..));
                (&mesh.indices, mesh.index_count)
            } else if proxy == assets.blob_shadows && draw.has_blobs {
                (&assets.quads, QUAD_INDICES)
            } else if proxy == assets.dust && draw.puffs > 0 {
                (&assets.quads, draw.puffs * QUAD_INDICES)
            } else {
                continue;
            };
            pass.set_vertex_buffer(0, binding.buffer.slice(draw.instances_at..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
            pass.draw_indexed(0..index_count, 0, 0..draw.instances);
        }
        RenderCommandResult::Success
    }
}

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_render_command::<Opaque3d, MainPass>()
        .add_render_command::<Transparent3d, MainPass>()
        .add_render_command::<Opaque3dPrepass, DepthPass<false>>()
        .add_render_command::<Shadow, DepthPass<true>>()
        .add_systems(
            Render,
            substitute_draw_functions
                .in_set(RenderSystems::PrepareAssets)
                .after(prepare_erased_assets::<MeshMaterial3d<BodyMaterial>>)
                .after(prepare_erased_assets::<MeshMaterial3d<DecalMaterial>>),
        );
}

/// `Material` cannot name its draw functions, but a prepared material lists them, and it has no
/// other owner until it is first specialised.
fn substitute_draw_functions(
    mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    opaque: Res<DrawFunctions<Opaque3d>>,
    transparent: Res<DrawFunctions<Transparent3d>>,
    prepass: Res<DrawFunctions<Opaque3dPrepass>>,
    shadow: Res<DrawFunctions<Shadow>>,
) {
    let ours = [TypeId::of::<BodyMaterial>(), TypeId::of::<DecalMaterial>()];
    for (_, material) in materials
        .iter_mut()
        .filter(|(id, _)| ours.contains(&id.type_id()))
    {
        if let Some(properties) = Arc::get_mut(&mut material.properties) {
            properties.draw_functions.clear();
            properties.draw_functions.extend([
                (
                    MainPassOpaqueDrawFunction.intern(),
                    opaque.read().id::<MainPass>(),
                ),
                (
                    MainPassTransparentDrawFunction.intern(),
                    transparent.read().id::<MainPass>(),
                ),
                (
                    PrepassOpaqueDrawFunction.intern(),
                    prepass.read().id::<DepthPass<false>>(),
                ),
                (
                    ShadowsDrawFunction.intern(),
                    shadow.read().id::<DepthPass<true>>(),
                ),
            ]);
        }
    }
}
