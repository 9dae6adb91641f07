//! The index after every kind of edit, against its validators.

use alloc::vec::Vec;

use glam::Vec3;
use underfoot_fixtures::Rng;

use super::parts::PartIndex;
use crate::bounds::Bounds;

fn some_box(rng: &mut Rng, spread: f32) -> Bounds {
    let (min, size) = (
        [0; 3].map(|_| rng.float(-spread..spread)),
        rng.pick(&[0.0, 0.3, 4.0, 90.0]),
    );
    Bounds::around([min.into(), Vec3::from(min) + size])
}

#[test]
fn edits_keep_the_index_valid_and_leave_its_clones_alone() {
    let mut rng = Rng::new(3);
    // From everything on one spot, which overfills a list, to the edge of the world.
    for (spread, count, edits) in [
        (0.001, 4500, 20),
        (30.0, 0, 400),
        (400.0, 300, 300),
        (9e8, 40, 200),
    ] {
        let boxes = (0..count).map(|_| some_box(&mut rng, spread));
        let mut parts: Vec<(u32, Bounds)> = (0..).zip(boxes).collect();
        let mut index = PartIndex::build(parts.iter().map(|part| part.1));
        let kept = (index.clone(), parts.clone());
        for part in count..count + edits {
            if parts.is_empty() || rng.chance(0.6) {
                parts.push((part, some_box(&mut rng, spread)));
                index.insert(part, parts[parts.len() - 1].1);
            } else {
                let (part, bounds) = parts.swap_remove(rng.below(parts.len() as u32) as usize);
                index.remove(part, bounds);
            }
            index.validate(&parts);
        }
        while !parts.is_empty() {
            let (part, bounds) = parts.swap_remove(rng.below(parts.len() as u32) as usize);
            index.remove(part, bounds);
            if parts.len() < 20 || parts.len().is_multiple_of(150) {
                index.validate(&parts);
            }
        }
        kept.0.validate(&kept.1);
    }
}
