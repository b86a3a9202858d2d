// The dust behind a gallop. Each puff is a quad that stays where the hooves raised it, and swells
// and frays as it ages.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import horsepower::animal::{Instance, along_ground, altitude_of, species, daylight, size_of, speed_of, random_of}
#import horsepower::billows::billows
#import horsepower::lighting

struct Puff {
    @builtin(position) clip: vec4<f32>,
    // From -1 to 1 across the quad, and the same point among the billows.
    @location(0) corner_and_lumps: vec4<f32>,
    @location(1) @interpolate(flat) sunlit_and_opacity: vec4<f32>,
    @location(2) @interpolate(flat) shaded_and_age: vec4<f32>,
}

@vertex
fn vertex(animal: Instance, @builtin(vertex_index) index: u32) -> Puff {
    let corner = vec2(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let puff = f32(index >> 2u);
    // A plume stands for the dust of several far animals. `Instance::plume` in Rust marks one.
    let is_plume = animal.lane_and_coat.y == 0u;
    let lifetime_s = select(1.1, 2.6, is_plume);
    let size = size_of(animal) * species.height_m * select(1.0, 2.4, is_plume);
    let is_on_ground = abs(altitude_of(animal)) < 0.2 * species.height_m;
    let strength = smoothstep(2.6, 4.4, speed_of(animal) / species.height_m) * f32(is_on_ground)
        * select(1.0, f32(animal.lane_and_coat.x) / 255.0, is_plume);

    let lives = globals.time / lifetime_s + random_of(animal).x + puff * 0.618034;
    let age = fract(lives);
    let random = fract(random_of(animal) + (floor(lives) + 7.0 * puff) * vec4(0.7549, 0.5698, 0.8192, 0.6710));

    let heading = animal.heading_and_slope.xy;
    let drift = vec2(heading.y, -heading.x) * (random.x - 0.5) * age * size;
    let behind = heading * -(0.2 * size + 0.8 * age * lifetime_s * speed_of(animal));
    let radius = size * (0.13 + (0.3 + 0.25 * random.y) * sqrt(age)) * step(1e-3, strength);
    let centre = animal.position + along_ground(animal, behind + drift) + vec3(0.0, 0.8 * radius, 0.0);
    // Seen from the side it is drawn out along the track.
    let across = abs(dot(heading, view.world_from_view[0].xz));
    let extent = corner * vec2(1.2 + 1.1 * across, 1.0);
    let position = centre + (view.world_from_view * vec4(extent * radius, 0.0, 0.0)).xyz;

    let to_puff = centre - view.world_position;
    let haze = lighting::haze_share(daylight, length(to_puff));
    // Dust scatters light forwards, and so glows against the sun.
    let glow = saturate(dot(normalize(to_puff), daylight.to_sun));
    let sunlit = species.dust.rgb * (daylight.ambient + (0.6 + 0.5 * glow * glow) * daylight.sun);
    let shaded = species.dust.rgb * (daylight.ambient + 0.18 * daylight.sun);
    let opacity = species.dust.a * strength * smoothstep(0.0, 0.07, age) * (1.0 - age * age);
    let lumps = extent * (0.4 + 0.25 * age) + 9.0 * random.zw - vec2(0.0, 0.35 * age);
    return Puff(
        view.clip_from_world * vec4(position, 1.0),
        vec4(corner, lumps),
        vec4(mix(lighting::soften_highlights(sunlit), daylight.haze.rgb, haze), opacity),
        vec4(mix(shaded, daylight.haze.rgb, haze), age),
    );
}

@fragment
fn fragment(in: Puff) -> @location(0) vec4<f32> {
    let corner = in.corner_and_lumps.xy;
    let age = in.shaded_and_age.a;
    let lumps = billows(in.corner_and_lumps.zw);
    // The lumps eat into the outline, and at last into the middle.
    let inside = saturate(1.0 - dot(corner, corner));
    let density = inside * (1.0 + 0.9 * lumps) - 0.2 - 0.55 * age;
    // It thins towards the ground, which would otherwise cut a straight edge.
    let cover = smoothstep(0.0, 0.45 + 0.5 * age, density) * smoothstep(-0.85, -0.4, corner.y);
    let light = saturate(0.5 + 0.4 * corner.y + 0.55 * lumps);
    return vec4(mix(in.shaded_and_age.rgb, in.sunlit_and_opacity.rgb, light), in.sunlit_and_opacity.a * cover);
}
