//! The triangles of a glTF scene.
//!
//! Transforms are in `f64`, for which glam has no vector instructions that round differently.

use alloc::vec::Vec;
use alloc::{format, vec};

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Root};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::{Document, Fetch, item};
use super::error::{MeshFileError, bad_gltf, check_triangles};
use super::options::MeshFileOptions;

pub(super) fn read<'a>(
    bytes: &'a [u8],
    options: MeshFileOptions,
    fetch: Fetch<'a>,
) -> Result<Vec<[Vec3; 3]>, MeshFileError> {
    let document = Document::new(bytes, fetch)?;
    let root = &document.root;

    // A small file can place a mesh many times, so all are counted before any is made.
    let mut meshes: Vec<Option<(u64, Vec<Faces<'_>>)>> = root.meshes.iter().map(|_| None).collect();
    let (mut placed, mut total) = (Vec::new(), 0_u64);
    for (node, transform) in nodes(root)? {
        let Some(index) = node.mesh else { continue };
        let primitives = &item(&root.meshes, "mesh", index)?.primitives;
        let (each, _) = match &mut meshes[index.value()] {
            Some(known) => known,
            unknown => {
                let parts = primitives.iter().map(|part| Faces::new(&document, part));
                let parts: Vec<_> = parts
                    .filter_map(Result::transpose)
                    .collect::<Result<_, _>>()?;
                unknown.insert((parts.iter().map(|part| part.count as u64).sum(), parts))
            }
        };
        let instances = Instances::new(&document, node)?;
        total = total.saturating_add(each.saturating_mul(instances.count as u64));
        if *each > 0 {
            placed.push((index.value(), transform, instances));
        }
    }
    check_triangles(total)?;

    let mut triangles = Vec::with_capacity(total as usize);
    for (mesh, transform, instances) in placed {
        for instance in 0..instances.count {
            let transform = transform * instances.transform(instance);
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            for part in meshes[mesh].iter().flat_map(|(_, parts)| parts) {
                for face in 0..part.count {
                    let corners = part.triangle(face)?;
                    let [a, b, c] = corners.map(|at| options.place(transform.transform_point3(at)));
                    triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
                }
            }
        }
    }
    Ok(triangles)
}

/// The nodes of the default scene, parents first, each with its place in the world.
fn nodes(root: &Root) -> Result<Vec<(&Node, DAffine3)>, MeshFileError> {
    let tops = if root.scenes.is_empty() {
        parentless(root)
    } else {
        let scene = root.scene.unwrap_or(Index::new(0));
        item(&root.scenes, "scene", scene)?.nodes.clone()
    };
    let tops = tops.into_iter().rev();
    let mut stack: Vec<_> = tops.map(|top| (top, DAffine3::IDENTITY)).collect();
    let (mut found, mut seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent)) = stack.pop() {
        let node = item(&root.nodes, "node", index)?;
        if core::mem::replace(&mut seen[index.value()], true) {
            return Err(bad_gltf(format!(
                "node {index} is its own ancestor, or has two parents"
            )));
        }
        let transform = parent * local_transform(node);
        let children = node.children.iter().flatten().rev();
        stack.extend(children.map(|&child| (child, transform)));
        // A skinned mesh is placed by its joints and not by its node. It is taken as it was bound.
        found.push((node, node.skin.map_or(transform, |_| DAffine3::IDENTITY)));
    }
    Ok(found)
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let mut tops: Vec<_> = (0..root.nodes.len() as u32)
        .map(Index::new)
        .map(Some)
        .collect();
    for child in root
        .nodes
        .iter()
        .flat_map(|node| node.children.iter().flatten())
    {
        if let Some(top) = tops.get_mut(child.value()) {
            *top = None;
        }
    }
    tops.into_iter().flatten().collect()
}

fn local_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from))),
        None => compose(
            node.translation.map(|shift| shift.map(f64::from)),
            node.rotation.map(|turn| turn.0.map(f64::from)),
            node.scale.map(|scale| scale.map(f64::from)),
        ),
    }
}

