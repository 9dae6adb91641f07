//! Reading the fields of a Tiled file, whichever form it was in.

use alloc::format;
use alloc::string::{String, ToString};

use glam::{DVec2, IVec2, UVec2};
use serde_json::Value;

use super::xml;
use crate::format::error::excerpt;

/// Parses XML or JSON, told apart by content, and checks that it holds a `kind` of thing.
pub(super) fn parse(bytes: &[u8], kind: &str) -> Result<Value, String> {
    let text = xml::declared_encoding(bytes)?.decode(bytes).0;
    let root = match text.trim_start().bytes().next() {
        Some(b'<') => xml::parse(&text)?,
        Some(b'{') => serde_json::from_str(&text).map_err(|error| format!("bad JSON: {error}"))?,
        _ => {
            return Err(format!(
                "not a Tiled {kind}: it is neither XML nor a JSON object"
            ));
        }
    };
    match root["type"].as_str() {
        Some(found) if found != kind => Err(format!(
            "not a Tiled {kind}: it holds a `{}`",
            excerpt(found)
        )),
        _ => Ok(root),
    }
}

/// A text field, which is empty if it is absent.
pub(super) fn text<'a>(node: &'a Value, key: &str) -> &'a str {
    node[key].as_str().unwrap_or_default()
}

/// A list, which is empty if it is absent.
pub(super) fn list<'a>(node: &'a Value, key: &str) -> Result<&'a [Value], String> {
    match &node[key] {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err(format!("`{key}` is not a list")),
    }
}

/// A whole number, written as a JSON number or as text.
pub(super) fn whole(value: &Value) -> Option<i64> {
    let exact = |number: f64| (number as i64 as f64 == number).then_some(number as i64);
    match value {
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_i64().or_else(|| exact(value.as_f64()?)),
    }
}

/// A numeric field that fits `T`, or `default` if it is absent.
pub(super) fn number<T: TryFrom<i64>>(
    node: &Value,
    key: &str,
    default: Option<T>,
) -> Result<T, String> {
    match &node[key] {
        Value::Null => default.ok_or_else(|| format!("`{key}` is missing")),
        value => whole(value)
            .and_then(|number| number.try_into().ok())
            .ok_or_else(|| {
                format!(
                    "`{key}` is {}, which is out of range or not a whole number",
                    excerpt(&as_text(value))
                )
            }),
    }
}

/// The `width` and `height` fields.
pub(super) fn size(node: &Value, default: Option<UVec2>) -> Result<UVec2, String> {
    Ok(UVec2::new(
        number(node, "width", default.map(|size| size.x))?,
        number(node, "height", default.map(|size| size.y))?,
    ))
}

/// The `x` and `y` fields.
pub(super) fn origin(node: &Value) -> Result<IVec2, String> {
    Ok(IVec2::new(
        number(node, "x", Some(0))?,
        number(node, "y", Some(0))?,
    ))
}

/// Text that is a number small enough to place something with.
pub(super) fn parse_real(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= 1e12)
}

/// A field of pixels or degrees, if it is there.
pub(super) fn real(node: &Value, key: &str) -> Result<Option<f64>, String> {
    let Some(text) = node.get(key).map(as_text) else {
        return Ok(None);
    };
    let bad = || {
        format!(
            "`{key}` is {}, which is out of range or not a number",
            excerpt(&text)
        )
    };
    parse_real(&text).map(Some).ok_or_else(bad)
}

/// Two fields of pixels, each 0 if it is absent.
pub(super) fn pixels(node: &Value, [x, y]: [&str; 2]) -> Result<DVec2, String> {
    Ok(DVec2::new(
        real(node, x)?.unwrap_or(0.0),
        real(node, y)?.unwrap_or(0.0),
    ))
}

pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Whether a value is switched on: anything but `false`, 0, `no` or nothing.
pub(super) fn is_on(value: &str) -> bool {
    let value = value.trim();
    !(["", "false", "no"]
        .iter()
        .any(|off| value.eq_ignore_ascii_case(off))
        || value.parse() == Ok(0.0))
}
