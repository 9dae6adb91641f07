//! Animated GIFs.

use std::path::Path;

use anyhow::{Context, Result};

use super::Canvas;

/// The palette entry that lets the frame before show through.
const UNCHANGED: u8 = 255;
/// Colours are looked up by this many bits of each channel.
const BITS: usize = 6;

/// Writes frames of one size as an endless loop, each shown for `delay` hundredths of a second.
///
/// All frames share a palette, so that each need hold only the pixels that changed.
pub fn save(frames: &[Canvas], delay: u16, path: &Path) -> Result<()> {
    let size = frames.first().context("an animation needs a frame")?.size();
    let [width, height] = [u16::try_from(size.x)?, u16::try_from(size.y)?];
    let mut palette = Palette::of(frames);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &palette.colors.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; size.element_product() as usize];
    for canvas in frames {
        let changes = pixels(canvas)
            .iter()
            .zip(&mut shown)
            .map(|(&pixel, shown)| {
                let index = palette.index(pixel);
                if std::mem::replace(shown, index) == index {
                    UNCHANGED
                } else {
                    index
                }
            });
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay,
            transparent: Some(UNCHANGED),
            dispose: gif::DisposalMethod::Keep,
            buffer: changes.collect(),
            ..gif::Frame::default()
        })?;
    }
    crate::files::write(path, &encoder.into_inner()?)
}

struct Palette {
    colors: color_quant::NeuQuant,
    nearest: Vec<Option<u8>>,
}

impl Palette {
    fn of(frames: &[Canvas]) -> Self {
        // What moves is a small part of a frame, but needs its colours as much as the ground does.
        let mut samples = Vec::new();
        for (before, after) in frames.iter().zip(frames.iter().cycle().skip(1)) {
            for (i, (old, &[r, g, b])) in pixels(before).iter().zip(pixels(after)).enumerate() {
                if i % if *old == [r, g, b] { 211 } else { 17 } == 0 {
                    samples.extend([r, g, b, 255]);
                }
            }
        }
        Self {
            colors: color_quant::NeuQuant::new(2, UNCHANGED.into(), &samples),
            nearest: vec![None; 1 << (3 * BITS)],
        }
    }

    fn index(&mut self, pixel @ [r, g, b]: [u8; 3]) -> u8 {
        let slot = pixel.iter().fold(0, |slot, &channel| {
            slot << BITS | usize::from(channel) >> (8 - BITS)
        });
        *self.nearest[slot].get_or_insert_with(|| self.colors.index_of(&[r, g, b, 255]) as u8)
    }
}

fn pixels(canvas: &Canvas) -> &[[u8; 3]] {
    canvas.bytes().as_chunks().0
}
