//! Coordinate systems by their code in the EPSG dataset, which is owned by IOGP.

use super::system::{Cylinder, MapSystem, Projection, Reference};
use super::units::{FOOT, SURVEY_FOOT, Unit};
use super::wkt;

/// None if the code is not known.
pub(crate) fn reference(code: u32) -> Option<Reference> {
    let text = epsg_utils::epsg_to_wkt2(code.try_into().ok()?).ok();
    text.and_then(wkt::read).or_else(|| not_in_the_crate(code))
}

/// The crate has no withdrawn codes, which old files still use, and lacks four depths in feet.
fn not_in_the_crate(code: u32) -> Option<Reference> {
    let map = |system| Reference {
        map: Some(system),
        ..Reference::default()
    };
    let plane = |unit| map(MapSystem::on_earth(Projection::Regional, unit));
    let vertical = |size, is_depth| Reference {
        map: None,
        height_unit: Unit::Of(size),
        is_depth,
    };
    Some(match code {
        // With ESRI's and Google's own numbers, and what is left of each in a 16-bit key.
        3785 | 102_100 | 102_113 | 900_913 | 36_564 | 36_577 | 48_945 => {
            map(MapSystem::WEB_MERCATOR)
        }
        3349 => map(MapSystem::on_earth(
            Projection::Mercator(Cylinder::PLAIN),
            Unit::Of(1.0),
        )),
        3786 | 4088 | 32662 | 32663 => map(MapSystem::on_earth(
            Projection::Equirectangular(Cylinder::PLAIN),
            Unit::Of(1.0),
        )),
        5704 => vertical(1.0, false),
        5614 | 8051 => vertical(FOOT, true),
        6358 | 8053 => vertical(SURVEY_FOOT, true),
        4819 | 4902 => map(MapSystem::on_earth(
            Projection::Geographic,
            Unit::of_angle_code(9105),
        )),
        3359 | 6141 => plane(Unit::Of(FOOT)),
        24571 => plane(Unit::of_length_code(9062)),
        _ if is_listed(WITHDRAWN_IN_SURVEY_FEET, code) => plane(Unit::Of(SURVEY_FOOT)),
        _ if is_listed(WITHDRAWN_IN_METRES, code) => plane(Unit::Of(1.0)),
        _ => return None,
    })
}

fn is_listed(runs: &[[u16; 2]], code: u32) -> bool {
    runs.iter()
        .any(|&[first, last]| (first.into()..=last.into()).contains(&code))
}

/// The first and last of each run of projected systems.
#[rustfmt::skip]
const WITHDRAWN_IN_SURVEY_FEET: &[[u16; 2]] = &[
    [2155, 2155], [2194, 2194], [2244, 2245], [2889, 2890], [3454, 3454], [6200, 6200],
    [6517, 6517], [6997, 6997], [26747, 26747], [26801, 26803], [26811, 26813], [32018, 32018],
    [32029, 32029], [32036, 32036], [32074, 32077],
];

#[rustfmt::skip]
const WITHDRAWN_IN_METRES: &[[u16; 2]] = &[
    [2008, 2008], [2036, 2038], [2063, 2064], [2085, 2086], [2091, 2092], [2139, 2153],
    [2156, 2156], [2163, 2163], [2166, 2168], [2170, 2171], [2191, 2192], [2199, 2199],
    [2214, 2214], [2291, 2292], [2297, 2298], [2300, 2300], [2302, 2302], [2400, 2400],
    [2492, 2493], [2550, 2550], [2577, 2577], [2600, 2600], [2694, 2694], [2934, 2934],
    [2944, 2944], [2979, 2979], [2982, 2984], [2989, 2990], [3038, 3039], [3050, 3051],
    [3073, 3073], [3076, 3076], [3103, 3105], [3143, 3143], [3146, 3147], [3150, 3151],
    [3314, 3315], [3349, 3349], [3356, 3357], [3366, 3366], [3752, 3752], [3774, 3774],
    [3778, 3778], [3782, 3782], [3786, 3787], [3842, 3843], [3907, 3911], [3973, 3975],
    [3985, 3985], [4088, 4088], [4474, 4474], [4855, 4880], [5388, 5388], [5458, 5458],
    [5466, 5466], [5532, 5532], [5570, 5583], [5890, 5890], [6604, 6604], [6732, 6735],
    [6956, 6959], [6996, 6996], [7082, 7082], [7804, 7804], [8950, 8951], [20064, 20092],
    [20248, 20248], [20348, 20348], [20357, 20358], [21100, 21100], [21473, 21483], [21817, 21817],
    [21891, 21894], [22236, 22236], [22832, 22832], [23433, 23433], [23853, 23853], [23886, 23886],
    [25700, 25700], [25838, 25838], [26193, 26193], [26432, 26432], [26591, 26592], [26814, 26815],
    [26819, 26826], [26830, 26837], [26841, 26846], [26979, 26979], [27037, 27038], [27492, 27492],
    [27581, 27584], [27591, 27594], [28402, 28403], [28462, 28492], [29100, 29100], [29118, 29122],
    [29177, 29185], [29635, 29636], [29700, 29700], [29900, 29900], [30800, 30800], [31265, 31268],
    [31275, 31279], [31291, 31297], [31461, 31465], [31700, 31700], [31900, 31900], [32061, 32062],
    [32180, 32180], [32662, 32663],
];
