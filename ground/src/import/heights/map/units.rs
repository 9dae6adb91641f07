//! Units of length and angle, by code and by name.

use alloc::string::String;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What a file says of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Unit {
    /// Nothing.
    #[default]
    Unstated,
    /// It names one that is not known.
    Unknown,
    /// Its size, in metres or in degrees.
    Of(f64),
}

impl Unit {
    pub fn sized(size: f64) -> Self {
        if size > 0.0 && size.is_finite() {
            Self::Of(size)
        } else {
            Self::Unknown
        }
    }

    /// Files round a degree's radians in many ways, and all of them mean one degree.
    pub fn of_radians(size: f64) -> Self {
        let degrees = size.to_degrees();
        Self::sized(if (degrees - 1.0).abs() < 1e-6 {
            1.0
        } else {
            degrees
        })
    }

    /// A unit of length by its EPSG code.
    pub fn of_length_code(code: u16) -> Self {
        let known = LENGTHS.iter().find(|unit| unit.0 == code);
        known.map_or(Self::Unknown, |unit| Self::Of(unit.1))
    }

    /// A unit of angle by its EPSG code.
    pub fn of_angle_code(code: u16) -> Self {
        match code {
            9101 => Self::of_radians(1.0),
            // The others are ways to show degrees, which files store as plain numbers.
            9102 | 9107 | 9108 | 9110 | 9122 => Self::Of(1.0),
            9103 => Self::Of(1.0 / 60.0),
            9104 => Self::Of(1.0 / 3600.0),
            9105 | 9106 => Self::Of(0.9),
            _ => Self::Unknown,
        }
    }

    /// A unit of length as people write it.
    pub fn of_length_name(name: &str) -> Self {
        let name = letters(name)
            .replace("meter", "metre")
            .replace("feet", "foot");
        let name = name.replace("metres", "metre").replace("foot", "ft");
        Self::Of(match name.as_str() {
            "" | "unspecified" => return Self::Unstated,
            "m" | "metre" | "masl" | "mamsl" => 1.0,
            "dm" | "decimetre" => 0.1,
            "cm" | "centimetre" => 0.01,
            "mm" | "millimetre" => 0.001,
            "km" | "kilometre" => 1000.0,
            "ft" | "intlft" | "ftintl" | "internationalft" | "ftinternational" => FOOT,
            "usft" | "ftus" | "ussurveyft" | "surveyft" | "ftsurveyus" | "ftussurvey" => {
                SURVEY_FOOT
            }
            "in" | "inch" | "inches" => 0.0254,
            "yd" | "yard" | "yards" => 0.9144,
            "fath" | "fathom" | "fathoms" => 1.8288,
            _ => return Self::Unknown,
        })
    }

    /// Itself, if the file said anything.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Unstated { other } else { self }
    }

    pub fn size(self) -> Option<f64> {
        match self {
            Self::Of(size) => Some(size),
            _ => None,
        }
    }
}

/// A name in lower case, without the spaces and marks in which its spellings differ.
pub(crate) fn letters(name: &str) -> String {
    let kept = name.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The units of length of the EPSG dataset (IOGP), in metres. Those from 9006 to 9015 that it no
/// longer has are GeoTIFF 1.0's.
#[rustfmt::skip]
const LENGTHS: [(u16, f64); 55] = [
    (1025, 0.001), (1033, 0.01), (9001, 1.0), (9002, FOOT), (9003, SURVEY_FOOT),
    (9005, 0.3047972654), (9006, 0.304799510248147), (9008, 0.201167824), (9009, 0.201167651215526),
    (9010, 20.1167824), (9011, 20.1167651215526), (9012, 0.914398414616029),
    (9013, 0.914398530744441), (9014, 1.8288), (9015, 1852.0), (9030, 1852.0), (9031, 1.0000135965),
    (9033, 20.11684023368047), (9034, 0.2011684023368047), (9035, 1609.3472186944375),
    (9036, 1000.0), (9037, 0.9143917962), (9038, 20.1166195164), (9039, 0.201166195164),
    (9040, 0.9143984146160287), (9041, 0.3047994715386762), (9042, 20.116765121552632),
    (9043, 0.2011676512155263), (9050, 0.9143992), (9051, 0.3047997333333333), (9052, 20.1167824),
    (9053, 0.201167824), (9060, 0.9143992042898124), (9061, 0.30479973476327077),
    (9062, 20.116782494375872), (9063, 0.2011678249437587), (9070, 0.30480083333333335),
    (9080, 0.30479951024814694), (9081, 0.30479841), (9082, 0.3047996), (9083, 0.3047995),
    (9084, 0.9143985307444408), (9085, 0.91439523), (9086, 0.9143988), (9087, 0.9143985),
    (9093, 1609.344), (9094, 0.3047997101815088), (9095, 0.3048007491), (9096, 0.9144),
    (9097, 20.1168), (9098, 0.201168), (9099, 0.914398), (9300, 0.30479933333333337),
    (9301, 20.116756), (9302, 0.20116756),
];
