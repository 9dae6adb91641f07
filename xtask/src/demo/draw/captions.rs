//! The words on the pictures.

use underfoot::glam::{IVec2, Vec2, Vec3};

use super::figures::color;
use super::view::View;
use crate::demo::sim::{Band, Battle};
use crate::picture::{Canvas, Color};

/// The size of a letter of a label, in pixels.
const LETTER: f32 = 16.0;

/// A strip along the bottom that names the bands and counts the arrivals.
pub fn legend(canvas: &mut Canvas, battle: &Battle, scale: i32) {
    let (size, letter) = (canvas.size().as_ivec2(), 8 * scale);
    canvas.paint(
        Vec2::new(0.0, (size.y - 5 * letter / 2) as f32),
        size.as_vec2(),
        Color::NIGHT,
        |_| 0.85,
    );
    let mut at = IVec2::new(letter, size.y - 7 * letter / 4);
    let bands = [
        (Band::Road, "by road"),
        (Band::Gully, "by the gully"),
        (Band::Meadow, "across country"),
    ];
    for (band, name) in bands.into_iter().filter(|_| battle.world.works.is_some()) {
        canvas.disc(
            (at + letter / 2).as_vec2(),
            0.45 * letter as f32,
            color(band),
            1.0,
        );
        canvas.text(at + IVec2::X * (3 * letter / 2), scale, name, Color::CHALK);
        at.x += letter * (name.len() as i32 + 3);
    }
    let tally = battle.tally();
    let text = format!(
        "{} re-plans, {} of {} home",
        tally.replans,
        tally.arrived,
        battle.agents.len()
    );
    canvas.text(
        at.with_x(size.x - letter * (text.len() as i32 + 1)),
        scale,
        &text,
        Color::CHALK,
    );
}

/// Names the sights, each where its label covers no other.
pub fn label(canvas: &mut Canvas, view: &View, battle: &Battle) {
    let world = &battle.world;
    let crater = world.craters.first().map(|crater| crater.point);
    let sights = [
        (
            "over and under one bridge",
            world.works.as_ref().map(|works| works.deck + Vec3::Y * 4.5),
            -1.0,
        ),
        (
            "sentries: cones and rays",
            battle
                .sentries
                .last()
                .map(|sentry| sentry.eye() + Vec3::Y * 0.3),
            -1.0,
        ),
        ("routes bend round new craters", crater, 1.0),
        ("fire spreads", world.terrain.burning_points().last(), 1.0),
    ];
    let (mut taken, size) = (Vec::<[Vec2; 2]>::new(), canvas.size().as_vec2());
    for (text, point, side) in sights {
        let Some(tip) = point
            .map(|point| view.pixel(point))
            .filter(|tip| tip.clamp(Vec2::ZERO, size) == *tip)
        else {
            continue;
        };
        let half = Vec2::new(LETTER * text.len() as f32 + 16.0, LETTER + 14.0) / 2.0;
        let is_free = |middle: &Vec2| {
            taken
                .iter()
                .all(|&[other, reach]| (middle - other).abs().cmpgt(half + reach + 4.0).any())
                && middle.distance(tip) > 50.0
        };
        let places = [110.0, 150.0, -110.0, -150.0].map(|gap| {
            (tip + Vec2::Y * side * gap).clamp(half + 8.0, size - half - Vec2::new(8.0, 48.0))
        });
        let Some(middle) = places.into_iter().find(is_free) else {
            continue;
        };
        taken.push([middle, half]);
        canvas.line(tip, tip.with_y(middle.y), 1.2, Color::CHALK, 0.9);
        canvas.disc(tip, 2.5, Color::CHALK, 1.0);
        canvas.paint(
            (middle - half).round(),
            (middle + half).round(),
            Color::NIGHT,
            |_| 0.88,
        );
        canvas.text(
            (middle - half + 8.0).round().as_ivec2(),
            2,
            text,
            Color::CHALK,
        );
    }
}
