//! The statics part: one `x y z id height flags user` line for each.

use alloc::string::String;
use alloc::vec::Vec;

use encoding_rs::UTF_8;
use glam::IVec2;

use super::table::{Columns, read_rows, write_line};
use crate::cell::{Static, StaticFlags};
use crate::format::error::{MapFileError, TextPart};
use crate::map::TileMap;
use crate::store::Layout;

const COLUMNS: Columns<7> = [
    &["x"],
    &["y"],
    &["z"],
    &["id"],
    &["height"],
    &["flags"],
    &["user"],
];

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Vec<(IVec2, Static)>, MapFileError> {
    let mut statics = Vec::new();
    read_rows(TextPart::Statics, &UTF_8.decode(bytes).0, &COLUMNS, |row| {
        let (cell, z) = row.place(layout)?;
        let id = row.number(3, 0..=u32::MAX.into())? as u32;
        let height = row.number(4, 0..=u8::MAX.into())? as u8;
        let flags = StaticFlags::parse(row.fields[5]).map_err(|reason| row.line.error(reason))?;
        let user = row.number(6, 0..=u32::MAX.into())? as u32;
        statics.push((cell, Static::new(id, z, height, flags).with_user(user)));
        Ok(())
    })?;
    Ok(statics)
}

/// Sorted by y and then x. Within a cell the order is kept, since it can decide a step.
pub(super) fn write(map: &TileMap) -> String {
    let mut statics: Vec<_> = map.statics().collect();
    statics.sort_by_key(|(cell, _)| (cell.y, cell.x));
    let mut text = String::new();
    if !statics.is_empty() {
        write_line(
            &mut text,
            format_args!("{}", COLUMNS.map(|names| names[0]).join(" ")),
        );
    }
    for (IVec2 { x, y }, item) in statics {
        let (z, id, height, flags, user) = (
            item.z(),
            item.id(),
            item.height(),
            item.flags(),
            item.user(),
        );
        write_line(
            &mut text,
            format_args!("{x} {y} {z} {id} {height} {flags} {user}"),
        );
    }
    text
}
