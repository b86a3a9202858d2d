//! Panic starts, spreads and dies out.

use glam::Vec2;
use horsepower_herd::{Gait, OpenLand, Territory, Threat};

use crate::field::Field;

fn threat(position: Vec2, radius_m: f32, strength: f32) -> Threat {
    Threat {
        position,
        radius_m,
        strength,
    }
}

#[test]
fn panic_spreads_as_a_wave_and_dies_out() {
    let mut field = Field::open(1, 3000);
    let origin = field.motions[0].position;
    let reach_m = |field: &Field| {
        let afraid = field
            .animals
            .iter()
            .zip(&field.motions)
            .filter(|(animal, _)| animal.fear() > 0.1);
        afraid
            .map(|(_, motion)| motion.position.distance(origin))
            .fold(0.0, f32::max)
    };
    field.threats.push(threat(origin, 12.0, 1.0));
    field.run(0.3);
    let (at_first, first_afraid) = (
        reach_m(&field),
        field.share(|animal, _| animal.fear() > 0.1),
    );
    field.run(0.5);
    field.threats.clear();
    field.run(3.0);
    let (later, later_afraid) = (
        reach_m(&field),
        field.share(|animal, _| animal.fear() > 0.1),
    );
    assert!(
        at_first < 22.0 && later > 35.0,
        "fear reaches {at_first} m, then {later} m"
    );
    assert!(
        later_afraid > 3.0 * first_afraid,
        "{first_afraid}, then {later_afraid}"
    );

    field.run(25.0);
    assert_eq!(field.share(|animal, _| animal.fear() > 0.0), 0.0);
    field.run(60.0);
    assert!(field.share(|animal, motion| field.distance_m(motion, animal.leader()) > 25.0) < 0.05);
}

#[test]
fn a_strong_threat_clears_its_ground_and_a_mild_one_raises_heads() {
    let after = |strength| {
        let mut field = Field::open(2, 1000);
        field.threats.push(threat(Vec2::ZERO, 40.0, strength));
        field.run(8.0);
        let near = field.share(|_, motion| motion.position.length() < 20.0);
        (near, field.share(|_, motion| motion.gait == Gait::Alert))
    };
    let ((near_mild, alert), (near_strong, _)) = (after(0.2), after(1.0));
    assert!(
        near_mild > 0.02 && alert > 0.02 && near_strong == 0.0,
        "{near_mild}, {alert}, {near_strong}"
    );
}

#[test]
fn a_stampede_into_a_corner_stays_inside_and_recovers() {
    let side_m = 120.0;
    let mut field = Field::new(
        3,
        Territory::rect(Vec2::ZERO, Vec2::splat(side_m)),
        400,
        OpenLand,
    );
    field.threats.push(threat(Vec2::ZERO, 4.0 * side_m, 1.0));
    let outside = field.mean_over(40, |field| {
        field.share(|_, motion| {
            !(motion.position.min_element() >= 0.0 && motion.position.max_element() <= side_m)
        })
    });
    assert_eq!(outside, 0.0);
    assert!(field.share(|_, motion| motion.position.element_sum() > side_m) > 0.9);

    field.threats.clear();
    field.run(150.0);
    let overlapping = field.mean_over(10, Field::overlapping);
    assert!(overlapping < 0.02, "{overlapping} overlap");
}

#[test]
fn odd_threats_and_steps_leave_no_nan() {
    let mut field = Field::open(4, 200);
    let odd = [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX, 10.0];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        let on_a_horse = field.motions[7].position;
        field.threats = vec![threat(on_a_horse, a, b), threat(Vec2::splat(a), b, 1.0)];
        field.run(0.2);
        let Field {
            herd,
            animals,
            motions,
            threats,
            ..
        } = &mut field;
        herd.rebuild_grid(&horsepower_herd::Serial, [(&animals[..], &motions[..])], a);
        herd.advance(animals, motions, &OpenLand, threats);
        let sound = field.share(|animal, motion| {
            (0.0..=1.0).contains(&animal.fear())
                && motion.position.length() < 1e3
                && motion.heading.is_normalized()
        });
        assert_eq!(sound, 1.0, "after {a} and {b}");
    }
}
