//! Points joined by segments, measured along their length.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec3;

/// Distances that differ by less than this, in metres, are a tie.
pub(super) const TIE: f32 = 1e-3;

/// The vertices of a path, which its clones share.
#[derive(Clone, Debug, Default)]
pub(super) struct Vertices(Option<Arc<Vec<Vertex>>>);

/// A line, and how an agent's height counts in its distance from it.
#[derive(Clone, Copy)]
pub(super) struct Polyline<'a> {
    pub vertices: &'a [Vertex],
    /// For a route on a grid, whose points only sample the ground.
    pub ground: Option<GroundOffset>,
}

/// How far the real ground may lie from a line.
#[derive(Clone, Copy)]
pub(super) struct GroundOffset {
    /// How far above the line it was under the agent, in metres.
    pub lift: f32,
    /// Feet this many metres higher or lower than that are still on it.
    pub play: f32,
}

/// A point, and the segment that leaves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vertex {
    pub point: Vec3,
    /// The length before it. In `f64`, so that the end of a long route is as exact as its start.
    pub behind: f64,
    /// The segment's length. It is 0 at the end of a leg: a teleport's entrance, or the goal.
    pub length: f32,
}

/// A place on the line: so many metres along a segment, and short of its end unless that is 0 long.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Cursor {
    pub segment: usize,
    pub along: f32,
}

impl Vertices {
    pub fn as_slice(&self) -> &[Vertex] {
        self.0.as_ref().map_or(&[], |vertices| vertices)
    }

    /// Keeps its memory, unless a clone is using that.
    pub fn clear(&mut self) {
        match self.0.as_mut().and_then(Arc::get_mut) {
            Some(vertices) => vertices.clear(),
            None => self.0 = None,
        }
    }

    /// Appends a point, reached on foot unless `teleport`. One that is where the last is, is dropped.
    pub fn push(&mut self, point: Vec3, teleport: bool) {
        let vertices = Arc::make_mut(self.0.get_or_insert_default());
        let mut behind = 0.0;
        if let Some(last) = vertices.last_mut() {
            if !teleport {
                last.length = last.point.distance(point);
                if last.length == 0.0 {
                    return;
                }
            }
            behind = last.behind + f64::from(last.length);
        }
        vertices.push(Vertex {
            point,
            behind,
            length: 0.0,
        });
    }
}

impl PartialEq for Vertices {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl Polyline<'_> {
    /// How far the agent is above the segment of a place. Anywhere between its ends is on it.
    pub fn height_over(&self, cursor: Cursor, agent: Vec3) -> f32 {
        let [low, high] = self.heights(cursor.segment);
        agent.y - agent.y.clamp(low, high)
    }

    /// How far the agent is from a place, leaving out what the ground explains.
    pub fn gap(&self, cursor: Cursor, agent: Vec3) -> f32 {
        let offset = agent - self.point(cursor);
        let Some(GroundOffset { lift, play }) = self.ground else {
            return offset.length();
        };
        let height = self.height_over(cursor, agent - Vec3::Y * lift);
        offset.with_y(height - height.clamp(-play, play)).length()
    }

    /// The agent at the height that it has on the line. On a drop that is above the foot until it
    /// has fallen, so that it does not turn away early.
    pub fn level(&self, cursor: Cursor, agent: Vec3) -> Vec3 {
        let Some(GroundOffset { lift, .. }) = self.ground else {
            return agent;
        };
        let [low, high] = self.heights(cursor.segment);
        agent.with_y(if self.is_sheer(cursor.segment) {
            (agent.y - lift).clamp(low, high)
        } else {
            self.point(cursor).y
        })
    }

    /// Whether a segment on the ground is a drop, or as steep as one.
    fn is_sheer(&self, segment: usize) -> bool {
        let [low, high] = self.heights(segment);
        self.ground.is_some_and(|ground| {
            high - low > ground.play && high - low > 0.8 * self.vertices[segment].length
        })
    }

    fn heights(&self, segment: usize) -> [f32; 2] {
        let next = segment + usize::from(!self.ends_leg(segment));
        let [a, b] = [segment, next].map(|vertex| self.vertices[vertex].point.y);
        if a < b { [a, b] } else { [b, a] }
    }

    pub fn length(&self) -> f64 {
        self.vertices.last().map_or(0.0, |last| last.behind)
    }

    pub fn behind(&self, cursor: Cursor) -> f64 {
        self.vertices[cursor.segment].behind + f64::from(cursor.along)
    }

    pub fn ends_leg(&self, segment: usize) -> bool {
        self.vertices[segment].length == 0.0
    }

