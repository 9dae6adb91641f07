//! Edits of a height field.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::{GroundSurface, HeightField};

use crate::{field, near};

fn values(field: &HeightField) -> Vec<f32> {
    field.heights().flatten().collect()
}

#[test]
fn nothing_changes_outside_the_returned_rectangle() {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let before = scenes::awkward_field(&mut rng);
        let (mut after, [min, max]) = (before.clone(), scenes::samples_in(&mut rng, before.size()));
        let changed = after
            .set_region(
                min,
                max,
                &vec![30.0; (max - min + 1).element_product() as usize],
            )
            .unwrap();
        assert_eq!(after.max_height(), Some(30.0));
        for _ in 0..300 {
            let at =
                before.origin() + before.extent() * scenes::point(&mut rng, 1.0).abs().truncate();
            assert!(
                changed.contains(at.x, at.y)
                    || after.highest(at.x, at.y) == before.highest(at.x, at.y)
            );
        }
    }
}

#[test]
fn whole_field_edits_do_what_they_say() {
    let mut ramp = HeightField::from_flat(&[2.0, 2.0, 1.0, 1.0, 1.0, 2.0, 5.0, f64::NAN]).unwrap();
    ramp.invert();
    assert_eq!(values(&ramp), [5.0, 4.0, 1.0]);
    ramp.normalize();
    assert_eq!(values(&ramp), [1.0, 0.75, 0.0]);
    ramp.clamp(0.5, f32::INFINITY).unwrap();
    assert_eq!(values(&ramp), [1.0, 0.75, 0.5]);
    ramp.clamp(3.0, 3.0).unwrap();
    ramp.normalize();
    assert_eq!(values(&ramp), [0.0; 3]);
}

#[test]
fn smoothing_spreads_a_spike_and_keeps_the_border() {
    let mut spike = field([4, 3], [1.0; 2], |x, z| {
        if x == 1.0 && z < 2.0 { 8.0 } else { 0.0 }
    });
    spike.smooth(0.5, 1).unwrap();
    assert_eq!(
        values(&spike),
        [0.0, 8.0, 0.0, 0.0, 0.0, 5.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn erosion_keeps_its_material_and_has_no_favourite_direction() {
    let mut hills = scenes::landscape(1, 30);
    hills.set_holes([4, 9], [6, 9]).unwrap();
    let turn = |field: &HeightField| {
        HeightField::from_fn_with_holes([30, 30], [1.0; 2], |column, row| {
            field.height([29 - row, column])
        })
        .unwrap()
    };
    for erode in [HeightField::erode, HeightField::erode_steepest] {
        let (mut eroded, mut turned) = (hills.clone(), turn(&hills));
        erode(&mut eroded, 0.5, 40)
            .and(erode(&mut turned, 0.5, 40))
            .unwrap();
        assert_eq!(turn(&eroded), turned);
        near(
            eroded.mean_height().unwrap(),
            hills.mean_height().unwrap(),
            1e-6,
        );
        assert!(
            eroded.variance() < hills.variance()
                && eroded.max_height() < hills.max_height()
                && eroded.min_height() >= hills.min_height()
        );
        assert!(eroded.hole_count() == 3 && erode(&mut eroded, 0.51, 1).is_err());
    }
}

#[test]
fn one_pass_of_erosion_is_what_the_docs_say() {
    let values = |field: &HeightField| field.heights().flatten().collect::<Vec<_>>();
    let mut step = HeightField::new([2, 2], [1.0, 1.0], vec![8.0, 0.0, 8.0, 0.0]).unwrap();
    step.erode(0.5, 1).unwrap();
    assert_eq!(values(&step), [7.6, 0.4, 7.6, 0.4]);
    // The drop along Z is greater, but the one along X is steeper.
    let mut corner = HeightField::new([2, 2], [1.0, 4.0], vec![8.0, 4.0, 0.0, 4.0]).unwrap();
    corner.erode_steepest(0.25, 1).unwrap();
    assert_eq!(values(&corner), [7.0, 5.0, 1.0, 3.0]);
    let mut pit = field(
        [3, 3],
        [1.0, 1.0],
        |x, z| if x * z == 1.0 { 0.0 } else { 8.0 },
    );
    pit.erode_steepest(0.5, 1).unwrap();
    assert_eq!(values(&pit), [8.0, 7.0, 8.0, 7.0, 4.0, 7.0, 8.0, 7.0, 8.0]);
}
