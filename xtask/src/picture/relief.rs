//! Shaded relief of a height field, seen from above.
