//! The `svg` format: a sheet of boards, drawn with shapes alone so that it needs no font.

use super::picture::{BLOCK, CROWN, DARK, INK, LIGHT, Layout, MARK, PEARLS, SIDE};
use super::scene::{Backdrop, Scene};
use crate::Square;
use crate::run::counted;
use itertools::Itertools;

const MARGIN: u32 = 10;
/// The longer side at which a large sheet is shown, in pixels.
const SHOWN: u32 = 1600;

pub(super) fn sheet(backdrop: &Backdrop, scenes: &[Scene]) -> String {
    let size = backdrop.size;
    let layout = Layout::new(size, scenes.len());
    let [width, height] = [layout.width, layout.height].map(|side| side * SIDE + 2 * MARGIN);
    let [shown_width, shown_height] =
        [width, height].map(|side| side * SHOWN / width.max(height).max(SHOWN));
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}" role="img">
<title>{size} queens: {}</title>
<defs>
{}</defs>
"#,
        counted(scenes.len(), "board"),
        definitions(backdrop)
    );
    for (index, scene) in (0..).zip(scenes) {
        let (x, y) = layout.corner(index);
        svg += &format!(
            "<g transform=\"translate({} {})\">\n<use xlink:href=\"#board\"/>\n",
            x * SIDE + MARGIN,
            y * SIDE + MARGIN
        );
        for &queen in &scene.queens {
            svg += &place(if backdrop.is_given(queen) { "given" } else { "queen" }, queen);
        }
        svg.extend(scene.marked.iter().map(|&square| place("mark", square)));
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}

fn place(shape: &str, square: Square) -> String {
    format!(
        "<use xlink:href=\"#{shape}\" x=\"{}\" y=\"{}\"/>\n",
        square.column() * SIDE,
        square.row() * SIDE
    )
}

fn definitions(backdrop: &Backdrop) -> String {
    let side = backdrop.size * SIDE;
    let outline = CROWN.iter().map(|(x, y)| format!("{x} {y}")).join(" ");
    let pearls =
        PEARLS.iter().map(|(x, y)| format!("M{} {y}a2 2 0 0 0 4 0a2 2 0 0 0-4 0", x - 2)).join("");
    // Stripes across and down, filled where just one covers, make the chequer in linear space.
    let across = (0..backdrop.size)
        .rev()
        .step_by(2)
        .map(|row| format!("M0 {}h{side}v{SIDE}H0z", row * SIDE))
        .join("");
    let down = (1..backdrop.size)
        .step_by(2)
        .map(|column| format!("M{} 0v{side}h{SIDE}V0z", column * SIDE))
        .join("");
    let crosses = backdrop
        .blocks()
        .map(|block| {
            format!(
                "\nM{} {}l20 20m0-20l-20 20",
                block.column() * SIDE + 10,
                block.row() * SIDE + 10
            )
        })
        .join("");
    format!(
        r##"<path id="crown" d="M{outline}z{pearls}"/>
<use id="queen" xlink:href="#crown" fill="#{INK}"/>
<g id="given"><circle cx="20" cy="20" r="18" fill="#{INK}"/><use xlink:href="#crown" fill="#FFFFFF"/></g>
<rect id="mark" x="2" y="2" width="36" height="36" fill="none" stroke="#{MARK}" stroke-width="4"/>
<g id="board">
<rect width="{side}" height="{side}" fill="#{LIGHT}" stroke="#{INK}" stroke-width="4" paint-order="stroke"/>
<path fill="#{DARK}" fill-rule="evenodd" d="{across}{down}"/>
<path fill="none" stroke="#{BLOCK}" stroke-width="4" stroke-linecap="round" d="{crosses}"/>
</g>
"##
    )
}
