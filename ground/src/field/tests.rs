//! Pages and the pyramid after every kind of edit, against their validators.

use alloc::vec::Vec;

use glam::UVec2;
use underfoot_fixtures::Rng;

use super::grid::rectangle;
use super::height_field::HeightField;

#[test]
fn edits_keep_pages_and_pyramid_valid_and_leave_clones_alone() {
    let mut rng = Rng::new(4);
    for size in [[2, 2], [65, 66], [129, 7], [3, 300], [140, 131]].map(UVec2::from) {
        let mut field = HeightField::from_fn(size, [1.0; 2], |_, _| rng.float(-9.0..9.0)).unwrap();
        let mut expected: Vec<Option<f32>> = field.heights().collect();
        for _ in 0..25 {
            let kept = (field.clone(), expected.clone());
            // Corners often lie on the seams between pages.
            let mut sample = |side: u32| {
                let anywhere = rng.below(side);
                rng.pick(&[anywhere, anywhere, 63, 64, 65, 128])
                    .min(side - 1)
            };
            let [a, b] = [0; 2].map(|_| UVec2::new(sample(size.x), sample(size.y)));
            let (min, max) = (a.min(b), a.max(b));
            let new: Vec<f32> = rectangle(min, max)
                .map(|_| rng.float(-20.0..20.0))
                .collect();
            let places = rectangle(min, max).map(|at| (at.y * size.x + at.x) as usize);
            match rng.below(5) {
                0 => field
                    .set_holes(min, max)
                    .map(|_| places.for_each(|at| expected[at] = None)),
                1 => field
                    .scale(-0.5)
                    .map(|_| expected.iter_mut().flatten().for_each(|y| *y *= -0.5)),
                _ => field
                    .set_region(min, max, &new)
                    .map(|_| places.zip(new).for_each(|(at, y)| expected[at] = Some(y))),
            }
            .unwrap();
            for (field, expected) in [(&field, &expected), (&kept.0, &kept.1)] {
                assert!(field.heights().eq(expected.iter().copied()));
                field.grid.heights.validate();
                field.pyramid.validate(&field.grid);
            }
        }
    }
}
