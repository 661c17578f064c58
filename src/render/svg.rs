//! The SVG writer, which all pictures and plots use.

use crate::runtime::escape_markup;
use std::fmt::Display;

pub(super) const START: &str = "";
pub(super) const MIDDLE: &str = r#" text-anchor="middle""#;
pub(super) const END: &str = r#" text-anchor="end""#;

/// A picture on a white ground.
pub(super) struct Document<'a> {
    pub(super) title: &'a str,
    /// The width and the height, in the units of the body.
    pub(super) view_box: [u32; 2],
    /// The width and the height in pixels.
    pub(super) pixels: [u32; 2],
    pub(super) font_size: u32,
    /// Shapes that the body refers to, as a `defs` element.
    pub(super) definitions: &'a str,
}

impl Document<'_> {
    pub(super) fn render(self, body: &str) -> String {
        let Document { title, view_box: [width, height], pixels, font_size, definitions } = self;
        let (title, [shown_width, shown_height]) = (escape_markup(title), pixels);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{font_size}" role="img">
<title>{title}</title>
{definitions}<rect width="{width}" height="{height}" fill="#FFFFFF"/>
{body}</svg>
"##
        )
    }
}

/// A plot of this `size` in pixels, under a heading that starts at `left`.
pub(super) fn plot(title: &str, left: u32, size: [u32; 2], body: &str) -> String {
    let heading = text(left, 30, r#" font-size="15" font-weight="bold""#, title);
    Document { title, view_box: size, pixels: size, font_size: 13, definitions: "" }
        .render(&format!("{heading}\n{body}"))
}

/// Wraps `body` in a translated group.
pub(super) fn translate(x: impl Display, y: impl Display, body: &str) -> String {
    format!("<g transform=\"translate({x} {y})\">\n{body}</g>\n")
}

/// Each of the `attributes`, such as [`MIDDLE`], starts with a space.
pub(super) fn text(x: impl Display, y: impl Display, attributes: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}"{attributes}>{}</text>"#, escape_markup(content))
}
