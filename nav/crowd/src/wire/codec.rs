//! Passes over numbers in a fixed order, to hash, write or read them.

use glam::{Vec2, Vec3};

use crate::math::mix;

/// Only a reader changes the values that it is shown.
pub(super) trait Codec: Sized {
    /// Takes 32 bits.
    fn word(&mut self, value: &mut u32);

    /// Takes a number that is mostly small.
    #[inline]
    fn small(&mut self, value: &mut u32) {
        self.word(value);
    }

    /// Makes a reader fail unless something holds.
    #[inline]
    fn ensure(&mut self, _holds: bool) {}

    #[inline]
    fn long(&mut self, value: &mut u64) {
        let [mut low, mut high] = [*value as u32, (*value >> 32) as u32];
        self.small(&mut low);
        self.small(&mut high);
        *value = u64::from(high) << 32 | u64::from(low);
    }

    #[inline]
    fn byte(&mut self, value: &mut u8) {
        let mut wide = u32::from(*value);
        self.small(&mut wide);
        self.ensure(wide < 256);
        *value = wide as u8;
    }

    /// Takes one of a few values, by its place in `all`.
    #[inline]
    fn choice<T: Copy + PartialEq>(&mut self, value: &mut T, all: &[T]) {
        let mut place = all.iter().position(|it| it == value).unwrap_or(0) as u32;
        self.small(&mut place);
        self.ensure((place as usize) < all.len());
        *value = *all.get(place as usize).unwrap_or(value);
    }

    #[inline]
    fn flag(&mut self, value: &mut bool) {
        self.choice(value, &[false, true]);
    }

    /// Takes a number from `least` to `most`.
    #[inline]
    fn float(&mut self, value: &mut f32, [least, most]: [f32; 2]) {
        let mut bits = value.to_bits();
        self.word(&mut bits);
        *value = f32::from_bits(bits);
        self.ensure((least..=most).contains(value));
    }

    #[inline]
    fn level(&mut self, value: &mut Vec2, limit: f32) {
        self.float(&mut value.x, [-limit, limit]);
        self.float(&mut value.y, [-limit, limit]);
    }

    #[inline]
    fn point(&mut self, value: &mut Vec3) {
        for part in [&mut value.x, &mut value.y, &mut value.z] {
            self.float(part, [-1e11, 1e11]);
        }
    }

    #[inline]
    fn option<T: Default>(&mut self, value: &mut Option<T>, fields: impl Fn(&mut Self, &mut T)) {
        let mut is_some = value.is_some();
        self.flag(&mut is_some);
        if is_some {
            fields(self, value.get_or_insert_default());
        }
    }

    #[inline]
    fn write_list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        fields: impl Fn(&mut Self, &mut T),
    ) {
        self.small(&mut (items.len() as u32));
        items.for_each(|mut item| fields(self, &mut item));
    }
}

#[derive(Default)]
pub(super) struct Hasher([u64; 2]);

impl Codec for Hasher {
    /// Words go to two sums in turn, so that one multiplication need not wait for the last.
    #[inline(always)]
    fn word(&mut self, value: &mut u32) {
        let mixed =
            (self.0[0].rotate_left(29) ^ u64::from(*value)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = [self.0[1], mixed ^ 1];
    }
}

impl Hasher {
    pub fn finish(&self) -> u64 {
        mix(mix(self.0[0]) ^ self.0[1])
    }
}
