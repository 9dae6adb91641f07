//! The values that lockstep games send, through serde.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use underfoot_terrain::{
    Blow, Catalogue, Earthwork, Flame, GradePlane, Grading, Impact, Profile, Reinforcement, Stratum,
};

type Commands = (Blow, [Impact; 2], Flame, Earthwork, [Grading; 4]);

fn commands() -> Commands {
    let blow = Blow::slash(1.0, 2.0, 300.0)
        .with_direction([1.0, -2.0, 0.5])
        .with_contact_radius(0.1);
    let flame = Flame::new(3.0, 4.0, 0.5)
        .with_seconds(2.0)
        .with_temperature(900.0);
    let (points, plane) = (
        [[0.0, 0.0], [4.0, 1.0], [2.0, 5.0]],
        GradePlane::new([1.0, 2.0, 3.0], [0.1, -0.2]),
    );
    (
        blow,
        [
            blow.at_height(1.5).with_blast_radius(9.0),
            flame.at_height(0.25),
        ],
        flame,
        Earthwork::new(5.0, 6.0, 0.7)
            .with_radius(0.8)
            .with_cuts_rigid(true),
        [
            Grading::rect([1.0, 2.0], [3.0, 4.0], plane).with_apron_width(5.0),
            Grading::polygon(points, plane).with_cuts_rigid(true),
            Grading::trench(points, 1.0, 1.5)
                .with_side_slope(1.4)
                .with_revetted(true),
            Grading::bank(points, 2.0, 0.5).with_material("sand"),
        ],
    )
}

/// What comes back through JSON and through postcard.
fn sent<T: Serialize + DeserializeOwned>(value: &T) -> [Option<T>; 2] {
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).ok(),
        postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).ok(),
    ]
}

fn assert_refused<T: Serialize + DeserializeOwned + Debug + PartialEq>(value: T) {
    assert_eq!(sent(&value), [None, None]);
}

#[test]
fn commands_come_back_whole_and_their_stored_forms_load() {
    assert_eq!(sent(&commands()), [Some(commands()), Some(commands())]);
    let json = include_str!("../../../fixtures/saves/terrain/commands-1.json");
    assert_eq!(serde_json::from_str::<Commands>(json).unwrap(), commands());
    let bytes = include_bytes!("../../../fixtures/saves/terrain/commands-1.bin");
    assert_eq!(postcard::from_bytes(bytes), Ok(commands()));
}

#[test]
fn a_command_that_a_terrain_would_refuse_does_not_load() {
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert_refused(Blow::explosive(0.0, 0.0, bad));
        assert_refused(Blow::explosive(0.0, 0.0, bad).at_height(1.0));
        assert_refused(
            Flame::new(0.0, 0.0, 1.0)
                .at_height(1.0)
                .with_blast_radius(bad),
        );
        assert_refused(Flame::new(0.0, 0.0, bad));
        assert_refused(Earthwork::new(0.0, 0.0, bad));
        assert_refused(Grading::trench([[0.0; 2]], bad, 1.0));
    }
    let json = serde_json::to_string(&Flame::new(0.0, 0.0, 17.0)).unwrap();
    let error = serde_json::from_str::<Flame>(&json).unwrap_err();
    assert!(error.to_string().starts_with("radius is 17.0"));
}

#[test]
fn bars_name_their_material_and_keep_it() {
    let with = |material| {
        let bars = Reinforcement::default().with_material(material);
        let slab = Stratum::new("concrete", 0.2).with_reinforcement(Some(bars));
        Catalogue::default().with_profile(Profile::new("deck", [slab, Stratum::new("soil", 1.0)]))
    };
    let catalogue = with("wood").unwrap();
    assert_eq!(
        sent(&catalogue),
        [Some(catalogue.clone()), Some(catalogue.clone())]
    );
    let bars = catalogue.profiles()[9].strata()[0].reinforcement().unwrap();
    assert_eq!(catalogue.bar_color(&bars), catalogue.materials()[8].color());
    assert_eq!(
        [bars.material(), Reinforcement::default().material()],
        ["wood", "steel"]
    );
    assert!(
        with("bamboo")
            .unwrap_err()
            .to_string()
            .starts_with("unknown material")
    );
    assert!(
        with(&"x".repeat(33))
            .unwrap_err()
            .to_string()
            .contains("is 33.0")
    );
}
