//! Whole numbers in any spelling. They are read digit by digit, so nothing is ever rounded.

use alloc::format;
use alloc::string::String;
use core::ops::RangeInclusive;

/// What may stand between a number's whole part and its fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    /// As in files with semicolons, where a point may also group thousands.
    CommaOrPoint,
}

/// Reads the field called `name`, or says what is wrong with it.
#[inline]
pub(super) fn whole_number(
    name: &str,
    text: &str,
    mark: DecimalMark,
    range: RangeInclusive<i64>,
) -> Result<i64, String> {
    match text.parse().or_else(|_| spelled_out(text, mark)) {
        Ok(value) if range.contains(&value) => Ok(value),
        Ok(_) => Err(format!(
            "{name} is outside the valid range {} to {}",
            range.start(),
            range.end()
        )),
        Err(fault) => Err(format!("{name} {fault}")),
    }
}

/// Whether `text` starts as a number does.
pub(super) fn starts_like_number(text: &str) -> bool {
    let digits = split_sign(text).1;
    digits
        .strip_prefix('.')
        .unwrap_or(digits)
        .starts_with(|letter: char| letter.is_ascii_digit())
}

/// The value, which stops growing at the ends of `i64`.
fn spelled_out(text: &str, mark: DecimalMark) -> Result<i64, &'static str> {
    const NOT_A_NUMBER: &str = "is not a number";
    if text.is_empty() {
        return Err("is empty");
    }
    let (sign, unsigned) = split_sign(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let is_mark = |letter| letter == '.' || letter == ',' && mark == DecimalMark::CommaOrPoint;
    let (whole, fraction) = mantissa.split_once(is_mark).unwrap_or((mantissa, ""));
    let (exponent_sign, exponent) = split_sign(exponent);
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none()
        || exponent.is_empty()
        || !digits()
            .chain(exponent.bytes())
            .all(|byte| byte.is_ascii_digit())
    {
        return Err(NOT_A_NUMBER);
    }
    let could_be_thousands =
        whole.len() <= 3 && whole.starts_with(|first| first != '0') && fraction.len() == 3;
    if mark == DecimalMark::CommaOrPoint
        && could_be_thousands
        && mantissa == unsigned
        && mantissa.contains('.')
    {
        return Err("is ambiguous, as a point between semicolons may group thousands");
    }

    let point = (whole.len() as i64).saturating_add(exponent_sign * value_of(exponent.bytes()));
    let before_point = usize::try_from(point.max(0)).unwrap_or(usize::MAX);
    if digits().skip(before_point).any(|digit| digit != b'0') {
        return Err("is not a whole number");
    }
    // Twenty zeros take any number but 0 out of range.
    let padded = digits().chain(core::iter::repeat_n(b'0', 20));
    Ok(sign * value_of(padded.take(before_point)))
}

fn split_sign(text: &str) -> (i64, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn value_of(digits: impl Iterator<Item = u8>) -> i64 {
    digits.fold(0, |value: i64, digit| {
        value
            .saturating_mul(10)
            .saturating_add((digit - b'0').into())
    })
}
