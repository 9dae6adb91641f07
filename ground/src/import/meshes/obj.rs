//! Wavefront OBJ.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};
use tobj::{LoadError, LoadOptions};

use super::error::{MeshFileError, check_triangles, unusable};
use super::options::MeshFileOptions;

pub(super) fn read(
    bytes: &[u8],
    options: MeshFileOptions,
) -> Result<Vec<[Vec3; 3]>, MeshFileError> {
    let text = geometry(&encoding_rs::UTF_8.decode(bytes).0)?;
    let (mut unread, settings) = (text.as_bytes(), LoadOptions::default());
    let (models, _) = tobj::load_obj_buf(&mut unread, &settings, |_| Ok(Default::default()))
        .map_err(|error| explain(error, &text, text.len() - unread.len()))?;

    let (mut triangles, mut polygon) = (Vec::new(), Vec::new());
    for mesh in models.iter().map(|model| &model.mesh) {
        // A mesh of triangles alone lists no numbers of corners.
        let faces = match mesh.face_arities.len() {
            0 => mesh.indices.len() / 3,
            listed => listed,
        };
        check_triangles((triangles.len() + mesh.indices.len() - 2 * faces) as u64)?;
        let points = mesh.positions.as_chunks::<3>().0;
        let mut corners = mesh.indices.iter().map(|&index| {
            let [x, y, z] = points[index as usize];
            options.place(DVec3::new(x.into(), y.into(), z.into()))
        });
        for face in 0..faces {
            let count = mesh.face_arities.get(face).copied().unwrap_or(3);
            polygon.clear();
            polygon.extend(corners.by_ref().take(count as usize));
            triangulate(&polygon, &mut triangles);
        }
    }
    Ok(triangles)
}

/// The positions and faces alone, each on the line where it ends in the file. A flaw in a colour, a
/// normal or a material then cannot keep a level from loading.
fn geometry(text: &str) -> Result<String, MeshFileError> {
    let (mut kept, mut statement) = (String::new(), String::new());
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        let mut words = statement.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        let count = match keyword {
            "v" => 3,
            "f" => usize::MAX,
            _ => 0,
        };
        if count > 0 && !line.ends_with('\\') {
            if keyword == "f" && words.clone().nth(2).is_none() {
                return Err(MeshFileError::Line {
                    line: number,
                    reason: "a face needs three vertices or more".into(),
                });
            }
            kept.push_str(keyword);
            kept.extend(words.take(count).flat_map(|word| [" ", word]));
        }
        if count == 0 || !line.ends_with('\\') {
            statement.clear();
        }
        kept.push('\n');
    }
    Ok(kept)
}

/// The parser stops after the line at fault, but checks the faces' numbers only at the end.
fn explain(error: LoadError, text: &str, read: usize) -> MeshFileError {
    let (index, reason) = match error {
        LoadError::FaceVertexOutOfBounds => {
            let count = text.lines().filter(|line| line.starts_with('v')).count();
            (
                first_stray_face(text, count as i64),
                format!("a face names a vertex that is not among the file's {count}"),
            )
        }
        LoadError::PositionParseError => (
            text[..read].lines().count().checked_sub(1),
            "a vertex needs three numbers".into(),
        ),
        _ => (
            text[..read].lines().count().checked_sub(1),
            "a face needs the whole numbers of its vertices".into(),
        ),
    };
    match index.and_then(|index| Some((index + 1, text.lines().nth(index)?))) {
        Some((line, found)) => MeshFileError::Line {
            line,
            reason: format!("{reason}: {:?}", found.chars().take(60).collect::<String>()),
        },
        None => unusable("OBJ", reason),
    }
}

fn first_stray_face(text: &str, vertices: i64) -> Option<usize> {
    let mut so_far = 0;
    text.lines().position(|line| {
        so_far += i64::from(line.starts_with('v'));
        line.starts_with('f')
            && line.split(' ').skip(1).any(|corner| {
                let number = corner.split('/').next().unwrap_or_default().parse();
                !number.is_ok_and(|number| number != 0 && (-so_far..=vertices).contains(&number))
            })
    })
}

/// A fan from the first corner, unless that would fold over, as it may in a wall with a doorway.
fn triangulate(polygon: &[Vec3], out: &mut Vec<[Vec3; 3]>) {
    let fan = polygon.windows(2).skip(1);
    let fan = fan.map(|edge| [polygon[0], edge[0], edge[1]]);
    let facing: DVec3 = fan.clone().map(normal).sum();
    if !facing.is_finite() || fan.clone().all(|part| normal(part).dot(facing) >= 0.0) {
        return out.extend(fan);
    }
    let axis = facing.abs().max_position();
    let flat = polygon.iter().map(|corner| {
        let corner = corner.as_dvec3();
        DVec2::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3]).to_array()
    });
    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    out.extend(indices.as_chunks::<3>().0.iter().map(|ear| {
        let [a, b, c] = ear.map(|index| polygon[index as usize]);
        if normal([a, b, c])[axis] * facing[axis] < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    }));
}

fn normal(triangle: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}
