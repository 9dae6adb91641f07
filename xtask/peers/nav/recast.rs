//! Recast and Detour, set up as RecastDemo does for one solo mesh.

use anyhow::{Result, ensure};
use recastnavigation_rs::detour::{
    DtBuf, DtNavMesh, DtNavMeshCreateParams, DtNavMeshQuery, DtPolyRef, DtQueryFilter,
    dt_create_nav_mesh_data,
};
use recastnavigation_rs::recast::*;
use underfoot::glam::Vec3;
use underfoot::nav::Walker;

// RecastDemo's defaults. Areas are in cells, and the edge's length in metres.
const CELL_HEIGHT: f32 = 0.2;
const LEAST_REGION: i32 = 8 * 8;
const MERGED_REGION: i32 = 20 * 20;
const LONGEST_EDGE: f32 = 12.0;
const EDGE_ERROR: f32 = 1.3;
const POLYGON_CORNERS: i32 = 6;
const DETAIL_SPACING: f32 = 6.0;
const SEARCH_NODES: usize = 2048;
const LONGEST_PATH: usize = 256;

/// From triangles to the bytes that Detour both saves and searches.
pub fn bake(triangles: &[[[f32; 3]; 3]], walker: Walker, cell: f32) -> Result<DtBuf> {
    let context = &mut RcContext::new(false);
    let height = (walker.height() / CELL_HEIGHT).ceil() as i32;
    let climb = (walker.max_step() / CELL_HEIGHT).floor() as i32;
    let corners = triangles.as_flattened();
    let faces = (0..triangles.len() as i32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]);
    let faces: Vec<_> = faces.collect();
    let (min, max) = rc_calc_bounds(corners);
    let (columns, rows) = rc_calc_grid_size(&min, &max, cell);

    let (mut solid, mut areas) = (RcHeightfield::new(), vec![0; faces.len()]);
    rc_create_heightfield(
        context,
        &mut solid,
        columns,
        rows,
        &min,
        &max,
        cell,
        CELL_HEIGHT,
    )?;
    let slope = walker.max_slope().to_degrees();
    rc_mark_walkable_triangles(context, slope, corners, &faces, &mut areas)?;
    let is_drawn = rc_rasterize_triangles_1(context, corners, &faces, &areas, &mut solid, climb)?;
    ensure!(is_drawn, "Recast cannot rasterise the level");
    rc_filter_low_hanging_walkable_obstacles(context, climb, &mut solid);
    rc_filter_ledge_spans(context, height, climb, &mut solid);
    rc_filter_walkable_low_height_spans(context, height, &mut solid);

    let mut open = RcCompactHeightfield::new();
    rc_build_compact_heightfield(context, height, climb, &solid, &mut open)?;
    rc_erode_walkable_area(context, (walker.radius() / cell).ceil() as i32, &mut open)?;
    rc_build_distance_field(context, &mut open)?;
    rc_build_regions(context, &mut open, 0, LEAST_REGION, MERGED_REGION)?;

    let (mut contours, mut mesh, mut detail) = (
        RcContourSet::new(),
        RcPolyMesh::new(),
        RcPolyMeshDetail::new(),
    );
    let (longest, walls) = (
        (LONGEST_EDGE / cell) as i32,
        RcBuildContoursFlags::RC_CONTOUR_TESS_WALL_EDGES,
    );
    rc_build_contours(context, &open, EDGE_ERROR, longest, &mut contours, walls)?;
    rc_build_poly_mesh(context, &contours, POLYGON_CORNERS, &mut mesh)?;
    rc_build_poly_mesh_detail(
        context,
        &mesh,
        &open,
        DETAIL_SPACING * cell,
        CELL_HEIGHT,
        &mut detail,
    )?;
    mesh.flags_mut().fill(1);

    Ok(dt_create_nav_mesh_data(&mut DtNavMeshCreateParams {
        verts: Some(mesh.verts()),
        polys: Some(mesh.polys()),
        poly_flags: Some(mesh.flags()),
        poly_areas: Some(mesh.areas()),
        nvp: mesh.nvp(),
        detail_meshes: Some(detail.meshes()),
        detail_verts: Some(detail.verts()),
        detail_tris: Some(detail.tris()),
        bmin: mesh.bmin,
        bmax: mesh.bmax,
        walkable_height: walker.height(),
        walkable_radius: walker.radius(),
        walkable_climb: walker.max_step(),
        cs: cell,
        ch: CELL_HEIGHT,
        build_bv_tree: true,
        ..DtNavMeshCreateParams::default()
    })?)
}

/// A point on the mesh, and its polygon.
pub type End = (DtPolyRef, [f32; 3]);

pub struct Detour {
    query: DtNavMeshQuery,
    /// The query points into it.
    _mesh: DtNavMesh,
    filter: DtQueryFilter,
    corridor: Vec<DtPolyRef>,
    points: Vec<[f32; 3]>,
}

impl Detour {
    pub fn new(data: DtBuf) -> Result<Self> {
        let mesh = DtNavMesh::with_data(data)?;
        Ok(Self {
            query: DtNavMeshQuery::with_mesh(&mesh, SEARCH_NODES)?,
            _mesh: mesh,
            filter: DtQueryFilter::default(),
            corridor: vec![DtPolyRef::default(); LONGEST_PATH],
            points: vec![[0.0; 3]; LONGEST_PATH],
        })
    }

    pub fn nearest(&self, point: Vec3, range: f32) -> Option<End> {
        let found = self
            .query
            .find_nearest_poly_1(&point.to_array(), &[range; 3], &self.filter);
        found.ok().filter(|end| end.0 != DtPolyRef::default())
    }

    /// The corners of the straight path, if it reaches the goal.
    pub fn route(&mut self, [from, to]: [End; 2]) -> Option<&[[f32; 3]]> {
        let found = self.query.find_path(
            from.0,
            to.0,
            &from.1,
            &to.1,
            &self.filter,
            &mut self.corridor,
        );
        let corridor = Some(&self.corridor[..found.ok()?])
            .filter(|polygons| polygons.last() == Some(&to.0))?;
        let found = self.query.find_straight_path(
            &from.1,
            &to.1,
            corridor,
            &mut self.points,
            None,
            None,
            0,
        );
        Some(&self.points[..found.ok()?])
    }
}
