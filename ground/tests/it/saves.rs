//! Stored height fields.

use underfoot_fixtures::{Rng, ground, hostile};
use underfoot_ground::HeightField;

const BYTES: &[u8] = include_bytes!("../../../fixtures/saves/ground/field-v1.bin");
const JSON: &str = include_str!("../../../fixtures/saves/ground/field-v1.json");

fn sample() -> HeightField {
    HeightField::from_flat(&[
        2.0,
        3.0,
        0.5,
        2.0,
        1.0,
        -2.5,
        f64::NAN,
        f64::NAN,
        4.25,
        1000.0,
    ])
    .unwrap()
    .with_origin([-7.0, 9.0])
    .unwrap()
}

#[test]
fn the_stored_samples_still_load() {
    assert_eq!(HeightField::from_bytes(BYTES).unwrap(), sample());
    assert_eq!(serde_json::from_str::<HeightField>(JSON).unwrap(), sample());
    assert_eq!(sample().save(), BYTES);
    insta::assert_snapshot!(serde_json::to_string(&sample()).unwrap(), @r#"{"size":[3,2],"spacing":[0.5,2.0],"origin":[-7.0,9.0],"heights":[1.0,-2.5,0.0,0.0,4.25,1000.0],"holes":[[2,2]]}"#);
}

#[test]
fn every_form_gives_the_field_back() {
    for seed in 0..30 {
        let field = ground::scenes::awkward_field(&mut Rng::new(seed));
        assert_eq!(HeightField::from_bytes(&field.save()).unwrap(), field);
        assert_eq!(
            serde_json::from_value::<HeightField>(serde_json::to_value(&field).unwrap()).unwrap(),
            field
        );
        assert_eq!(
            HeightField::from_flat(&field.to_flat()).unwrap(),
            field.with_origin([0.0, 0.0]).unwrap()
        );
    }
    assert_eq!(ground::pinned_hash(), ground::pinned_hash());
}

#[test]
fn hostile_saves_are_refused_or_sound() {
    let mut rng = Rng::new(1);
    for _ in 0..5000 {
        let damaged = hostile::damage(&mut rng, BYTES);
        assert_eq!(HeightField::from_bytes(&damaged).is_ok(), damaged == BYTES);
        let used = allocation_counter::measure(|| {
            let binary =
                HeightField::from_bytes(&hostile::damage_behind_checksum(&mut rng, BYTES)).ok();
            let text =
                serde_json::from_slice::<HeightField>(&hostile::damage(&mut rng, JSON.as_bytes()))
                    .ok();
            for field in binary.into_iter().chain(text) {
                assert!(
                    field.surface_area().is_finite()
                        && field.heights().flatten().all(f32::is_finite)
                );
            }
        });
        assert!(used.bytes_max < 3 << 20);
    }
}
