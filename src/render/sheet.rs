//! The `svg` format: a sheet of boards.

use super::picture::{
    self, BLOCK, CROWN, CROWNED_SIZE, DARK, INK, LIGHT, Layout, MARK, PEARLS, SIDE,
};
use super::scene::{Backdrop, Scene};
use super::svg::{Document, END, MIDDLE, text};
use crate::Square;
use crate::runtime::counted;
use crate::runtime::escape_markup;
use itertools::Itertools;

/// Coordinates that would be shown smaller than this many pixels are left out.
const LEGIBLE: u32 = 6;
/// The longer side at which a large sheet is pixels, in pixels.
const SHOWN: u32 = 1600;

/// One of our SVG pictures, for a page that has others inline, such as a notebook. Parts that differ
/// from picture to picture are named after their content, so that none is drawn with another's.
pub fn embeddable(picture: &str) -> String {
    let checksum = crc32fast::hash(picture.as_bytes());
    // Crowns are the same in every picture that has them.
    let has_crowns = !picture.contains("<circle id=\"queen\"");
    let own_parts = if has_crowns { &["board"][..] } else { &["board", "queen", "given"] };
    let renamed = |picture: String, part: &&str| {
        let own = format!("{part}-{checksum:08x}");
        let defined = picture.replace(&format!(" id=\"{part}\""), &format!(" id=\"{own}\""));
        defined.replace(&format!("href=\"#{part}\""), &format!("href=\"#{own}\""))
    };
    own_parts.iter().fold(picture.into(), renamed)
}

pub(crate) fn svg(backdrop: &Backdrop, scenes: &[Scene]) -> String {
    sheet_with(backdrop, scenes, "")
}

/// The board with a number from 1 on each `open` square, and the lines of its given queens.
pub(crate) fn numbered(backdrop: &Backdrop, open: &[Square]) -> String {
    let mut drawn = String::new();
    for queen in &backdrop.given {
        let [x, y] = centre(*queen);
        for (down, right) in itertools::iproduct!(-1..=1, -1..=1) {
            let along = |line: u32, step: i32| match step {
                -1 => line,
                1 => backdrop.size - 1 - line,
                _ => u32::MAX,
            };
            let squares = along(queen.row(), down).min(along(queen.column(), right));
            if (1..u32::MAX).contains(&squares) {
                let length = (squares * SIDE + SIDE / 4) as i32;
                drawn += &format!(
                    "<path d=\"M{x} {y}l{} {}\" stroke=\"#{MARK}\" stroke-width=\"3\"/>\n",
                    right * length,
                    down * length
                );
            }
        }
    }
    for (variable, &square) in (1..).zip(open) {
        let [x, y] = centre(square);
        drawn += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"6\" font-size=\"17\" font-weight=\"bold\" text-anchor=\"middle\" fill=\"#{INK}\">{variable}</text>\n"
        );
    }
    sheet_with(backdrop, &[Scene::new(backdrop.size, backdrop.given.iter().copied(), &[])], &drawn)
}

/// The `x` and `y` of a square's centre.
fn centre(square: Square) -> [u32; 2] {
    [square.column(), square.row()].map(|line| line * SIDE + SIDE / 2)
}

/// `under_queens` is drawn on each board, below its queens.
fn sheet_with(backdrop: &Backdrop, scenes: &[Scene], under_queens: &str) -> String {
    let size = backdrop.size;
    let layout = Layout::new(size, scenes.len());
    let margin = layout.margin * SIDE;
    let font = margin / 2;
    let caption = backdrop.caption.trim_end_matches(':');
    // A character is a little over half as wide as the font is high.
    let caption_width = caption.chars().count() as u32 * font * 3 / 5;
    let width = (layout.width * SIDE).max(caption_width) + 2 * margin;
    let height = layout.height * SIDE + 2 * margin;
    let pixels = [width, height].map(|side| side * SHOWN / width.max(height).max(SHOWN));
    let coordinates = if font * pixels[0] >= LEGIBLE * width {
        coordinates(backdrop, font)
    } else {
        String::new()
    };
    let mut svg = String::new();
    if !caption.is_empty() {
        let y = margin - font / 2;
        svg += &format!(
            "<text class=\"caption\" x=\"{margin}\" y=\"{y}\">{}</text>\n",
            escape_markup(caption)
        );
    }
    for (index, scene) in (0..).zip(scenes) {
        let (x, y) = layout.corner(index);
        svg += &format!(
            "<g transform=\"translate({} {})\">\n<use xlink:href=\"#board\"/>\n",
            x * SIDE + margin,
            y * SIDE + margin
        );
        if scenes.len() > 1 {
            svg += &format!(
                "<text class=\"ordinal\" y=\"-{}\" font-size=\"{}\" font-weight=\"bold\">{}</text>\n",
                font / 2,
                font * 3 / 2,
                index + 1
            );
        }
        svg += under_queens;
        if let Some(pair) = scene.attack() {
            let ends = pair.map(|square| centre(square).iter().join(" "));
            svg += &format!(
                "<path class=\"attack\" d=\"M{}\" stroke=\"#{MARK}\" stroke-width=\"{}\"/>\n",
                ends.join("L"),
                font / 5
            );
        }
        for &queen in &scene.queens {
            svg += &place(if backdrop.is_given(queen) { "given" } else { "queen" }, queen);
        }
        svg.extend(scene.marked.iter().map(|&square| place("mark", square)));
        svg += "</g>\n";
    }
    let title = &format!("{size} queens: {}", counted(scenes.len(), "board"));
    let definitions = &format!("<defs>\n{}</defs>\n", definitions(backdrop, &coordinates));
    Document { title, view_box: [width, height], pixels, font_size: font, definitions }.render(&svg)
}

