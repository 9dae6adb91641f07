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
        (Band::Road, "from the road"),
        (Band::Gully, "the hills"),
        (Band::Meadow, "the meadow"),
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

/// Names the sights, in a row along the top and another along the bottom.
pub fn label(canvas: &mut Canvas, view: &View, battle: &Battle, bursting: usize) {
    let (world, size) = (&battle.world, canvas.size().as_vec2());
    let passers = |at: &Vec3| {
        let trails = battle.agents.iter().flat_map(|agent| &agent.trail);
        trails
            .filter(|point| (4.5..7.0).contains(&point.distance(*at)))
            .count()
    };
    let craters = world
        .craters
        .iter()
        .rev()
        .skip(bursting)
        .map(|crater| crater.point);
    let (top, bottom) = (28.0, size.y - 68.0);
    let sights = [
        (
            "over and under one bridge",
            world.works.as_ref().map(|works| works.deck + Vec3::Y * 5.0),
            top,
        ),
        (
            "sentries: cones and rays",
            battle
                .sentries
                .iter()
                .max_by_key(|sentry| sentry.sighted.len())
                .map(|sentry| sentry.eye() + Vec3::Y * 0.2),
            top,
        ),
        (
            "routes bend round new craters",
            craters.max_by_key(passers),
            bottom,
        ),
        (
            "grass burns",
            world
                .terrain
                .burning_points()
                .min_by(|a, b| view.depth(*a).total_cmp(&view.depth(*b))),
            bottom,
        ),
    ];
    let shown = sights
        .into_iter()
        .filter_map(|(text, point, row)| Some((text, view.pixel(point?), row)));
    let mut shown: Vec<_> = shown
        .filter(|&(_, tip, _)| tip.clamp(Vec2::ZERO, size) == tip)
        .collect();
    shown.sort_by(|a, b| a.2.total_cmp(&b.2).then(a.1.x.total_cmp(&b.1.x)));
    let width = |text: &str| LETTER * text.len() as f32 + 16.0;
    for (i, &(text, tip, row)) in shown.iter().enumerate() {
        // Two labels share a row at a line between their sights, which leaves room for both.
        let border = |left: usize| {
            let [a, b] = [
                shown[left],
                *shown.get(left + 1).filter(|next| next.2 == shown[left].2)?,
            ];
            Some(
                a.1.x
                    .midpoint(b.1.x)
                    .clamp(width(a.0) + 24.0, size.x - width(b.0) - 24.0),
            )
        };
        let left = i.checked_sub(1).and_then(border).unwrap_or(0.0) + 8.0;
        let right = border(i).unwrap_or(size.x) - 8.0;
        let half = Vec2::new(width(text), LETTER + 14.0) / 2.0;
        let middle = Vec2::new(tip.x.clamp(left + half.x, right - half.x), row);
        canvas.line(
            tip,
            tip.clamp(middle - half + Vec2::X * 8.0, middle + half - Vec2::X * 8.0),
            1.0,
            Color::CHALK,
            0.8,
        );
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
