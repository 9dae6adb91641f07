//! Rebuilds, circle overlaps and closest rays, in seven layouts at three sizes.

mod body;
mod indexes;

use std::array;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use underfoot::spatial::{Circle, Collider, Filter, SpatialIndex};
use underfoot_fixtures::spatial::{Layout, Probe, probes, radius_finding};

use crate::measure::{Setup, prepare, race};
use crate::table::Row;
use body::Body;
use indexes::{GeoIndex, Index, Obvhs, Parry, Rstar, StaticAabb};

const SIZES: [u32; 3] = [1_000, 10_000, 100_000];
const QUERIES: usize = 4_000;
const RANGE: f32 = 500.0;
const ROUNDS: u32 = 5;

/// Small scenes are rebuilt from several frames, this many colliders in all, since a CPU learns the
/// branches of a single one by heart.
const REBUILT: u32 = 20_000;

/// Underfoot, then the peers.
const CONTENDERS: usize = 9;

pub fn rows(_corpus: Option<&Path>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for layout in Layout::ALL {
        for count in SIZES {
            let scene = Scene::new(layout, count);
            let mut entries = [
                Entry::new::<SpatialIndex<u32>>(&scene),
                Entry::new::<Parry<true>>(&scene),
                Entry::new::<Parry<false>>(&scene),
                Entry::new::<Rstar>(&scene),
                Entry::new::<StaticAabb<8>>(&scene),
                Entry::new::<StaticAabb<16>>(&scene),
                Entry::new::<GeoIndex<true>>(&scene),
                Entry::new::<GeoIndex<false>>(&scene),
                Entry::new::<Obvhs>(&scene),
            ];
            rows.extend([
                rebuild(&scene, &mut entries),
                overlap(&scene, &mut entries)?,
                ray(&scene)?,
            ]);
        }
    }
    Ok(rows)
}

struct Scene {
    layout: Layout,
    name: String,
    /// Queries run in the last.
    frames: Vec<Frame>,
    probes: Vec<Probe>,
    radius: f32,
}

struct Frame {
    colliders: Vec<Collider<u32>>,
    bodies: Vec<Body>,
}

impl Scene {
    fn new(layout: Layout, count: u32) -> Self {
        let frame = |seed: u32| {
            let colliders = layout.colliders(count, seed.into());
            Frame {
                bodies: colliders.iter().map(Body::new).collect(),
                colliders,
            }
        };
        let frames: Vec<Frame> = (0..REBUILT.div_ceil(count)).rev().map(frame).collect();
        let colliders = &frames[frames.len() - 1].colliders;
        let probes = probes(colliders, QUERIES, 99);
        let radius = radius_finding(10, &colliders.iter().copied().collect(), &probes);
        let name = format!("{layout:?} {},000", count / 1000).to_lowercase();
        Self {
            layout,
            name,
            frames,
            probes,
            radius,
        }
    }

    fn last(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    /// Whether queries are held to the lower targets of layouts with empty space between their parts.
    fn is_scattered(&self) -> bool {
        !matches!(
            self.layout,
            Layout::Uniform | Layout::Clustered | Layout::Mixed
        )
    }
}

trait Contender {
    fn name(&self) -> &'static str;
    fn load(&mut self, frame: &Frame);
    /// Replaces `out` with a checksum of what each probe's circle finds.
    fn overlaps(&mut self, scene: &Scene, out: &mut Vec<u64>);
}

/// A term of a checksum that does not depend on order.
fn mark(id: u32) -> u64 {
    (u64::from(id) + 1).pow(2)
}

impl Contender for SpatialIndex<u32> {
    fn name(&self) -> &'static str {
        "underfoot"
    }

    fn load(&mut self, frame: &Frame) {
        self.rebuild(frame.colliders.iter().copied());
    }

    fn overlaps(&mut self, scene: &Scene, out: &mut Vec<u64>) {
        out.clear();
        for probe in &scene.probes {
            let hits = self.overlap(
                Circle::new(probe.origin, scene.radius),
                black_box(Filter::any()),
            );
            out.push(hits.map(|hit| mark(hit.entity)).sum());
        }
    }
}

impl<I: Index> Contender for I {
    fn name(&self) -> &'static str {
        I::NAME
    }

    fn load(&mut self, frame: &Frame) {
        self.rebuild(&frame.bodies);
    }

    fn overlaps(&mut self, scene: &Scene, out: &mut Vec<u64>) {
        let (bodies, radius) = (&scene.last().bodies, scene.radius);
        out.clear();
        for &Probe { origin, .. } in &scene.probes {
            let mut sum = 0;
            self.visit([origin - radius, origin + radius], |id| {
                if bodies[id].is_within(origin, radius) {
                    sum += mark(id as u32);
                }
            });
            out.push(sum);
        }
    }
}

struct Entry {
    contender: Box<dyn Contender>,
    setup: Setup,
    answers: Vec<u64>,
}

