//! Pictures of a battle. Nothing here changes it.

mod captions;
mod earth;
mod figures;
mod film;
mod models;
mod overhead;
mod view;

use super::sim::Battle;
use crate::picture::{Canvas, Color};
pub use film::Film;
pub use overhead::trails;
use view::View;

/// The battle as it stands, large and labelled.
pub fn poster(battle: &Battle) -> Canvas {
    let view = View::new(&battle.world, [1440, 780], 1);
    let mut canvas = figures::draw(&view, battle, battle.fresh_craters);
    captions::label(&mut canvas, &view, battle, battle.fresh_craters);
    captions::legend(&mut canvas, battle, 2);
    // Steps of three are too fine to see, and make the file a third smaller.
    Canvas::from_fn(canvas.size(), |at| {
        Color(
            canvas
                .pixel(at)
                .0
                .map(|channel| channel.saturating_add(1) / 3 * 3),
        )
    })
}