    pub fn point(&self, cursor: Cursor) -> Vec3 {
        let Vertex { point, length, .. } = self.vertices[cursor.segment];
        if cursor.along == 0.0 {
            return point;
        }
        point + (self.vertices[cursor.segment + 1].point - point) / length * cursor.along
    }

    /// The place `distance` metres on, or the end of the leg if that comes first.
    pub fn advance(&self, from: Cursor, distance: f32) -> Cursor {
        let Cursor {
            mut segment,
            mut along,
        } = Cursor {
            along: from.along + distance,
            ..from
        };
        while along >= self.vertices[segment].length {
            if self.ends_leg(segment) {
                return Cursor {
                    segment,
                    along: 0.0,
                };
            }
            along -= self.vertices[segment].length;
            segment += 1;
        }
        Cursor { segment, along }
    }

    /// Moves from `from` along its leg to the locally nearest place, forward first.
    pub fn slide(&self, from: Cursor, agent: Vec3) -> Cursor {
        let mut segment = from.segment;
        loop {
            let nearest = self.nearest_on(segment, agent);
            if nearest.segment > segment && segment >= from.segment {
                segment += 1;
            } else if nearest.segment > segment
                || nearest.along > 0.0
                || segment > from.segment
                || segment == 0
                || self.ends_leg(segment - 1)
            {
                return nearest;
            } else {
                segment -= 1;
            }
        }
    }

    /// The nearest place on the whole line, if it is clearly nearer than `than`. The first on a tie.
    pub fn nearer(&self, than: Cursor, agent: Vec3) -> Option<Cursor> {
        let (mut best, mut least) = (None, self.gap(than, agent) - TIE);
        for segment in 0..self.vertices.len() {
            let cursor = self.nearest_on(segment, agent);
            let distance = self.gap(cursor, agent);
            if distance < least {
                (best, least) = (Some(cursor), distance);
            }
        }
        best
    }

    /// The nearest place from `first`, which is locally nearest, to `last`. The later on a tie.
    pub fn nearest_between(&self, first: Cursor, last: Cursor, agent: Vec3) -> Cursor {
        let (mut best, mut least) = (first, self.gap(first, agent));
        for segment in (first.segment..=last.segment).take_while(|&segment| !self.ends_leg(segment))
        {
            let nearest = self.nearest_on(segment, agent);
            let cursor = if nearest < last { nearest } else { last };
            let distance = self.gap(cursor, agent);
            // A segment that only leads away from the agent has nothing that the one before lacks.
            if cursor > best
                && nearest
                    > (Cursor {
                        segment,
                        along: 0.0,
                    })
                && distance <= least + TIE
            {
                (best, least) = (cursor, if distance < least { distance } else { least });
            }
        }
        best
    }

    /// Whether each corner after `from` and up to `to` is within `limit` of the line from the agent to `to`.
    pub fn can_cut(&self, from: Cursor, to: Cursor, agent: Vec3, limit: f32) -> bool {
        let way = self.point(to) - agent;
        let length_squared = way.length_squared();
        (from.segment..to.segment).all(|segment| {
            let corner = self.vertices[segment + 1];
            // To turn before the landing of a drop could keep the agent on its ledge.
            if self.is_sheer(segment)
                && agent.y > corner.point.y.midpoint(self.vertices[segment].point.y)
                && agent.y > corner.point.y
            {
                return false;
            }
            let share = if length_squared > 0.0 {
                (corner.point - agent).dot(way) / length_squared
            } else {
                0.0
            };
            (agent + way * share.clamp(0.0, 1.0)).distance_squared(corner.point) <= limit * limit
        })
    }

    /// The nearest place on one segment. Its far end is given as the start of the next.
    fn nearest_on(&self, segment: usize, agent: Vec3) -> Cursor {
        let Vertex { point, length, .. } = self.vertices[segment];
        if length == 0.0 {
            return Cursor {
                segment,
                along: 0.0,
            };
        }
        let end = self.vertices[segment + 1].point;
        // Feet on the ground are above or below the line. Seen from above that changes nothing, so
        // only a ladder or a lift is measured in 3D.
        let (way, steepest) = (
            (end - point) / length,
            if self.ground.is_some() { 1e-8 } else { 0.1 },
        );
        let level = way.with_y(0.0);
        let direction = if way.y != 0.0 && level.length_squared() > steepest {
            level / level.length_squared()
        } else {
            way
        };
        // Measured from the end too, so that an agent standing on it has passed the segment.
        let along = (agent - point).dot(direction);
        if along >= length || (agent - end).dot(direction) >= 0.0 {
            return Cursor {
                segment: segment + 1,
                along: 0.0,
            };
        }
        Cursor {
            segment,
            along: if along > 0.0 { along } else { 0.0 },
        }
    }
}
