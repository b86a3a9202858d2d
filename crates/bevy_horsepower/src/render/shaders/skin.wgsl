// Places one vertex of one animal in the world, from what the pool wrote this frame.
#define_import_path horsepower::skin

#import horsepower::animal::{Instance, altitude_of, basis_of, species, size_of}
#import horsepower::unpack::{unpack_joint, unpack_vertex}

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(5) color: vec4<f32>,
#ifdef COATS
    @location(6) rest: vec3<f32>,
    @location(7) coat: vec4<f32>,
#endif
#ifdef TEXTURED
    @location(8) uv: vec2<f32>,
    @location(9) layer: u32,
#endif
#ifdef GPU_SKINNING
    @location(10) position: vec3<f32>,
    @location(11) normal: vec3<f32>,
    @location(12) joints: vec4<u32>,
    @location(13) weights: vec4<f32>,
#endif
#ifdef DOUBLE_SIDED
    // The index of its skinned vertex. The top bit is set on a back face.
    @location(15) source: u32,
#endif
}

struct Placed {
    position: vec3<f32>,
    normal: vec3<f32>,
}

fn place(animal: Instance, vertex: Vertex) -> Placed {
    let lane = animal.lane_and_coat.x;
    let lanes = animal.lane_and_coat.y;
#ifdef DOUBLE_SIDED
    let index = extractBits(vertex.source, 0u, 31u);
    let side = select(-1.0, 1.0, index == vertex.source);
#else
    let index = vertex.index;
    let side = 1.0;
#endif
#ifdef GPU_SKINNING
    var skin = mat4x3<f32>();
    for (var influence = 0; influence < 4; influence++) {
        let weight = vertex.weights[influence];
        if weight > 0.0 {
            skin += weight * unpack_joint(animal.block_start, lanes, lane, vertex.joints[influence], species.unpack_scale);
        }
    }
    let local = Placed(skin * vec4(vertex.position, 1.0), skin * vec4(vertex.normal, 0.0));
#else
    let local = unpack_vertex(animal.block_start, lanes, lane, index, species.unpack_scale);
#endif
    let basis = basis_of(animal);
    let origin = animal.position + vec3(0.0, altitude_of(animal), 0.0);
    return Placed(origin + basis * local.position * size_of(animal), side * normalize(basis * local.normal));
}
