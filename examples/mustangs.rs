//! A whole small game: ride among wild horses, rope the blue ones, and lead them to the ring.

mod shared;

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

const HELP: &str = "W, A and D ride, Shift gallops, a click ropes a blue horse";
const BLUE: Color = Color::linear_rgb(0.1, 0.7, 4.0);
const PRIZES: u32 = 5;
const RING: Vec3 = Vec3::new(0.0, 0.0, 45.0);
const RING_RADIUS_M: f32 = 7.0;
const ROPE_M: f32 = 14.0;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Prize;

/// The prizes that are in the ring, and when the last came in.
#[derive(Resource, Default)]
struct Score {
    penned: u32,
    seconds: f32,
}

fn main() {
    let mut app = shared::app(HELP, RING);
    let world = app.world_mut();
    let horse = shared::horse(world, 2.1);
    let trees: [Vec2; 24] =
        std::array::from_fn(|n| Vec2::from_angle(2.4 * n as f32) * (20.0 + 3.0 * n as f32));
    let looks = shared::prop(world, Cone::new(1.5, 6.0), Color::srgb(0.1, 0.3, 0.15));
    world.spawn_batch(trees.map(|at| (looks.clone(), Transform::from_xyz(at.x, 3.0, at.y))));
    let nearest_tree = move |at| {
        let each = trees
            .iter()
            .map(|&tree| Clearance::from_circle(at, tree, 1.5));
        each.fold(Clearance::OPEN, Clearance::nearer)
    };
    world.spawn((
        Herd::new(horse.clone(), Territory::disc(Vec2::ZERO)),
        Obstacles::new(nearest_tree),
        // As many as the machine can afford. The prizes are held, so they always stay.
        HerdSize::Share(1.0),
        Replacement::After(Duration::from_secs(20)),
    ));
    world.insert_resource(Headcount::frame_rate(60.0).between(120, 400));

    let start = Transform::from_translation(RING);
    let player = world
        .spawn((Player, AnimalModel(horse), SyncFromTransform, start))
        .id();
    let rider = shared::prop(
        world,
        Capsule3d::new(0.22, 0.6),
        Color::srgb(0.8, 0.15, 0.1),
    );
    let saddle = AttachedTo::joint(player, "body").with_offset(Transform::from_xyz(0.0, 0.85, 0.1));
    world.spawn((rider, saddle));
    let ring = shared::prop(
        world,
        Torus::new(RING_RADIUS_M - 0.2, RING_RADIUS_M),
        Color::WHITE,
    );
    world.spawn((ring, start));

    app.init_resource::<Score>()
        .add_observer(choose_prize)
        .add_systems(
            Update,
            (ride, follow_player, rope, lead, show_score).chain(),
        )
        .run();
}

/// One horse of each of the first few bands.
fn choose_prize(
    added: On<Add, Animal>,
    mut commands: Commands,
    mut chosen: Local<u32>,
    animals: Query<&Animal>,
) {
    let id = animals.get(added.entity).ok().and_then(Animal::id);
    if *chosen < PRIZES && id.is_some_and(|id| id % 16 == 1) {
        *chosen += 1;
        let pale = Coat {
            color: CoatColor::Grey,
            variation: 3,
        };
        commands
            .entity(added.entity)
            .insert((Prize, Held, pale, Tint(BLUE)));
    }
}

fn ride(
    mut commands: Commands,
    player: Single<(Entity, &mut Transform), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (entity, mut place) = player.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    place.rotate_y((held(KeyCode::KeyA) - held(KeyCode::KeyD)) * 1.6 * time.delta_secs());
    let speed_mps = held(KeyCode::KeyW) * (3.6 + 6.9 * held(KeyCode::ShiftLeft));
    let step = place.forward() * speed_mps * time.delta_secs();
    place.translation += step;
    // A trot only lifts their heads. A gallop scatters them.
    commands.entity(entity).insert(FearSource {
        radius_m: 6.0 + 1.5 * speed_mps,
        strength: 0.15 + (speed_mps / 11.0).powi(2),
    });
}

fn follow_player(
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    player: Single<&Transform, With<Player>>,
    time: Res<Time>,
) {
    let behind = player.transform_point(vec3(0.0, 7.0, 14.0));
    camera
        .translation
        .smooth_nudge(&behind, 3.0, time.delta_secs());
    camera.look_at(player.transform_point(vec3(0.0, 1.0, -6.0)), Vec3::Y);
}

fn rope(
    mut commands: Commands,
    player: Single<&Transform, With<Player>>,
    prizes: Query<(), With<Prize>>,
    buttons: Res<ButtonInput<MouseButton>>,
    pointer: shared::Pointer,
    animals: Animals,
) {
    if buttons.just_pressed(MouseButton::Left)
        && let Some(hit) = pointer.ray().and_then(|ray| animals.pick(ray, 200.0))
        && prizes.contains(hit.entity)
        && animals
            .within(player.translation, ROPE_M)
            .any(|near| near == hit.entity)
    {
        commands.entity(hit.entity).insert(Steered::default());
    }
}

/// A roped horse follows the player. In the ring it leaves its herd for good.
fn lead(
    mut commands: Commands,
    mut roped: Query<(Entity, &mut Movement, &mut Steered)>,
    mut score: ResMut<Score>,
    player: Single<&Transform, With<Player>>,
    time: Res<Time>,
) {
    for (entity, mut movement, mut steered) in &mut roped {
        let (way, distance_m) =
            (player.translation.xz() - movement.position).normalize_and_length();
        steered.0 = way * (1.5 * (distance_m - 4.0)).clamp(0.0, 11.0);
        let mut horse = commands.entity(entity);
        horse.insert(LookAt::new("head", player.translation + 2.0 * Vec3::Y));
        if movement.position.distance(RING.xz()) < RING_RADIUS_M - 1.0 {
            (movement.speed_mps, movement.gait) = (0.0, Gait::Graze);
            horse
                .remove::<(Steered, Prize, LookAt)>()
                .insert(PlayClip::once("alert"));
            horse.queue(Animal::leave_herd);
            (score.penned, score.seconds) = (score.penned + 1, time.elapsed_secs());
        }
    }
}

fn show_score(mut window: Single<&mut Window>, score: Res<Score>) {
    if score.is_changed() {
        window.title = match score.penned {
            PRIZES => format!("All {PRIZES} are in, after {:.0} s", score.seconds),
            penned => format!("{penned} of {PRIZES} in the ring. {HELP}"),
        };
    }
}
