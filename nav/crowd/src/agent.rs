//! What an agent is made from, and its handle.

use glam::Vec3;
use underfoot_nav::Traveller;

/// Names an agent of one [`Crowd`](crate::Crowd) and of its clones and saves. Once the agent is
/// removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "u64", into = "u64")
)]
pub struct AgentId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// The lowest number that no other agent had when this one was added. It suits an array of the
    /// game's own data.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// The whole handle as one number.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The handle that [`Self::to_bits`] was given.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self {
            index: bits as u32,
            generation: (bits >> 32) as u32,
        }
    }
}

impl From<u64> for AgentId {
    fn from(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

impl From<AgentId> for u64 {
    fn from(id: AgentId) -> Self {
        id.to_bits()
    }
}

/// The settings of a new agent. [`Crowd::add`](crate::Crowd::add) checks them.
///
/// ```
/// use underfoot_crowd::Agent;
/// use underfoot_nav::Traveller;
///
/// const MINES: u32 = 1;
/// let tank = Agent::new([4.0, 0.0, 9.0])
///     .with_radius(1.5)
///     .with_acceleration(4.0)
///     .with_turn_rate(1.2)
///     .with_traveller(Traveller::new().avoiding(MINES));
/// assert_eq!(tank.speed(), 3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    position: Vec3,
    facing: Vec3,
    radius: Option<f32>,
    speed: f32,
    acceleration: f32,
    turn_rate: Option<f32>,
    traveller: Traveller,
    layers: u32,
    avoided_layers: u32,
    user_data: u64,
    crosses_links: bool,
}

impl Agent {
    /// A person with its feet at `position`, who faces +X and runs at 3 m/s.
    pub fn new(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            facing: Vec3::X,
            radius: None,
            speed: 3.0,
            acceleration: 30.0,
            turn_rate: None,
            traveller: Traveller::new(),
            layers: 1,
            avoided_layers: u32::MAX,
            user_data: 0,
            crosses_links: false,
        }
    }

    /// Sets its radius, in metres: from 0.01 up to the grid's `max_radius`, and at most 100.
    ///
    /// The default is its traveller's, or else the baked walker's. If that is 0, as on a `NavGrid`,
    /// it is 0.3 m or 0.4 of a cell, whichever is less.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// Sets its top speed as seen from above, in metres a second: 0 to 1000.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets how fast it gains and loses speed, in m/s²: 0.01 to 1e6, and 30 by default. It always
    /// stops in time for a wall or another agent.
    #[must_use]
    pub fn with_acceleration(self, acceleration: f32) -> Self {
        Self {
            acceleration,
            ..self
        }
    }

    /// Makes it a vehicle, which drives only the way that it faces and slows until it faces its way.
    /// The rate is in radians a second: 0.01 to 1000.
    #[must_use]
    pub fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self {
            turn_rate: Some(turn_rate),
            ..self
        }
    }

    /// Sets the direction that it faces at first, of any length. It must not be vertical.
    #[must_use]
    pub fn with_facing(self, facing: impl Into<Vec3>) -> Self {
        Self {
            facing: facing.into(),
            ..self
        }
    }

    /// Sets the tags that it avoids and those that it would rather not cross. One that stands on what
    /// it avoids is always led out.
    #[must_use]
    pub fn with_traveller(self, traveller: Traveller) -> Self {
        Self { traveller, ..self }
    }

    /// Sets the layers that it is on, as bits whose meaning is the game's. The default is 1.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets whom it avoids: those on any of these layers, and by default all. It walks through the
    /// others, who step aside if they avoid it.
    #[must_use]
    pub fn with_avoided_layers(self, avoided_layers: u32) -> Self {
        Self {
            avoided_layers,
            ..self
        }
    }

    /// Sets a number whose meaning is the game's, such as its entity.
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Makes it cross links by itself, in a straight line, in the time that it would take to walk
    /// their cost. Otherwise it waits at each for [`Crowd::finish_link`](crate::Crowd::finish_link).
    #[must_use]
    pub fn crossing_links(self) -> Self {
        Self {
            crosses_links: true,
            ..self
        }
    }

    /// Where its feet are put, in metres.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The direction that it faces at first.
    pub fn facing(&self) -> Vec3 {
        self.facing
    }

    /// Its radius in metres, if one was set.
    pub fn radius(&self) -> Option<f32> {
        self.radius
    }

    /// Its top speed, in metres a second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// How fast it gains and loses speed, in m/s².
    pub fn acceleration(&self) -> f32 {
        self.acceleration
    }

    /// How fast it turns in radians a second, if it is a vehicle.
    pub fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// Its choices of ground.
    pub fn traveller(&self) -> Traveller {
        self.traveller
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The layers whose agents it avoids.
    pub fn avoided_layers(&self) -> u32 {
        self.avoided_layers
    }

    /// The game's number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Whether it crosses links by itself.
    pub fn crosses_links(&self) -> bool {
        self.crosses_links
    }
}
