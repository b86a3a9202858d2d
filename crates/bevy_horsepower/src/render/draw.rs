//! The crowd's draw commands, and their substitution for Bevy's.

use std::any::TypeId;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::core_pipeline::prepass::{AlphaMask3dPrepass, Opaque3dPrepass};
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::material::labels::DrawFunctionLabel;
use bevy::pbr::{
    LightEntity, MATERIAL_BIND_GROUP_INDEX, MainPassAlphaMaskDrawFunction,
    MainPassOpaqueDrawFunction, MainPassTransparentDrawFunction, PreparedMaterial,
    PrepassAlphaMaskDrawFunction, PrepassOpaqueDrawFunction, SetMaterialBindGroup,
    SetMeshViewBindGroup, SetMeshViewBindingArrayBindGroup, SetPrepassViewBindGroup,
    SetPrepassViewEmptyBindGroup, Shadow, ShadowsDrawFunction,
};
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass,
};
use bevy::render::render_resource::IndexFormat;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::far_field::FarFieldMaterial;
use super::layers::GroupMask;
use super::layout::FRAME_GROUP;
use super::material::{BodyMaterial, DecalMaterial};
use super::species_assets::SpeciesGpuAssets;
use super::upload::{Draw, ExtractedCrowdFrame, GpuFrame};

const QUAD_INDICES: u32 = 6;

type SetMaterial = SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>;
type MainPassWith<Command> = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMaterial,
    Command,
);
type MainPass = MainPassWith<DrawBins>;
type FarFieldPass = MainPassWith<DrawFarField>;
type DepthPass = (
    SetItemPipeline,
    SetPrepassViewBindGroup<0>,
    SetPrepassViewEmptyBindGroup<1>,
    SetMaterial,
    DrawBins,
);

/// Draws a proxy entity's part of each of its species' bins. A light draws only the bins whose
/// shadows it can show.
struct DrawBins;

impl<Item: PhaseItem> RenderCommand<Item> for DrawBins {
    type Param = (
        SRes<SpeciesGpuAssets>,
        SRes<ExtractedCrowdFrame>,
        SRes<GpuFrame>,
    );
    type ViewQuery = (Read<ExtractedView>, Option<Read<LightEntity>>);
    type ItemQuery = ();

