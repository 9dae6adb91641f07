//! Tiled's XML, as the tree that its JSON has. Numbers stay strings.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::{Map, Value};

use crate::format::error::excerpt;

/// As deep as `serde_json` goes. Deeper trees would overflow the stack of whatever walks them.
const MAX_DEPTH: usize = 128;

/// An element that has not been closed yet.
struct Open {
    tag: String,
    fields: Map<String, Value>,
    text: String,
}

/// The encoding that the file's XML declaration names, or else UTF-8.
pub(super) fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, String> {
    let first = Reader::from_reader(bytes.trim_ascii_start()).read_event();
    let Ok(Event::Decl(declaration)) = first else {
        return Ok(UTF_8);
    };
    let label = declaration
        .encoding()
        .and_then(Result::ok)
        .unwrap_or("UTF-8".into());
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        Some(encoding) => Ok(encoding.output_encoding()),
        None if bytes.is_ascii() => Ok(UTF_8),
        None => Err(format!("unknown text encoding `{}`", excerpt(&label))),
    }
}

/// The root element, with its tag as its `type`.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader).map_err(|reason| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        let line = read.filter(|&byte| byte == b'\n').count() + 1;
        format!("bad XML at line {line}: {}", excerpt(&reason))
    })
}

fn read_root(reader: &mut Reader<&[u8]>) -> Result<Value, String> {
    let mut open: Vec<Open> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| error.to_string())?;
        match (event, open.len(), open.last_mut()) {
            (Event::Start(_), MAX_DEPTH, _) => {
                return Err(format!("elements nest more than {MAX_DEPTH} deep"));
            }
            (Event::Start(start), ..) => {
                open.push(Open::new(&start).map_err(|error| error.to_string())?)
            }
            (Event::Text(text), _, Some(element)) => element.text.push_str(&text),
            (Event::CData(text), _, Some(element)) => element.text.push_str(&text),
            (Event::GeneralRef(name), _, Some(element)) => {
                let reference = format!("&{};", &*name);
                element.text.push_str(
                    &quick_xml::escape::unescape(&reference).map_err(|error| error.to_string())?,
                );
            }
            (Event::End(_), ..) => {
                let element = open.pop().ok_or("an element is closed twice")?;
                match open.last_mut() {
                    Some(parent) => parent.adopt(element),
                    None => return Ok(element.typed(None)),
                }
            }
            (Event::Eof, ..) => return Err("the file ends early".into()),
            _ => {}
        }
    }
}

impl Open {
    fn new(start: &BytesStart<'_>) -> Result<Self, quick_xml::Error> {
        let mut fields = Map::new();
        // Looking for repeated attributes would take quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            fields.insert(
                attribute.key.0.into(),
                attribute.normalized_value(XmlVersion::Implicit1_0)?.into(),
            );
        }
        Ok(Self {
            tag: start.name().0.into(),
            fields,
            text: String::new(),
        })
    }

    fn typed(mut self, kind: Option<&str>) -> Value {
        self.fields
            .insert("type".into(), kind.unwrap_or(&self.tag).into());
        self.fields.into()
    }

    /// Puts a child where JSON has it, or drops it if a tile map has no use for it.
    fn adopt(&mut self, mut child: Self) {
        match (self.tag.as_str(), child.tag.as_str()) {
            ("map" | "group", "layer") => self.append("layers", child.typed(Some("tilelayer"))),
            ("map" | "group", "group" | "objectgroup") => self.append("layers", child.typed(None)),
            ("map", "tileset") => self.append("tilesets", child.fields.into()),
            ("tileset", "tile") => self.append("tiles", child.fields.into()),
            ("tile", "objectgroup")
            | ("tileset", "tileoffset")
            | ("template", "tileset" | "object")
            | ("object", "ellipse" | "capsule" | "point" | "text") => {
                drop(self.fields.insert(child.tag, child.fields.into()))
            }
            ("object", "polygon" | "polyline") => {
                let points = child.fields.remove("points").unwrap_or("".into());
                self.fields.insert(child.tag, points);
            }
            ("tile", "image") => {
                for (key, side) in [("imagewidth", "width"), ("imageheight", "height")] {
                    self.fields
                        .extend(child.fields.remove(side).map(|it| (key.into(), it)));
                }
            }
            ("objectgroup", "object") => self.append("objects", child.fields.into()),
            ("data" | "chunk", "tile") => {
                self.append("data", child.fields.remove("gid").unwrap_or(0.into()))
            }
            ("data", "chunk") => self.append("chunks", child.with_text_as("data").into()),
            ("layer", "data") => self.fields.extend(child.with_text_as("data")),
            ("properties", "property") => {
                self.append("properties", child.with_text_as("value").into())
            }
            (_, "properties") => self.fields.append(&mut child.fields),
            _ => {}
        }
    }

    fn with_text_as(mut self, key: &str) -> Map<String, Value> {
        self.fields.entry(key).or_insert(self.text.into());
        self.fields
    }

    fn append(&mut self, key: &str, value: Value) {
        match self.fields.get_mut(key) {
            Some(Value::Array(list)) => list.push(value),
            _ => drop(self.fields.insert(key.into(), [value].into())),
        }
    }
}
