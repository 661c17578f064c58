//! The `tikz` format: a whole LaTeX document, each page cut to fit its boards.

use super::picture::{
    self, BLOCK, CROWN, CROWNED_SIZE, DARK, INK, LIGHT, Layout, MARK, PEARLS, SIDE,
};
use super::scene::{Backdrop, Scene};
use super::table::latex_text;
use crate::Square;
use crate::runtime::limits;
use itertools::Itertools;

const PAGE_BOARDS: usize = 24;

pub(super) fn document(backdrop: &Backdrop, scenes: &[Scene]) -> String {
    // TeX holds a whole page in memory, and no length may pass about five metres.
    let pieces = backdrop.blocks().count() + 4 * backdrop.size as usize;
    let page_boards = (limits::TIKZ_BLOCKS / pieces.max(1)).clamp(1, PAGE_BOARDS);
    let mut latex = preamble(backdrop) + "\\begin{document}\n";
    for (before, page) in (0..).step_by(page_boards).zip(scenes.chunks(page_boards)) {
        let layout = Layout::new(backdrop.size, page.len());
        latex += "\\begin{sheet}\n\\begin{tikzpicture}[x=\\side,y=-\\side]\n";
        for (index, scene) in (0..).zip(page) {
            let (x, y) = layout.corner(index);
            latex += &format!("\\begin{{scope}}[shift={{({x},{y})}}]\\board\n");
            if scenes.len() > 1 {
                latex += &format!("\\ordinal{{{}}}\n", before + index + 1);
            }
            if !backdrop.caption.is_empty() {
                latex += &format!(
                    "\\ordinal{{{}}}\n",
                    latex_text(backdrop.caption.trim_end_matches(':'))
                );
            }
            if let Some(pair) = scene.attack() {
                latex += &format!(
                    "\\attack{}\n",
                    pair.map(|at| format!("{{{}}}{{{}}}", at.row(), at.column())).concat()
                );
            }
            for &queen in &scene.queens {
                latex += &place(if backdrop.is_given(queen) { "given" } else { "queen" }, queen);
            }
            latex.extend(scene.marked.iter().map(|&square| place("conflict", square)));
            latex += "\\end{scope}\n";
        }
        latex += "\\end{tikzpicture}\n\\end{sheet}\n";
    }
    latex + "\\end{document}\n"
}

fn place(shape: &str, square: Square) -> String {
    format!("\\piece\\{shape}{{{}}}{{{}}}\n", square.row(), square.column())
}

fn preamble(backdrop: &Backdrop) -> String {
    let size = backdrop.size;
    let side = if size <= 32 { "6mm" } else { "2mm" };
    let outline = CROWN.iter().map(|(x, y)| format!("({x},{y})--")).join("");
    let pearls = PEARLS.iter().map(|(x, y)| format!(" ({x},{y}) circle (2)")).join("");
    // Stripes across and down, filled where just one covers, make the chequer in linear space.
    let across =
        (0..size).rev().step_by(2).map(|row| format!("\n(0,{row}) rectangle +({size},1)")).join("");
    let down =
        (1..size).step_by(2).map(|column| format!("\n({column},0) rectangle +(1,{size})")).join("");
    let label = |line: u32| {
        let row = backdrop.axes.row(line);
        let column = backdrop.axes.column(line);
        format!(
            "\\node[left] at (0,{line}.5) {{{row}}};\\node[below] at ({line}.5,{size}) {{\\vphantom{{b}}{column}}};\n"
        )
    };
    let coordinates: String = picture::labelled(size).map(label).collect();
    let (queen, chequer) = if size <= CROWNED_SIZE {
        (r"\crown{ink}", "dark")
    } else {
        (r"\fill[ink] (20,20) circle (28);", "dark!30!light")
    };
    let crosses = backdrop.blocks().map(|block| place("blocked", block)).join("");
    format!(
        r"\documentclass{{article}}
\usepackage{{tikz}}
\newlength\side \setlength\side{{{side}}}
\definecolor{{light}}{{HTML}}{{{LIGHT}}}
\definecolor{{dark}}{{HTML}}{{{DARK}}}
\definecolor{{ink}}{{HTML}}{{{INK}}}
\definecolor{{block}}{{HTML}}{{{BLOCK}}}
\definecolor{{mark}}{{HTML}}{{{MARK}}}
\newcommand\crown[1]{{\fill[#1] {outline}cycle;\fill[#1]{pearls};}}
\newcommand\newpiece[2]{{\newsavebox#1\AtBeginDocument{{\sbox#1{{\tikz[x=\side/{SIDE},y=-\side/{SIDE},line width=\side/10]{{\useasboundingbox (0,0) rectangle ({SIDE},{SIDE});#2}}}}}}}}
\newpiece\queen{{{queen}}}
\newpiece\given{{\fill[ink] (20,20) circle (18);\crown{{white}}}}
\newpiece\blocked{{\draw[block,line cap=round] (10,10)--(30,30) (30,10)--(10,30);}}
\newpiece\conflict{{\draw[color=mark] (2,2) rectangle (38,38);}}
% A piece, its row and its column, from 0 at the top left.
\newcommand\piece[3]{{\pgftext[left,top,at=\pgfpointxy{{#3}}{{#2}}]{{\usebox#1}}}}
\newcommand\board{{\draw[ink,line width=\side/10] (0,0) rectangle ({size},{size});
\fill[light] (0,0) rectangle ({size},{size});
\fill[{chequer},even odd rule]{across}{down};
{coordinates}{crosses}}}
\tikzset{{every node/.style={{font=\sffamily\scriptsize,inner sep=2pt}}}}
\newcommand\ordinal[1]{{\node[above right,font=\sffamily\bfseries] at (0,0) {{#1}};}}
\newcommand\attack[4]{{\draw[color=mark,line width=\side/10] (#2.5,#1.5)--(#4.5,#3.5);}}
% A page of its own, cut to fit.
\newsavebox\page
\newenvironment{{sheet}}{{\begin{{lrbox}}\page}}{{\end{{lrbox}}\hoffset=\dimexpr2mm-1in\relax \voffset=\hoffset
\pdfpagewidth=\dimexpr\wd\page+4mm\relax \pdfpageheight=\dimexpr\ht\page+4mm\relax \shipout\box\page}}
"
    )
}
