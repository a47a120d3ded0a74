//! A screenshot, whose bytes can be had only with its secrets painted over.

use std::io::Cursor;

use png::{BitDepth, Decoder, DeflateCompression, Encoder, Filter, Transformations};
use serde::Deserialize;

const GREY: u8 = 0x80;
/// Letters reach a little past their boxes, by this many of the view's units.
const MARGIN: f64 = 2.0;
/// A screenshot may be this much larger than its view, for the scroll bars.
const SCROLL_BAR: f64 = 24.0;

/// Left, top, right and bottom, in a view's units.
pub(super) type Area = [f64; 4];

/// How the units of a page or app lie on a screenshot.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(super) enum View {
    /// A browser's viewport, with the pixels to a unit.
    Web { left: f64, top: f64, width: f64, height: f64, scale: f64 },
    /// The display is this many units wide.
    #[serde(skip)]
    Points(f64),
    #[serde(skip)]
    Pixels,
}

/// What must not be seen.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Covers {
    pub view: View,
    pub areas: Vec<Area>,
}

pub(crate) struct Picture {
    pub(super) png: Vec<u8>,
    pub(super) covers: Option<Covers>,
}

impl Picture {
    /// `None` where something is to be covered and it is not certain where.
    pub fn into_png(self) -> Option<Vec<u8>> {
        let Some(Covers { view, areas }) = self.covers.filter(|covers| !covers.areas.is_empty()) else {
            return Some(self.png);
        };
        let mut decoder = Decoder::new(Cursor::new(&self.png));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.ignore_checksums(true);
        let mut reader = decoder.read_info().ok()?;
        let size = reader.output_buffer_size().filter(|&size| size < 1 << 28)?;
        let mut pixels = vec![0; size];
        let frame = reader.next_frame(&mut pixels).ok()?;
        pixels.truncate(frame.buffer_size());

        let (width, height) = (f64::from(frame.width), f64::from(frame.height));
        let (x, y, scale) = view.origin_and_scale(width, height)?;
        let samples = frame.color_type.samples();
        let paint: &[u8] = [&[GREY][..], &[GREY, u8::MAX], &[GREY; 3], &[GREY, GREY, GREY, u8::MAX]][samples - 1];
        for [left, top, right, bottom] in areas {
            let span = |from: f64, to: f64, most: f64| {
                let pixel = |at: f64| (at * scale).round().clamp(0.0, most) as usize;
                pixel(from - MARGIN)..pixel(to + MARGIN).max(pixel(from - MARGIN))
            };
            let columns = span(left - x, right - x, width);
            let stroke = paint.repeat(columns.len());
            for row in span(top - y, bottom - y, height) {
                pixels[row * frame.line_size + columns.start * samples..][..stroke.len()].copy_from_slice(&stroke);
            }
        }

        let mut png = Vec::new();
        let mut encoder = Encoder::new(&mut png, frame.width, frame.height);
        encoder.set_color(frame.color_type);
        encoder.set_depth(BitDepth::Eight);
        // The quickest pair in a debug build.
        encoder.set_deflate_compression(DeflateCompression::Level(1));
        encoder.set_filter(Filter::NoFilter);
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(&pixels).and_then(|()| writer.finish()).ok()?;
        Some(png)
    }
}

impl View {
    /// `None` for a screenshot of this size that shows something else, such as a phone's whole display.
    fn origin_and_scale(self, pixels_wide: f64, pixels_high: f64) -> Option<(f64, f64, f64)> {
        match self {
            Self::Web { left, top, width, height, scale } => {
                let fits = |pixels: f64, units: f64| (-MARGIN..=SCROLL_BAR).contains(&(pixels / scale - units));
                (fits(pixels_wide, width) && fits(pixels_high, height)).then_some((left, top, scale))
            }
            Self::Points(width) => (width > 0.0).then_some((0.0, 0.0, pixels_wide / width)),
            Self::Pixels => Some((0.0, 0.0, 1.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use png::ColorType;

    use super::*;

    /// The columns that are painted in the top row of a black picture of 40 by 20 pixels.
    fn painted(colour: ColorType, view: View, area: Area) -> Option<Vec<usize>> {
        let (mut png, mut pixels) = (Vec::new(), vec![0; 40 * 20 * colour.samples()]);
        let mut encoder = Encoder::new(&mut png, 40, 20);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        let png = Picture { png, covers: Some(Covers { view, areas: vec![area] }) }.into_png()?;
        Decoder::new(Cursor::new(png)).read_info().unwrap().next_frame(&mut pixels).unwrap();
        Some((0..40).filter(|column| pixels[column * colour.samples()] == GREY).collect())
    }

    #[test]
    fn covers_follow_the_scale_and_stop_at_the_edge() {
        let web = |width| View::Web { left: 5.0, top: 0.0, width, height: 10.0, scale: 2.0 };
        for colour in [ColorType::Rgb, ColorType::Rgba, ColorType::Grayscale] {
            assert_eq!(painted(colour, web(20.0), [10.0, 0.0, 12.0, 5.0]), Some((6..18).collect()));
            assert_eq!(painted(colour, View::Points(10.0), [7.0, -9.0, 1e9, 1e9]), Some((20..40).collect()));
        }
        assert_eq!(painted(ColorType::Rgb, web(90.0), [10.0, 0.0, 12.0, 5.0]), None, "it shows something else");
    }

    #[test]
    fn what_cannot_be_painted_is_not_kept() {
        let covers = Some(Covers { view: View::Pixels, areas: vec![[0.0, 0.0, 9.0, 9.0]] });
        assert_eq!(Picture { png: b"a JPEG".into(), covers }.into_png(), None);
    }
}
