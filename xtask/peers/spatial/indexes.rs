//! The peers behind one interface, each with the settings that suit it best.

use geo_index::rtree::sort::{HilbertSort, STRSort};
use geo_index::rtree::{RTreeBuilder, RTreeIndex};
use obvhs::bvh2::Bvh2;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use rstar::primitives::{GeomWithData, Rectangle};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use underfoot::spatial::glam::Vec2;
use underfoot_fixtures::spatial::Probe;

use super::body::Body;

/// An index of boxes.
pub trait Index: Default {
    const NAME: &str;

    /// Reuses memory if the peer can.
    fn rebuild(&mut self, bodies: &[Body]);

    fn visit(&mut self, bounds: [Vec2; 2], each: impl FnMut(usize));
}

/// `parry2d`'s tree, built by clustering or by binning.
#[derive(Default)]
pub struct Parry<const PLOC: bool>(Bvh);

impl<const PLOC: bool> Parry<PLOC> {
    fn aabb([min, max]: [Vec2; 2]) -> parry2d::bounding_volume::Aabb {
        parry2d::bounding_volume::Aabb::new(min.to_array().into(), max.to_array().into())
    }

    pub fn raycast(&self, bodies: &[Body], probe: &Probe, range: f32) -> Option<f32> {
        let ray = parry2d::query::Ray::new(
            probe.origin.to_array().into(),
            probe.direction.to_array().into(),
        );
        let (origin, direction) = (
            probe.origin.as_dvec2(),
            probe.direction.as_dvec2().normalize(),
        );
        let hit = self.0.cast_ray(&ray, range, |id, _| {
            bodies[id as usize].cast(origin, direction)
        });
        hit.map(|(_, distance)| distance)
    }
}

impl<const PLOC: bool> Index for Parry<PLOC> {
    const NAME: &str = "parry2d";

    fn rebuild(&mut self, bodies: &[Body]) {
        let strategy = if PLOC {
            BvhBuildStrategy::Ploc
        } else {
            BvhBuildStrategy::Binned
        };
        self.0 = Bvh::from_iter(
            strategy,
            bodies
                .iter()
                .map(|body| Self::aabb(body.bounds()))
                .enumerate(),
        );
    }

    fn visit(&mut self, bounds: [Vec2; 2], mut each: impl FnMut(usize)) {
        self.0
            .intersect_aabb(&Self::aabb(bounds))
            .for_each(|id| each(id as usize));
    }
}

#[derive(Default)]
pub struct Rstar(rstar::RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>);

impl Index for Rstar {
    const NAME: &str = "rstar";

    fn rebuild(&mut self, bodies: &[Body]) {
        let entry = |(body, id): (&Body, u32)| {
            let [min, max] = body.bounds();
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), id)
        };
        self.0 = rstar::RTree::bulk_load(bodies.iter().zip(0..).map(entry).collect());
    }

    fn visit(&mut self, [min, max]: [Vec2; 2], mut each: impl FnMut(usize)) {
        let bounds = rstar::AABB::from_corners(min.into(), max.into());
        let _ = self.0.locate_in_envelope_intersecting_int(bounds, |entry| {
            each(entry.data as usize);
            std::ops::ControlFlow::<()>::Continue(())
        });
    }
}

#[derive(Default)]
pub struct StaticAabb<const NODE_SIZE: usize> {
    index: Option<StaticAABB2DIndex<f32>>,
    stack: Vec<usize>,
}

impl<const NODE_SIZE: usize> Index for StaticAabb<NODE_SIZE> {
    const NAME: &str = "static_aabb2d_index";

    fn rebuild(&mut self, bodies: &[Body]) {
        let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(bodies.len(), NODE_SIZE);
        for [min, max] in bodies.iter().map(Body::bounds) {
            builder.add(min.x, min.y, max.x, max.y);
        }
        self.index = builder.build().ok();
    }

    fn visit(&mut self, [min, max]: [Vec2; 2], mut each: impl FnMut(usize)) {
        if let Some(index) = &self.index {
            index.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut each, &mut self.stack);
        }
    }
}

/// `geo-index`'s tree, packed in tiles or along a Hilbert curve.
#[derive(Default)]
pub struct GeoIndex<const TILED: bool>(Option<geo_index::rtree::RTree<f32>>);

impl<const TILED: bool> Index for GeoIndex<TILED> {
    const NAME: &str = "geo-index";

    fn rebuild(&mut self, bodies: &[Body]) {
        let mut builder = RTreeBuilder::new(bodies.len() as u32);
        for [min, max] in bodies.iter().map(Body::bounds) {
            builder.add(min.x, min.y, max.x, max.y);
        }
        self.0 = Some(if TILED {
            builder.finish::<STRSort>()
        } else {
            builder.finish::<HilbertSort>()
        });
    }

    fn visit(&mut self, [min, max]: [Vec2; 2], mut each: impl FnMut(usize)) {
        if let Some(tree) = &self.0 {
            tree.search(min.x, min.y, max.x, max.y)
                .into_iter()
                .for_each(|id| each(id as usize));
        }
    }
}

/// `obvhs` is 3D, so boxes get a thickness, without which its surface-area costs mean less.
pub struct Obvhs {
    tree: Bvh2,
    builder: PlocBuilder,
    boxes: Vec<obvhs::aabb::Aabb>,
}

impl Obvhs {
    fn aabb([min, max]: [Vec2; 2]) -> obvhs::aabb::Aabb {
        obvhs::aabb::Aabb::new([min.x, min.y, 0.0].into(), [max.x, max.y, 1.0].into())
    }
}

impl Default for Obvhs {
    fn default() -> Self {
        Self {
            tree: Bvh2::default(),
            builder: PlocBuilder::new(),
            boxes: Vec::new(),
        }
    }
}

impl Index for Obvhs {
    const NAME: &str = "obvhs";

    fn rebuild(&mut self, bodies: &[Body]) {
        self.boxes.clear();
        self.boxes
            .extend(bodies.iter().map(|body| Self::aabb(body.bounds())));
        let mut ids = std::mem::take(&mut self.tree.primitive_indices);
        ids.clear();
        ids.extend(0..bodies.len() as u32);
        self.builder.build_with_bvh(
            &mut self.tree,
            PlocSearchDistance::Minimum,
            &self.boxes,
            ids,
            SortPrecision::U64,
            0,
        );
    }

    fn visit(&mut self, bounds: [Vec2; 2], mut each: impl FnMut(usize)) {
        self.tree.aabb_traverse(Self::aabb(bounds), |tree, leaf| {
            each(tree.primitive_indices[tree.nodes[leaf as usize].first_index as usize] as usize);
            true
        });
    }
}
