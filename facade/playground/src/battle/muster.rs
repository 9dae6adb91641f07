//! Draws an army up at one end of any ground, and sends it to the other.

use anyhow::{Context, Result, ensure};
use underfoot::crowd::{Agent, AgentId};
use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::nav::{Traveller, Walk};
use underfoot::prelude::*;

use super::import::NO_GROUND;
use super::works::lattice;
use crate::shapes::lift;

/// In metres.
pub const TANK_RADIUS: f32 = 1.5;
/// In metres a second: a run.
const SPEED: f32 = 5.0;
/// The metres between soldiers in their ranks.
const SPACING: f32 = 1.25;
/// The lane between two companies, where their tanks stand, in such spaces.
const LANE: i32 = 6;
/// How many agents there are unless asked, if there is room.
const USUAL: usize = 10_000;
/// One agent in so many is a tank.
const TANK_SHARE: usize = 200;

/// An agent, and where it was first sent. Its user data is the number of its company.
pub(super) struct Recruit {
    pub id: AgentId,
    pub goal: Vec3,
}

/// A square of ground for one company.
struct Square {
    center: Vec3,
    soldiers: Vec<Vec3>,
    tanks: Vec<Vec3>,
}

pub(super) fn muster(
    terrain: &Terrain,
    floors: &FloorGrid,
    crowd: &mut Crowd,
    wanted: Option<u32>,
) -> Result<Vec<Recruit>> {
    let usual = terrain.max().element_product() as usize / 100;
    let ranks = if wanted.map_or(usual, |it| it as usize) > 4000 {
        20
    } else {
        14
    };
    let mut squares = survey(terrain, floors, ranks)?;
    let room: usize = squares.iter().map(|it| it.soldiers.len()).sum();
    let count = wanted.map_or((room / 16).clamp(1, USUAL), |it| it as usize);
    let most = room.div_ceil(3);
    ensure!(
        (1..=most).contains(&count),
        "there cannot be {count} agents: the ground has room for 1 to {most}"
    );

    let centers = squares.iter().map(|it| it.center.xz());
    let (min, max) = centers.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| {
        (min.min(at), max.max(at))
    });
    let ahead = if max.y - min.y > 1.1 * (max.x - min.x) {
        Vec2::Y
    } else {
        Vec2::X
    };
    let (middle, reach) = ((min + max) / 2.0, (max - min) / 2.0 * ahead * 0.9);
    // Nearness is measured so that the army forms a column, and a large one a long column.
    let weights = ahead + (1.0 - ahead) * if ranks > 14 { 4.0 } else { 2.4 };
    let starts = take_nearest(&mut squares, (middle - reach, weights), count, 1);
    let full = squares
        .iter()
        .map(|it| it.soldiers.len())
        .max()
        .unwrap_or(0);
    let mut goals = take_nearest(
        &mut squares,
        // It ends in a broader block, which leaves the way there free.
        (middle + reach, ahead + (1.0 - ahead) * 1.2),
        count * 3 / 2,
        full * 3 / 4,
    );
    let mean =
        |all: &[Square]| all.iter().map(|it| it.center.xz()).sum::<Vec2>() / all.len() as f32;
    let shift = mean(&goals) - mean(&starts);

    let (mut army, mut tanks) = (Vec::new(), count / TANK_SHARE);
    for (company, start) in starts.iter().enumerate() {
        // Each keeps its place in the army, so that those who arrive first are in nobody's way.
        let miss = |at: &usize| {
            goals[*at]
                .center
                .xz()
                .distance_squared(start.center.xz() + shift)
                .to_bits()
        };
        let goal = match (0..goals.len()).min_by_key(miss) {
            Some(last) if goals.len() == 1 => goals[last].center,
            Some(nearest) => goals.remove(nearest).center,
            None => start.soldiers[start.soldiers.len() - 1],
        };
        let recruit = |feet: Vec3| {
            let agent = Agent::new(feet)
                .with_speed(SPEED)
                .with_facing(lift(ahead, 0.0));
            agent.with_user_data(company as u64)
        };
        let share = tanks.div_ceil(starts.len() - company);
        for &feet in start.tanks.iter().take(share.min(count - army.len())) {
            let id = crowd.add(
                floors,
                recruit(feet).with_radius(TANK_RADIUS).with_turn_rate(1.6),
            )?;
            let goal = goal + feet - start.center;
            let goal = floors
                .nearest(goal, f32::INFINITY)
                .map_or(goal, |it| floors.position(it));
            crowd.send(&[id], goal)?;
            army.push(Recruit { id, goal });
            tanks -= 1;
        }
        let places = start.soldiers.iter().take(count - army.len());
        let ids = places
            .map(|&feet| crowd.add(floors, recruit(feet)))
            .collect::<Result<Vec<_>, _>>()?;
        crowd.send(&ids, goal)?;
        army.extend(ids.into_iter().map(|id| Recruit { id, goal }));
    }
    Ok(army)
}