impl Entry {
    fn new<C: Contender + Default + 'static>(scene: &Scene) -> Self {
        let (contender, setup) = build::<C>(scene);
        Self {
            contender: Box::new(contender),
            setup,
            answers: Vec::new(),
        }
    }
}

fn build<C: Contender + Default>(scene: &Scene) -> (C, Setup) {
    prepare(|| {
        let mut contender = C::default();
        contender.load(scene.last());
        contender
    })
}

fn rebuild(scene: &Scene, entries: &mut [Entry; CONTENDERS]) -> Row {
    let work = |entry: &mut Entry| {
        scene
            .frames
            .iter()
            .for_each(|frame| entry.contender.load(frame))
    };
    against_best(
        format!("Rebuild, {}", scene.name),
        scene.frames.len(),
        entries,
        work,
    )
    .with_required(1.3)
    .with_aim(2.0)
}

fn overlap(scene: &Scene, entries: &mut [Entry; CONTENDERS]) -> Result<Row> {
    let work = |entry: &mut Entry| entry.contender.overlaps(scene, &mut entry.answers);
    let row = against_best(format!("Overlap, {}", scene.name), QUERIES, entries, work);
    for entry in &entries[1..] {
        ensure!(
            entry.answers == entries[0].answers,
            "{}: overlaps differ from {}'s",
            scene.name,
            entry.contender.name()
        );
    }
    Ok(match scene.layout {
        _ if scene.is_scattered() => row.with_required(0.8).with_aim(1.5),
        Layout::Clustered => row.with_required(1.3).with_aim(2.0),
        _ => row.with_required(1.3).with_aim(3.0),
    })
}

/// Races every entry at `work`, which is so many `operations`, and compares the first with the best other.
fn against_best(
    name: String,
    operations: usize,
    entries: &mut [Entry; CONTENDERS],
    work: impl Fn(&mut Entry),
) -> Row {
    let work = &work;
    let mut runs = entries.each_mut().map(|entry| move || work(entry));
    let times = race(ROUNDS, runs.each_mut().map(|run| run as &mut dyn FnMut()));
    let best = (2..CONTENDERS).fold(1, |best, peer| {
        if times[peer] < times[best] {
            peer
        } else {
            best
        }
    });
    let each = |time: Duration| time.as_secs_f64() / operations as f64;
    Row::new(
        name,
        entries[best].contender.name(),
        each(times[0]),
        each(times[best]),
    )
    .with_setup(entries[0].setup, entries[best].setup)
}

fn ray(scene: &Scene) -> Result<Row> {
    let (index, setup) = build::<SpatialIndex<u32>>(scene);
    let (ploc, ploc_setup) = build::<Parry<true>>(scene);
    let (binned, binned_setup) = build::<Parry<false>>(scene);
    let bodies = &scene.last().bodies;
    let mut answers: [Vec<Option<f32>>; 3] = array::from_fn(|_| vec![None; QUERIES]);
    let [ours, by_ploc, by_binning] = &mut answers;
    let times = race(
        2 * ROUNDS,
        [
            &mut || {
                cast_all(scene, ours, |probe| {
                    let hit = index.raycast(
                        probe.origin,
                        probe.direction,
                        RANGE,
                        black_box(Filter::any()),
                    );
                    black_box(hit).map(|hit| hit.distance)
                })
            },
            &mut || cast_all(scene, by_ploc, |probe| ploc.raycast(bodies, probe, RANGE)),
            &mut || {
                cast_all(scene, by_binning, |probe| {
                    binned.raycast(bodies, probe, RANGE)
                })
            },
        ],
    )
    .map(|time| time.as_secs_f64() / QUERIES as f64);
    for theirs in &answers[1..] {
        for ((ours, theirs), probe) in answers[0].iter().zip(theirs).zip(&scene.probes) {
            let equal = ours
                .zip(*theirs)
                .map_or(ours == theirs, |(a, b)| (a - b).abs() <= 1e-4);
            ensure!(
                equal,
                "{}: {probe:?} hits at {ours:?}, but with parry2d at {theirs:?}",
                scene.name
            );
        }
    }
    let (time, peer_setup) = if times[1] < times[2] {
        (times[1], ploc_setup)
    } else {
        (times[2], binned_setup)
    };
    let row = Row::new(
        format!("Closest ray, {}", scene.name),
        "parry2d",
        times[0],
        time,
    )
    .with_setup(setup, peer_setup);
    Ok(if scene.is_scattered() {
        row.with_required(0.8).with_aim(1.5)
    } else {
        row.with_required(1.5).with_aim(4.0)
    })
}

fn cast_all(scene: &Scene, out: &mut [Option<f32>], cast: impl Fn(&Probe) -> Option<f32>) {
    for (answer, probe) in out.iter_mut().zip(&scene.probes) {
        *answer = cast(probe);
    }
}