fn compose(shift: Option<[f64; 3]>, turn: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        turn.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn).normalize()),
        shift.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// The copies of a node's mesh: those of `EXT_mesh_gpu_instancing`, or else one.
struct Instances<'a> {
    count: usize,
    shifts: Option<Accessor<'a, 3>>,
    turns: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

impl<'a> Instances<'a> {
    fn new(document: &'a Document<'_>, node: &Node) -> Result<Self, MeshFileError> {
        fn open<'a, const N: usize>(
            document: &'a Document<'_>,
            index: &Value,
        ) -> Result<Option<Accessor<'a, N>>, MeshFileError> {
            let index: Option<_> = serde_json::from_value(index.clone()).map_err(bad_gltf)?;
            index
                .map(|index| Accessor::new(document, index))
                .transpose()
        }
        let extensions = node.extensions.as_ref();
        let extension = extensions.and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
        let attributes = &extension.unwrap_or(&Value::Null)["attributes"];
        let shifts = open(document, &attributes["TRANSLATION"])?;
        let turns = open(document, &attributes["ROTATION"])?;
        let scales = open(document, &attributes["SCALE"])?;
        let counts = [
            shifts.as_ref().map(|list| list.count),
            turns.as_ref().map(|list| list.count),
            scales.as_ref().map(|list| list.count),
        ];
        let count = counts.into_iter().flatten().next().unwrap_or(1);
        if counts.into_iter().flatten().any(|other| other != count) {
            return Err(bad_gltf("the lists of a node's instances differ in length"));
        }
        Ok(Self {
            count,
            shifts,
            turns,
            scales,
        })
    }

    fn transform(&self, instance: usize) -> DAffine3 {
        compose(
            self.shifts.as_ref().map(|list| list.element(instance)),
            self.turns.as_ref().map(|list| list.element(instance)),
            self.scales.as_ref().map(|list| list.element(instance)),
        )
    }
}

/// A primitive that is a list, a strip or a fan of triangles.
struct Faces<'a> {
    count: usize,
    mode: Mode,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
}

impl<'a> Faces<'a> {
    /// None for points, lines and whatever else has no triangle.
    fn new(document: &'a Document<'_>, part: &Primitive) -> Result<Option<Self>, MeshFileError> {
        let Valid(mode) = part.mode else {
            return Err(bad_gltf("a primitive has an unknown mode"));
        };
        let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(&positions)) =
            (mode, part.attributes.get(&Valid(Semantic::Positions)))
        else {
            return Ok(None);
        };
        let positions = Accessor::new(document, positions)?;
        let indices = part.indices.map(|index| Accessor::new(document, index));
        let indices = indices.transpose()?;
        let corners = indices.as_ref().map_or(positions.count, |list| list.count);
        let count = match mode {
            Mode::Triangles => corners / 3,
            _ => corners.saturating_sub(2),
        };
        Ok((count > 0).then_some(Self {
            count,
            mode,
            positions,
            indices,
        }))
    }

    fn triangle(&self, face: usize) -> Result<[DVec3; 3], MeshFileError> {
        let corners = match self.mode {
            Mode::TriangleStrip => [face, face + 1 + face % 2, face + 2 - face % 2],
            Mode::TriangleFan => [face + 1, face + 2, 0],
            _ => [3 * face, 3 * face + 1, 3 * face + 2],
        };
        let indices = self.indices.as_ref();
        let vertices = corners.map(|at| indices.map_or(at, |list| list.element(at)[0] as usize));
        match vertices.iter().find(|&&at| at >= self.positions.count) {
            Some(stray) => Err(bad_gltf(format!(
                "a triangle names vertex {stray}, but its mesh has {}",
                self.positions.count
            ))),
            None => Ok(vertices.map(|at| self.positions.element(at).into())),
        }
    }
}