/// The squares of the largest region, with the places to stand in each.
fn survey(terrain: &Terrain, floors: &FloorGrid, ranks: i32) -> Result<Vec<Square>> {
    let tank = Walk::new(floors, Traveller::new().with_radius(TANK_RADIUS))?;
    let (soldier, pitch) = (floors.walk(), ranks + LANE);
    let place = |walk: &Walk<'_, FloorGrid>, at: IVec2| {
        let at = (at.as_vec2() + 0.5) * SPACING;
        let feet = lift(at, terrain.height_at(at.x, at.y)?);
        walk.node_at(feet)
            .filter(|_| walk.can_stand(feet))
            .map(|node| (feet, node))
    };
    let size = (terrain.max() / SPACING).as_ivec2();
    let nodes: Vec<_> = lattice(IVec2::ZERO, size / 2)
        .filter_map(|at| Some(place(&soldier, at * 2)?.1))
        .collect();
    let probes = || {
        nodes
            .iter()
            .copied()
            .step_by(nodes.len().div_ceil(300).max(1))
    };
    let heart = probes()
        .max_by_key(|&node| {
            probes()
                .filter(|&other| floors.are_connected(node, other))
                .count()
        })
        .with_context(|| {
            format!("{NO_GROUND}: all of it is too steep or too narrow at this scale")
        })?;
    let inland = |walk: &Walk<'_, FloorGrid>, at: IVec2| {
        place(walk, at)
            .filter(|&(_, node)| floors.are_connected(node, heart))
            .map(|(feet, _)| feet)
    };

    let squares = lattice(IVec2::ZERO, size / pitch + 1).filter_map(|square| {
        let first = square * pitch + 2;
        let soldiers: Vec<_> = lattice(first, first + ranks)
            .filter_map(|at| inland(&soldier, at))
            .collect();
        let lane = (0..4).map(|it| first + IVec2::new(it * ranks / 4 + 1, ranks + LANE / 2));
        let mean = soldiers.iter().sum::<Vec3>() / soldiers.len() as f32;
        Some(Square {
            center: *soldiers
                .iter()
                .min_by_key(|it| it.distance_squared(mean).to_bits())?,
            tanks: lane.filter_map(|at| inland(&tank, at)).collect(),
            soldiers,
        })
    });
    Ok(squares.collect())
}

/// Takes the squares nearest to a point that have at least `least` places, until they hold `count`.
fn take_nearest(
    squares: &mut Vec<Square>,
    (to, weights): (Vec2, Vec2),
    count: usize,
    least: usize,
) -> Vec<Square> {
    squares.sort_by_key(|it| {
        ((it.center.xz() - to) * weights)
            .abs()
            .max_element()
            .to_bits()
    });
    let mut room = 0;
    let is_needed = |square: &mut Square| {
        let is_taken = room < count && square.soldiers.len() >= least;
        room += usize::from(is_taken) * square.soldiers.len();
        is_taken
    };
    squares.extract_if(.., is_needed).collect()
}