    fn render<'w>(
        item: &Item,
        (view, light): (&'w ExtractedView, Option<&'w LightEntity>),
        _entity: Option<()>,
        (all_assets, frame, gpu): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(binding) = &gpu.into_inner().binding else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(FRAME_GROUP, &binding.group, &[]);
        let (all_assets, proxy) = (all_assets.into_inner(), item.main_entity().id());
        let view = ViewFilter::new(&frame, view, light);
        let plumes = (frame.plumes.iter()).filter(|draw| proxy == all_assets[draw.species].dust);
        let draws = plumes.chain(&frame.draws).filter(|draw| view.shows(draw));
        for draw in draws {
            let assets = &all_assets[draw.species];
            let mesh = &assets.lods[draw.lod];
            let (indices, index_count) = if proxy == assets.body {
                pass.set_vertex_buffer(1, mesh.vertices.slice(..));
                (&mesh.indices, mesh.index_count)
            } else if proxy == assets.blob_shadows && !view.has_in_maps(draw) {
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

/// Which bins one camera, or one shadow map, draws.
struct ViewFilter<'a> {
    light: Option<&'a LightEntity>,
    /// A point light's map has no camera.
    groups: Option<GroupMask>,
    /// Its camera's index, if there are several.
    among_several: Option<usize>,
}

impl<'a> ViewFilter<'a> {
    fn new(
        frame: &ExtractedCrowdFrame,
        view: &ExtractedView,
        light: Option<&'a LightEntity>,
    ) -> Self {
        let camera = match light {
            None => view.retained_view_entity.main_entity,
            Some(_) => view.retained_view_entity.auxiliary_entity,
        };
        let index = frame
            .cameras
            .iter()
            .position(|(entity, _)| *entity == *camera);
        Self {
            light,
            groups: index.map(|index| frame.cameras[index].1),
            among_several: index.filter(|_| frame.cameras.len() > 1),
        }
    }

    fn has_in_maps(&self, draw: &Draw) -> bool {
        (self.among_several).map_or(!draw.has_blobs(), |camera| draw.cascades.contains(camera))
    }

    fn shows(&self, draw: &Draw) -> bool {
        self.groups.is_none_or(|groups| groups.contains(draw.group))
            && match (self.light, self.among_several) {
                (None, _) => true,
                (Some(&LightEntity::Directional { cascade_index, .. }), None) => {
                    draw.cascades.contains(cascade_index)
                }
                (Some(_), _) => self.has_in_maps(draw),
            }
    }
}

/// Draws a quad over each tile that the far field touched.
struct DrawFarField;

impl<Item: PhaseItem> RenderCommand<Item> for DrawFarField {
    type Param = (SRes<ExtractedCrowdFrame>, SRes<GpuFrame>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        _item: &Item,
        _view: (),
        _entity: Option<()>,
        (frame, gpu): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(binding) = &gpu.into_inner().binding else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(FRAME_GROUP, &binding.group, &[]);
        pass.set_vertex_buffer(0, binding.buffer.slice(..));
        pass.draw(0..QUAD_INDICES, 0..frame.far_tiles);
        RenderCommandResult::Success
    }
}

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_render_command::<Opaque3d, MainPass>()
        .add_render_command::<AlphaMask3d, MainPass>()
        .add_render_command::<Transparent3d, MainPass>()
        .add_render_command::<Transparent3d, FarFieldPass>()
        .add_render_command::<Opaque3dPrepass, DepthPass>()
        .add_render_command::<AlphaMask3dPrepass, DepthPass>()
        .add_render_command::<Shadow, DepthPass>()
        .add_systems(
            Render,
            substitute_draw_functions
                .in_set(RenderSystems::PrepareAssets)
                .after(prepare_erased_assets::<MeshMaterial3d<BodyMaterial>>)
                .after(prepare_erased_assets::<MeshMaterial3d<DecalMaterial>>)
                .after(prepare_erased_assets::<MeshMaterial3d<FarFieldMaterial>>),
        );
}

/// `Material` cannot name its draw functions, but a prepared material lists them, and it has no
/// other owner until it is first specialised.
fn substitute_draw_functions(
    mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    opaque: Res<DrawFunctions<Opaque3d>>,
    masked: Res<DrawFunctions<AlphaMask3d>>,
    transparent: Res<DrawFunctions<Transparent3d>>,
    prepass: Res<DrawFunctions<Opaque3dPrepass>>,
    masked_prepass: Res<DrawFunctions<AlphaMask3dPrepass>>,
    shadow: Res<DrawFunctions<Shadow>>,
) {
    let far_field = TypeId::of::<FarFieldMaterial>();
    let ours = [
        TypeId::of::<BodyMaterial>(),
        TypeId::of::<DecalMaterial>(),
        far_field,
    ];
    for (id, material) in materials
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
                    MainPassAlphaMaskDrawFunction.intern(),
                    masked.read().id::<MainPass>(),
                ),
                (
                    MainPassTransparentDrawFunction.intern(),
                    if id.type_id() == far_field {
                        transparent.read().id::<FarFieldPass>()
                    } else {
                        transparent.read().id::<MainPass>()
                    },
                ),
                (
                    PrepassOpaqueDrawFunction.intern(),
                    prepass.read().id::<DepthPass>(),
                ),
                (
                    PrepassAlphaMaskDrawFunction.intern(),
                    masked_prepass.read().id::<DepthPass>(),
                ),
                (
                    ShadowsDrawFunction.intern(),
                    shadow.read().id::<DepthPass>(),
                ),
            ]);
        }
    }
}
