//! The battle at its height: the whole field over two close-ups.

use std::collections::BTreeMap;

use anyhow::Result;
use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_playground::battle::{Battle, TICKS_A_SECOND};

use super::view::View;
use crate::picture::{Canvas, Color};

const WHOLE: [u32; 2] = [1600, 760];
const CLOSE: [u32; 2] = [797, 460];
/// The ticks after a burst at which it looks best.
const BLOOM: u32 = 5;

/// About how many ticks it takes to cross the field.
pub fn trip_ticks(battle: &Battle) -> u32 {
    (battle.terrain.max().max_element() / 5.0) as u32 * TICKS_A_SECOND
}

/// A shell has just hit the bridge. Failing that, it is the first burst of the march's middle.
pub fn is_climax(battle: &Battle, has_had_one: bool) -> bool {
    let has_bloomed = |tick: u32| tick + BLOOM == battle.ticks;
    let is_midway = !has_had_one && battle.ticks > trip_ticks(battle) / 3;
    battle.bridge_fell.is_some_and(has_bloomed)
        || is_midway && battle.bursts().iter().any(|it| has_bloomed(it.tick))
}

pub fn draw(battle: &Battle) -> Result<Canvas> {
    let whole = View::whole(battle, WHOLE);
    let mut field = whole.render(battle)?;
    whole.dots(&mut field, battle, 0.8);
    whole.puffs(&mut field, battle);
    let mut poster = Canvas::new([WHOLE[0], WHOLE[1] + CLOSE[1]], Color::NIGHT);
    poster.paste(IVec2::ZERO, &field);

    for (place, (focus, mark)) in (0..).zip(sights(battle).into_iter().zip(["A", "B"])) {
        let view = View::close(battle, focus, CLOSE);
        let mut close = view.render(battle)?;
        view.puffs(&mut close, battle);
        tag(&mut close, Vec2::splat(22.0), mark);
        poster.paste(
            IVec2::new(place * (WHOLE[0] - CLOSE[0]) as i32, WHOLE[1] as i32),
            &close,
        );
        if let Some(at) = whole.project(focus) {
            poster.line(
                at - Vec2::Y * 10.0,
                at - Vec2::Y * 60.0,
                1.5,
                Color::CHALK,
                0.9,
            );
            tag(&mut poster, at - Vec2::Y * 70.0, mark);
        }
    }
    let size = battle.terrain.max();
    let lines = [
        format!("{} agents", battle.crowd.len()),
        format!("{} x {} m", size.x, size.y),
        format!("{} craters", battle.craters),
    ];
    for (row, line) in (0..).zip(&lines) {
        poster.text(IVec2::new(24, 24 + 26 * row), 2, line, Color::CHALK);
    }
    Ok(poster)
}

/// The thickest of the crowd away from the newest burst, and that burst.
fn sights(battle: &Battle) -> [Vec3; 2] {
    let bridge = battle
        .works()
        .bridge
        .filter(|_| battle.bridge_fell.is_some());
    let landed = battle
        .bursts()
        .iter()
        .rfind(|burst| burst.tick + BLOOM <= battle.ticks);
    let first = battle
        .agents()
        .next()
        .map_or(Vec3::ZERO, |agent| agent.position);
    let burst = bridge
        .map(|it| it.center)
        .or(landed.map(|it| it.at))
        .unwrap_or(first);
    let mut squares = BTreeMap::<_, (u32, Vec3)>::new();
    for agent in battle
        .agents()
        .filter(|agent| agent.position.distance(burst) > 70.0)
    {
        let (count, sum) = squares
            .entry((agent.position.xz() / 40.0).as_ivec2().to_array())
            .or_default();
        (*count, *sum) = (*count + 1, *sum + agent.position);
    }
    let thickest = squares.into_values().max_by_key(|(count, _)| *count);
    [
        thickest.map_or(first, |(count, sum)| sum / count as f32),
        burst,
    ]
}

fn tag(canvas: &mut Canvas, at: Vec2, letter: &str) {
    canvas.disc(at, 14.0, Color::NIGHT, 0.9);
    canvas.text(at.as_ivec2() - IVec2::new(6, 7), 2, letter, Color::CHALK);
}