fn place(shape: &str, square: Square) -> String {
    format!(
        "<use xlink:href=\"#{shape}\" x=\"{}\" y=\"{}\"/>\n",
        square.column() * SIDE,
        square.row() * SIDE
    )
}

fn coordinates(backdrop: &Backdrop, font: u32) -> String {
    let size = backdrop.size;
    let label = |line: u32| {
        let middle = line * SIDE + SIDE / 2;
        let left = text(-i64::from(font / 3), middle + font / 3, END, &backdrop.axes.row(line));
        let below =
            text(middle, size * SIDE + font + font / 6, MIDDLE, &backdrop.axes.column(line));
        left + &below + "\n"
    };
    picture::labelled(size).map(label).collect()
}

fn definitions(backdrop: &Backdrop, coordinates: &str) -> String {
    let has_crowns = backdrop.size <= CROWNED_SIZE;
    let pieces = if has_crowns {
        format!(
            r##"<use id="queen" xlink:href="#crown" fill="#{INK}"/>
<g id="given"><circle cx="20" cy="20" r="18" fill="#{INK}"/><use xlink:href="#crown" fill="#FFFFFF"/></g>"##
        )
    } else {
        format!(
            r##"<circle id="queen" cx="20" cy="20" r="28" fill="#{INK}"/>
<circle id="given" cx="20" cy="20" r="22" fill="#FFFFFF" stroke="#{INK}" stroke-width="12"/>"##
        )
    };
    // Tiny dark squares would hide the queens, so they are paler.
    let chequer = if has_crowns { 1.0 } else { 0.3 };
    let side = backdrop.size * SIDE;
    let outline = CROWN.iter().map(|(x, y)| format!("{x} {y}")).join(" ");
    let pearls =
        PEARLS.iter().map(|(x, y)| format!("M{} {y}a2 2 0 0 0 4 0a2 2 0 0 0-4 0", x - 2)).join("");
    // Stripes across and down, filled where just one covers, make the chequer in linear space.
    let row_stripe = |row: u32| format!("M0 {}h{side}v{SIDE}H0z", row * SIDE);
    let column_stripe = |column: u32| format!("M{} 0v{side}h{SIDE}V0z", column * SIDE);
    let across = (0..backdrop.size).rev().step_by(2).map(row_stripe).join("");
    let down = (1..backdrop.size).step_by(2).map(column_stripe).join("");
    let cross = |block: Square| {
        let [x, y] = centre(block);
        format!("\nM{} {}l20 20m0-20l-20 20", x - 10, y - 10)
    };
    let crosses = backdrop.blocks().map(cross).join("");
    format!(
        r##"<path id="crown" d="M{outline}z{pearls}"/>
{pieces}
<rect id="mark" x="2" y="2" width="36" height="36" fill="none" stroke="#{MARK}" stroke-width="4"/>
<g id="board">
<rect width="{side}" height="{side}" fill="#{LIGHT}" stroke="#{INK}" stroke-width="4" paint-order="stroke"/>
<path fill="#{DARK}" fill-opacity="{chequer}" fill-rule="evenodd" d="{across}{down}"/>
<path fill="none" stroke="#{BLOCK}" stroke-width="4" stroke-linecap="round" d="{crosses}"/>
{coordinates}</g>
"##
    )
}
