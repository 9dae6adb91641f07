//! Well-known text: versions 1 and 2, and ESRI's dialect.

use alloc::string::String;
use alloc::vec::Vec;

use super::system::{Cylinder, Ellipsoid, MapSystem, Projection, Reference};
use super::units::{Unit, letters};

const GEOGRAPHIC: [&str; 5] = [
    "GEOGCS",
    "GEOGCRS",
    "GEOGRAPHICCRS",
    "GEODCRS",
    "GEODETICCRS",
];
const PLANAR: [&str; 6] = [
    "PROJCS",
    "PROJCRS",
    "PROJECTEDCRS",
    "LOCAL_CS",
    "ENGCRS",
    "ENGINEERINGCRS",
];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
/// Real systems nest fewer than ten deep.
const MAX_DEPTH: usize = 32;

/// None if the text is damaged or describes no system.
pub(super) fn read(mut text: &str) -> Option<Reference> {
    // ESRI writes a vertical system after the other, with nothing round the two.
    let all = Node::parse("", &mut text, 0)?;
    let (map, vertical) = (
        all.find(&[&GEOGRAPHIC[..], &PLANAR].concat()),
        all.find(&VERTICAL),
    );
    map.or(vertical)?;
    Some(Reference {
        map: map.map(map_system),
        height_unit: vertical
            .and_then(Node::unit)
            .map_or(Unit::Unstated, Unit::sized),
        is_depth: vertical.is_some_and(|node| {
            let direction = node.child(&["AXIS"]).map(|axis| letters(axis.word(1)));
            direction.as_deref() == Some("down")
                || node.parameter(&["direction"], 1.0) == Some(-1.0)
        }),
    })
}

fn map_system(node: &Node<'_>) -> MapSystem {
    let body = node.find(&["SPHEROID", "ELLIPSOID"]).and_then(|shape| {
        Ellipsoid::new(
            shape.number(1)? * shape.unit().unwrap_or(1.0),
            shape.number(2)?,
        )
    });
    let body = body.unwrap_or(Ellipsoid::WGS_84);
    let (projection, unit) = if node.is(&GEOGRAPHIC) {
        (Projection::Geographic, node.unit().map(Unit::of_radians))
    } else {
        (projection(node, body), node.unit().map(Unit::sized))
    };
    MapSystem {
        projection,
        unit: unit.unwrap_or_default(),
        body,
    }
}

fn projection(node: &Node<'_>, body: Ellipsoid) -> Projection {
    let conversion = node.child(&["CONVERSION"]).unwrap_or(node);
    let method = conversion.child(&["PROJECTION", "METHOD"]);
    let method = letters(method.map_or("", |method| method.word(0)));
    let angle = |names: &[&str]| {
        conversion
            .parameter(names, 1_f64.to_radians())
            .map(f64::to_degrees)
    };
    let origin = angle(&["latitudeoforigin", "latitudeofnaturalorigin"]).unwrap_or(0.0);
    let parallel = angle(&["standardparallel1", "latitudeof1ststandardparallel"]);
    let scale = conversion.parameter(&["scalefactor", "scalefactoratnaturalorigin"], 1.0);
    let false_northing = conversion.parameter(&["falsenorthing"], node.unit().unwrap_or(1.0));
    let cylinder = Cylinder {
        parallel: parallel.unwrap_or(origin),
        scale: scale.unwrap_or(1.0),
        false_northing: false_northing.unwrap_or(0.0),
    };
    let is = |starts: &[&str]| starts.iter().any(|start| method.starts_with(start));
    let proj = node
        .child(&["EXTENSION"])
        .map_or("", |extension| extension.word(1));
    if Projection::is_web_mercator(&method)
        || is(&["mercator"])
            && (Projection::is_web_mercator(node.word(0)) || proj.contains("+b=6378137"))
    {
        Projection::WebMercator
    } else if is(&["mercator"]) {
        Projection::mercator(cylinder, body)
    } else if is(&["equirectangular", "equidistantcylindrical", "platecarree"]) {
        Projection::equirectangular(cylinder, origin)
    } else {
        Projection::Regional
    }
}

/// `KEYWORD[word, word, CHILD[...]]`.
struct Node<'a> {
    keyword: String,
    words: Vec<&'a str>,
    children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// Reads what follows an opening bracket, up to its closing one. The outermost has neither.
    fn parse(keyword: &str, text: &mut &'a str, depth: usize) -> Option<Self> {
        let mut node = Self {
            keyword: keyword.to_ascii_uppercase(),
            words: Vec::new(),
            children: Vec::new(),
        };
        loop {
            let Some(end) = text.find(['"', ',', '[', '(', ']', ')']) else {
                return (depth == 0).then_some(node);
            };
            let (word, mark) = (text[..end].trim(), text.as_bytes()[end]);
            *text = &text[end + 1..];
            match mark {
                b'[' | b'(' if depth == MAX_DEPTH => return None,
                b'[' | b'(' => node.children.push(Self::parse(word, text, depth + 1)?),
                b'"' => {
                    // A quote within a name is doubled. The name is taken up to the first.
                    let (name, rest) = text.split_once('"')?;
                    node.words.push(name);
                    *text = rest;
                    while let Some(more) = text.strip_prefix('"') {
                        *text = more.split_once('"')?.1;
                    }
                }
                _ => {
                    node.words.extend((!word.is_empty()).then_some(word));
                    if mark != b',' {
                        return Some(node);
                    }
                }
            }
        }
    }

    fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first at any depth.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        let mut children = self.children.iter();
        children.find_map(|child| {
            if child.is(keywords) {
                Some(child)
            } else {
                child.find(keywords)
            }
        })
    }

    fn word(&self, place: usize) -> &'a str {
        self.words.get(place).copied().unwrap_or_default()
    }

    fn number(&self, place: usize) -> Option<f64> {
        self.word(place).parse().ok()
    }

    /// Its unit, or its first axis's, in metres or radians. NaN if that is no number.
    fn unit(&self) -> Option<f64> {
        let unit = self
            .child(&UNITS)
            .or_else(|| self.child(&["AXIS"])?.child(&UNITS))?;
        Some(unit.number(1).unwrap_or(f64::NAN))
    }

    /// A parameter's value times its unit, which is `usual` unless it has its own.
    fn parameter(&self, names: &[&str], usual: f64) -> Option<f64> {
        let is_named =
            |child: &&Self| child.is(&["PARAMETER"]) && names.contains(&&*letters(child.word(0)));
        let parameter = self.children.iter().find(is_named)?;
        Some(parameter.number(1)? * parameter.unit().unwrap_or(usual))
    }
}
