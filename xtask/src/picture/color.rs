//! Colours.

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The background of every picture.
    pub const NIGHT: Self = Self::hex(0x14181F);
    /// Text on that background.
    pub const CHALK: Self = Self::hex(0xF2EFE6);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// From linear RGB in 0..1.
    pub fn from_linear(rgb: [f32; 3]) -> Self {
        Self(
            rgb.map(|channel| (libm::powf(channel.clamp(0.0, 1.0), 1.0 / 2.2) * 255.0 + 0.5) as u8),
        )
    }

    /// The colour `share` (0..1) of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|i| {
            let (from, to) = (f32::from(self.0[i]), f32::from(other.0[i]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// Darker below 1 and lighter above it.
    pub fn shade(self, light: f32) -> Self {
        Self(
            self.0
                .map(|channel| (f32::from(channel) * light + 0.5) as u8),
        )
    }

    /// The colour at `share` (0..1) along evenly spaced `stops`, of which there are at least two.
    pub fn ramp(stops: &[Self], share: f32) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let index = (place as usize).min(stops.len() - 2);
        stops[index].mix(stops[index + 1], place - index as f32)
    }
}
