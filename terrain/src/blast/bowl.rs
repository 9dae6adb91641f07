//! The shape that a blow digs in layered ground.
//!
//! Energy per area falls off from the centre as a paraboloid, so a bowl of radius R with q at its
//! centre costs q π R² / 2. The radius is the centre's depth over the depth-weighted aspect of what
//! the centre digs. Together these fix the bowl.

use core::f64::consts::FRAC_PI_2;
use core::ops::ControlFlow::{Break, Continue};

use super::blow::Blow;
use crate::catalogue::{MaterialIndex, Resistance};
use crate::field::vertex::{Layer, Node};
use crate::ledger::Volumes;
use crate::math::{MICRONS, least, most};
use crate::setup::Setup;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bowl {
    /// In metres.
    pub radius: f32,
    /// Of the centre, in micrometres.
    pub depth: u32,
    /// Joules a square metre at the centre.
    peak: f64,
}

impl Bowl {
    /// The bowl of a direct hit on `node`, or `None` if its top layer ignores the blow.
    pub fn new(setup: &Setup, blow: &Blow, node: &Node) -> Option<Self> {
        let mut descent = Descent {
            blow,
            depth: 0.0,
            spent: 0.0,
            aspect: 0.0,
            min_radius: 0.0,
        };
        let mut last = None;
        let ended = node.layers(setup, |layer| {
            let Some(resistance) = felt(setup, blow, layer.material, layer.hardness) else {
                return Break(None);
            };
            let thickness = f64::from(layer.thickness) / MICRONS;
            let through = descent.deeper(resistance, thickness);
            if through.is_paid_up() {
                return Break(Some(descent.radius_within(resistance, thickness)));
            }
            (descent, last) = (through, Some(resistance));
            Continue(())
        });
        // Energy that finds nothing more to dig still widens the bowl, as if the ground went on.
        let radius = match ended {
            Break(Some(radius)) => radius,
            Break(None) => descent.radius_within(last?, f64::INFINITY),
            Continue(()) => {
                let band = setup.strata(node.profile).band_at(u32::MAX);
                let whole = band.bars.filter(|bars| node.wear.bend < bars.yield_energy);
                let bottom = felt(
                    setup,
                    blow,
                    band.material,
                    whole.map_or(1.0, |bars| bars.hardness),
                );
                descent.radius_within(bottom.or(last)?, f64::INFINITY)
            }
        };
        (radius > 1e-6)
            .then(|| Self::with_radius(setup, blow, node, least(radius, Blow::MAX_RADIUS.into())))
    }

    pub fn with_radius(setup: &Setup, blow: &Blow, node: &Node, radius: f64) -> Self {
        let peak = f64::from(blow.energy()) / (FRAC_PI_2 * radius * radius);
        Self {
            radius: radius as f32,
            depth: reach(setup, blow, node, peak),
            peak,
        }
    }

    /// What it removes from ground that is like `node` all over.
    pub fn volumes(&self, setup: &Setup, blow: &Blow, node: &Node) -> Volumes {
        // The part of the bowl that still has q at some depth holds (q / peak)² of its energy.
        let energy_below =
            |left: f64| f64::from(blow.energy()) * (left / self.peak) * (left / self.peak);
        let (mut volumes, mut left) = (Volumes::default(), self.peak);
        let _ = node.layers(setup, |layer| {
            let Some(price) = price(setup, blow, &layer).filter(|_| left > 0.0) else {
                return Break(());
            };
            let under = most(0.0, left - price * f64::from(layer.thickness));
            volumes.add(
                layer.material,
                (energy_below(left) - energy_below(under)) / (price * MICRONS),
            );
            left = under;
            Continue(())
        });
        volumes
    }
}

/// The whole micrometres that `share` joules a square metre dig in a column.
#[inline]
pub(crate) fn reach(setup: &Setup, blow: &Blow, node: &Node, mut share: f64) -> u32 {
    let mut depth = 0;
    let _ = node.layers(setup, |layer| {
        let Some(price) = price(setup, blow, &layer) else {
            return Break(());
        };
        let whole = price * f64::from(layer.thickness);
        if share < whole {
            depth += (share / price) as u32;
            return Break(());
        }
        (depth, share) = (depth + layer.thickness, share - whole);
        Continue(())
    });
    depth
}

/// Joules a square metre for a micrometre of a layer.
#[inline]
fn price(setup: &Setup, blow: &Blow, layer: &Layer) -> Option<f64> {
    felt(setup, blow, layer.material, layer.hardness)
        .map(|it| f64::from(it.specific_energy()) * 1e-6)
}

#[inline]
fn felt(setup: &Setup, blow: &Blow, material: MaterialIndex, hardness: f32) -> Option<Resistance> {
    let resistance = setup.material(material).resistance(blow.kind())?;
    (blow.energy() >= resistance.threshold())
        .then(|| resistance.with_specific_energy(resistance.specific_energy() * hardness))
}

/// The centre of a bowl on its way down: sums over what it has dug, each weighted by thickness.
#[derive(Clone, Copy)]
struct Descent<'a> {
    blow: &'a Blow,
    depth: f64,
    spent: f64,
    aspect: f64,
    min_radius: f64,
}

impl Descent<'_> {
    #[inline]
    fn deeper(self, resistance: Resistance, thickness: f64) -> Self {
        Self {
            blow: self.blow,
            depth: self.depth + thickness,
            spent: self.spent + f64::from(resistance.specific_energy()) * thickness,
            aspect: self.aspect + f64::from(resistance.aspect()) * thickness,
            min_radius: self.min_radius + f64::from(resistance.min_radius()) * thickness,
        }
    }

    #[inline]
    fn radius(&self) -> f64 {
        most(
            most(
                self.depth * self.depth / self.aspect,
                self.min_radius / self.depth,
            ),
            self.blow.contact_radius().into(),
        )
    }

    /// Whether a bowl this deep takes all of the blow's energy.
    #[inline]
    fn is_paid_up(&self) -> bool {
        let radius = self.radius();
        self.spent * FRAC_PI_2 * radius * radius >= f64::from(self.blow.energy())
    }

    /// The radius of the bowl whose centre stops in the next `thickness` metres.
    fn radius_within(self, resistance: Resistance, thickness: f64) -> f64 {
        let volume = f64::from(self.blow.energy()) / f64::from(resistance.specific_energy());
        let aspect = f64::from(resistance.aspect());
        let alone = libm::cbrt(volume / (FRAC_PI_2 * aspect));
        if self.depth == 0.0 {
            return most(
                alone,
                most(resistance.min_radius(), self.blow.contact_radius()).into(),
            );
        }
        let (mut low, mut high) = (0.0, least(thickness, alone * aspect));
        while high < thickness && !self.deeper(resistance, high).is_paid_up() {
            (low, high) = (high, least(thickness, 2.0 * high));
        }
        while high - low > (self.depth + high) * 1e-4 {
            let middle = (low + high) / 2.0;
            (low, high) = if self.deeper(resistance, middle).is_paid_up() {
                (low, middle)
            } else {
                (middle, high)
            };
        }
        self.deeper(resistance, high).radius()
    }
}
