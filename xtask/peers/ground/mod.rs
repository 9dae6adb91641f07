//! Height-field rays beside parry3d's, viewsheds beside lines of sight, and large surfaces beside small ones.

mod growth;
mod viewshed;

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{self, HeightFieldCellStatus};
use parry3d::utils::Array2;
use underfoot::glam::{Vec2, Vec3};
use underfoot::ground::{HeightField, HeightFile, HeightFileOptions};
use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;

use crate::heights;
use crate::measure::{prepare, race};
use crate::table::Row;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Long,
    Sight,
    Vertical,
    Steep,
}

#[derive(Clone, Copy)]
struct Shot {
    origin: Vec3,
    direction: Vec3,
    range: f32,
}

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let mut rows = growth::rows()?;
    for (side, long) in [(257, 8.0), (1025, 15.0), (4097, 30.0)] {
        for (work, row) in compare(&scenes::landscape(7, side), &format!("{side}²"))? {
            let row = row.with_required(match work {
                Work::Long => long,
                Work::Sight => 6.0,
                Work::Vertical | Work::Steep => 1.5,
            });
            rows.push(if work == Work::Long && side == 1025 {
                row.with_aim(30.0)
            } else {
                row
            });
        }
    }
    rows.push(viewshed::row(&scenes::landscape(7, 1025), "1025²")?);
    for (name, field) in heights::scaled(corpus)? {
        rows.push(viewshed::row(&field, &format!("{name} scaled"))?);
    }
    // Real elevation: every SRTM tile of the corpus.
    for entry in corpus
        .and_then(|dir| std::fs::read_dir(dir.join("heights")).ok())
        .into_iter()
        .flatten()
    {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".hgt") {
            let field = HeightFile::from_bytes(
                &name,
                &std::fs::read(&path)?,
                HeightFileOptions::default(),
            )?
            .field;
            rows.push(viewshed::row(&field, &name)?);
            if field.hole_count() == 0 {
                rows.extend(compare(&field, &name)?.into_iter().map(|(_, row)| row));
            }
        }
    }
    Ok(rows)
}

fn compare(source: &HeightField, name: &str) -> Result<Vec<(Work, Row)>> {
    let heights: Vec<f32> = source.heights().flatten().collect();
    // parry's field is centred on the origin.
    let (ours, our_setup) = prepare(|| {
        HeightField::new(source.size(), source.spacing(), heights.clone())?
            .with_origin(source.extent() / -2.0)
    });
    let ours = ours?;
    let (theirs, their_setup) = prepare(|| parry_field(&ours, &heights));
    let kinds = [
        (Work::Long, "Long grazing ray", 2000),
        (Work::Sight, "Line of sight", 2000),
        (Work::Vertical, "Vertical ray", 20_000),
        (Work::Steep, "Short steep ray", 20_000),
    ];
    let mut rows = Vec::new();
    for (work, label, count) in kinds {
        let mut rng = Rng::new(work as u64);
        let shots: Vec<Shot> = (0..count).map(|_| shot(&ours, work, &mut rng)).collect();
        let cast = |shot: &Shot| {
            let ray = Ray::new(
                Vector::from(shot.origin.to_array()),
                Vector::from(shot.direction.to_array()),
            );
            theirs.cast_local_ray_and_get_normal(&ray, shot.range, false)
        };
        let sees = |shot: &Shot| {
            ours.line_of_sight(shot.origin, shot.origin + shot.direction * shot.range)
        };
        for shot in &shots {
            let found = ours
                .raycast(shot.origin, shot.direction, shot.range)
                .map(|hit| hit.distance);
            ensure!(
                work != Work::Sight || sees(shot) == found.is_none(),
                "{label} on {name}: sight and ray differ"
            );
            check(&ours, shot, found, cast(shot).map(|hit| hit.time_of_impact))?;
        }
        let [our_time, their_time] = race(
            5,
            [
                &mut || {
                    for shot in &shots {
                        if work == Work::Sight {
                            black_box(sees(shot));
                        } else {
                            black_box(ours.raycast(shot.origin, shot.direction, shot.range));
                        }
                    }
                },
                &mut || {
                    for shot in &shots {
                        black_box(cast(shot));
                    }
                },
            ],
        )
        .map(|time| time.as_secs_f64() / f64::from(count));
        rows.push((
            work,
            Row::new(format!("{label}, {name}"), "parry3d", our_time, their_time)
                .with_setup(our_setup, their_setup),
        ));
    }
    Ok(rows)
}

fn parry_field(field: &HeightField, heights: &[f32]) -> shape::HeightField {
    let [columns, rows] = field.size().to_array().map(|count| count as usize);
    let by_column =
        (0..columns).flat_map(|column| heights[column..].iter().step_by(columns).copied());
    let mut theirs = shape::HeightField::new(
        Array2::new(rows, columns, by_column.collect()),
        Vector::new(field.extent().x, 1.0, field.extent().y),
    );
    // The same diagonal as ours.
    theirs
        .cells_statuses_mut()
        .data_mut()
        .fill(HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    theirs
}

fn shot(field: &HeightField, work: Work, rng: &mut Rng) -> Shot {
    let [here, there] = [0; 2].map(|_| {
        let at = field.extent() * Vec2::new(rng.float(-0.499..0.499), rng.float(-0.499..0.499));
        Vec3::new(
            at.x,
            field.clamped_height_at(at.x, at.y).unwrap_or(0.0),
            at.y,
        )
    });
    let eye = here + 2.0 * Vec3::Y;
    let (origin, along, range) = match work {
        // From just above the highest summit, down to the ground somewhere else.
        Work::Long => {
            let origin = here.with_y(field.max_height().unwrap_or(0.0) + 2.0);
            (origin, there - origin, f32::MAX)
        }
        Work::Sight => (eye, there - here, here.distance(there)),
        Work::Vertical => (eye, Vec3::NEG_Y, f32::MAX),
        Work::Steep => (eye, scenes::point(rng, 0.5).with_y(-1.0), 10.0),
    };
    Shot {
        origin,
        direction: along.normalize(),
        range,
    }
}

/// parry works in `f32`, so it may miss a crest that a ray only grazes, or hit one that it just
/// clears. Otherwise the two must agree.
fn check(field: &HeightField, shot: &Shot, ours: Option<f32>, theirs: Option<f32>) -> Result<()> {
    let [a, b] = [ours, theirs].map(|distance| distance.unwrap_or(f32::INFINITY));
    let (slack, first) = (
        2e-6 * field.extent().max_element(),
        if a < b { a } else { b },
    );
    if a == b || (a - b).abs() <= slack + 1e-4 * first {
        return Ok(());
    }
    let meets = |lift: f32| {
        field
            .raycast(
                shot.origin + lift * Vec3::Y,
                shot.direction,
                first * 1.0001 + slack,
            )
            .is_some()
    };
    let grazing = meets(-slack) && !meets(slack);
    // Its triangles also leave cracks, which shows as a ray that passes a point on an edge.
    let within = ((shot.origin + shot.direction * first)
        - Vec3::new(field.origin().x, 0.0, field.origin().y))
        / Vec3::new(field.spacing().x, 1.0, field.spacing().y);
    let cracked = a < b
        && [within.x, within.z, within.x - within.z]
            .iter()
            .any(|at| (at - at.round()).abs() * field.spacing().min_element() <= slack);
    ensure!(
        grazing || cracked,
        "a ray from {} along {} hits at {ours:?}, but at {theirs:?} in parry3d",
        shot.origin,
        shot.direction
    );
    Ok(())
}
