//! Shaded relief of the whole land, with every trail.

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::HeightField;

use super::figures::{color, steps};
use crate::demo::sim::{Band, Battle};
use crate::picture::relief::Relief;
use crate::picture::{Canvas, Color};

const ROAD: Color = Color::hex(0x4A4D57);
const WOOD: Color = Color::hex(0x1F4A32);

pub fn trails(battle: &Battle) -> Result<Canvas> {
    let (world, terrain) = (&battle.world, &battle.world.terrain);
    let field = HeightField::from_fn_with_holes(
        terrain.size() + 1,
        [terrain.cell_size(); 2],
        |column, row| terrain.column([column, row]).map(|vertex| vertex.height),
    )?;
    let relief = Relief::new(&field, 1000);
    let (mut canvas, scale) = (relief.canvas.clone(), relief.scale());
    let pixel = |at: Vec2| relief.pixel(at.x, at.y);
    let line = |canvas: &mut Canvas, [from, to]: [Vec3; 2], width: f32, color, opacity| {
        canvas.line(pixel(from.xz()), pixel(to.xz()), width, color, opacity);
    };
    canvas.paint(
        Vec2::ZERO,
        relief.canvas.size().as_vec2(),
        Color::NIGHT,
        |at| {
            let column = terrain.column_at(at.x / scale, at.y / scale);
            column.map_or(0.0, |column| {
                0.18 + (0.4 * column.scorch + 0.3 * column.depth).clamp(0.0, 0.55)
            })
        },
    );

    // What passes under the bridge is drawn before it.
    let draw_trails = |canvas: &mut Canvas, is_on_road: bool| {
        for agent in battle
            .agents
            .iter()
            .filter(|agent| (agent.band == Band::Road) == is_on_road)
        {
            steps(world, agent).for_each(|step| line(canvas, step, 1.0, color(agent.band), 0.4));
            for end in [
                agent.trail.first().copied().unwrap_or(agent.position),
                agent.position,
            ] {
                line(canvas, [end; 2], 6.5, Color::NIGHT, 0.8);
                line(canvas, [end; 2], 4.5, color(agent.band), 1.0);
            }
        }
    };
    draw_trails(&mut canvas, false);
    if let Some(works) = &world.works {
        for pair in works.road_line().windows(2) {
            line(
                &mut canvas,
                [pair[0], pair[1]],
                2.0 * works.road_half_width() * scale,
                ROAD,
                1.0,
            );
        }
        for block in &works.blocks {
            let [a, b, c, d] = block.outline.map(pixel);
            canvas.triangle([a, b, c], Color::CHALK);
            canvas.triangle([a, c, d], Color::CHALK);
        }
    }
    draw_trails(&mut canvas, true);
    for tree in &world.trees {
        line(
            &mut canvas,
            [tree.foot; 2],
            0.3 * tree.height * scale,
            WOOD,
            0.9,
        );
    }
    Ok(canvas)
}
