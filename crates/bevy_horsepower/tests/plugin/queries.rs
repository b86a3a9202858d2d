//! Searches by place, against a search of every animal.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

#[test]
fn a_radius_finds_exactly_the_animals_in_it() {
    let (mut app, horse) = app(20_000, 2);
    let herd = app
        .world_mut()
        .spawn(Herd::new(horse.clone(), open_land()))
        .id();
    let still = Herd::new(horse.clone(), square(Vec2::ZERO, 50.0)).with_own_behaviour();
    app.world_mut().spawn((still, HerdSize::Count(40)));
    app.world_mut().spawn(AnimalModel(horse));
    step(&mut app, 2);
    let some = members(&mut app, herd);
    insert(&mut app, some[3], Steered(Vec2::X));
    app.world_mut().despawn(some[4]);
    step(&mut app, 3);

    let all = entities(&mut app);
    let circles = (0..60).map(|n| {
        (
            Vec2::from_angle(n as f32) * 7.0 * n as f32,
            [3.0, 25.0, 90.0][n % 3],
        )
    });
    let mut total = 0;
    for (centre, radius_m) in circles.chain([
        (Vec2::ZERO, f32::INFINITY),
        (Vec2::NAN, 5.0),
        (Vec2::ONE, -1.0),
    ]) {
        let mut expected = all.clone();
        expected.retain(|&animal| motion(&app, animal).position.distance(centre) <= radius_m);
        let mut found: Vec<_> = ask(&mut app, move |animals| {
            animals.within(centre.extend(0.0).xzy(), radius_m).collect()
        });
        found.sort();
        expected.sort();
        assert!(
            found == expected,
            "{} of {} within {radius_m} of {centre}",
            found.len(),
            expected.len()
        );
        total += found.len();
    }
    assert!(total > all.len() + 1000);
}

#[test]
fn a_ray_meets_the_nearest_animal_and_passes_under_a_bird() {
    let (mut app, herd) = herd_entity(2000);
    let mut hits = 0;
    for animal in members(&mut app, herd).into_iter().step_by(50) {
        let body = motion(&app, animal).position.extend(0.8).xzy();
        let from_above = Ray3d::new(body + Vec3::Y * 300.0, Dir3::NEG_Y);
        let eye = vec3(0.0, 1.0, 600.0);
        let level = Ray3d::new(eye, Dir3::new(body - eye).unwrap());
        let [above, level, short] = ask(&mut app, move |animals| {
            [
                (from_above, 400.0),
                (level, f32::INFINITY),
                (from_above, 290.0),
            ]
            .map(|(ray, max_m)| animals.pick(ray, max_m))
        });
        hits += usize::from(above.unwrap().entity == animal);
        assert!(level.unwrap().distance_m < eye.distance(body) && short.is_none());
    }
    assert!(hits >= 36, "{hits} of 40");

    insert(&mut app, herd, Flight::between(10.0, 12.0));
    step(&mut app, 2);
    let [low, high] = [1.0, 11.8].map(|y| {
        let rays = move |animals: Animals| {
            (-20..20)
                .filter_map(|x| {
                    animals.pick(Ray3d::new(vec3(x as f32, y, 400.0), Dir3::NEG_Z), 800.0)
                })
                .count()
        };
        ask(&mut app, rays)
    });
    assert!(low == 0 && high > 20, "{low} and {high}");
}
