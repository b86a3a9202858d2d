// Paints a horse's coat over the masks that its model carries. `far_field/coat.rs` mirrors this.
#define_import_path horsepower::coat

const WHITE: vec3<f32> = vec3(0.74, 0.71, 0.66);

struct Coat {
    body: vec3<f32>,
    // Lower legs, muzzle and ear tips.
    points: vec3<f32>,
    // Mane and tail.
    hair: vec3<f32>,
}

// In the order of `CoatColor` in Rust. `shade` goes from the darkest to the lightest of its kind.
fn coat_colors(coat: u32, shade: f32) -> Coat {
    let black = vec3(0.014, 0.012, 0.012);
    switch coat {
        case 0u: {
            return Coat(mix(vec3(0.085, 0.028, 0.013), vec3(0.24, 0.075, 0.022), shade), black, black);
        }
        case 1u: {
            let body = mix(vec3(0.2, 0.055, 0.016), vec3(0.38, 0.13, 0.032), shade);
            return Coat(body, body * 0.7, mix(body * 0.55, vec3(0.55, 0.36, 0.16), step(0.7, shade)));
        }
        case 2u: {
            return Coat(mix(vec3(0.018, 0.018, 0.022), vec3(0.036, 0.028, 0.026), shade), black, black);
        }
        case 3u: {
            let body = mix(vec3(0.24, 0.245, 0.26), vec3(0.68, 0.67, 0.64), shade);
            return Coat(body, body * 0.4, mix(vec3(0.07), WHITE, step(0.45, shade)));
        }
        case 4u: {
            let body = mix(vec3(0.48, 0.26, 0.07), vec3(0.6, 0.39, 0.14), shade);
            return Coat(body, body * 0.8, vec3(0.76, 0.68, 0.52));
        }
        case 5u: {
            return Coat(mix(vec3(0.3, 0.19, 0.085), vec3(0.47, 0.33, 0.16), shade), black * 2.0, black * 1.5);
        }
        default: {
            let body = mix(vec3(0.025, 0.02, 0.02), vec3(0.24, 0.07, 0.02), step(0.35, shade));
            return Coat(body, WHITE, body * 0.4);
        }
    }
}

// The colour under the white markings, and in `a` a field that is positive inside them.
// The fragment shader cuts that field, so that markings have crisp edges on a coarse mesh.
fn paint(coat: u32, random: vec4<f32>, own_color: vec3<f32>, masks: vec4<f32>, rest: vec3<f32>) -> vec4<f32> {
    let colors = coat_colors(coat, random.x);
    let color = mix(mix(mix(colors.body, colors.points, masks.r), colors.hair, masks.g), own_color, masks.a);

    // The face and each leg have their own chance of a blaze or a sock.
    let leg = step(0.0, rest.x) * 0.37 + step(0.0, rest.z) * 0.21;
    let chance = select(fract(random.y + leg), random.z * 0.8, rest.y > 0.9);
    var white = masks.b - (0.2 + 2.0 * chance);
    if coat == 6u {
        let at = rest * vec3(2.2, 2.6, 4.4) + random.yzw * 20.0;
        let patches = sin(at.z + 1.3 * sin(at.y)) + 0.55 * sin(1.7 * at.y + at.x + 0.6 * at.z);
        white = max(white, 0.4 * patches - 0.9 * smoothstep(0.85, 1.15, rest.z));
    }
    return vec4(color, white - 2.0 * masks.a);
}
