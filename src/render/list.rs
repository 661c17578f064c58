//! The formats in which a list of boards is written as it comes.

use super::columns::Columns;
use super::{Format, backdrop, fits, grid, unicode};
use crate::problem::sink::Formatter;
use crate::runtime::limits;
use crate::{Problem, Result};
use std::{fmt, sync::Arc};

/// A list is its opening, its boards with a separator between each two, and its closing.
pub(crate) struct ListStyle {
    pub(crate) opening: &'static [u8],
    pub(crate) separator: &'static [u8],
    pub(crate) closing: &'static [u8],
    /// Writes the separator and then a board, since a worker cannot know which board is the first.
    pub(crate) formatter: Arc<dyn Formatter>,
}

impl ListStyle {
    /// `None` for a picture. It refuses a problem that is too large for `format`.
    pub(crate) fn new(
        format: Format,
        problem: &Problem,
        colour: bool,
        origin: u32,
    ) -> Result<Option<ListStyle>> {
        let size = problem.size();
        if matches!(format, Format::Board | Format::Leetcode) {
            fits(size, limits::GRID_SIZE)?;
        }
        Ok(Some(match format {
            Format::Board => ListStyle::separated(b"\n", grid::board),
            Format::Leetcode => {
                let elements = ListStyle::separated(b",", grid::leetcode);
                ListStyle { opening: b"[", closing: b"]\n", ..elements }
            }
            Format::Columns => {
                let numbers = Columns::new(b' ', origin);
                ListStyle::separated(
                    b"",
                    #[inline(always)]
                    move |columns, out| {
                        numbers.write(columns, out);
                        out.push(b'\n');
                    },
                )
            }
            Format::Jsonl => {
                let numbers = Columns::new(b',', origin);
                let opening = format!(r#"{{"n":{size},"columns":["#);
                ListStyle::separated(b"", move |columns, out| {
                    out.extend_from_slice(opening.as_bytes());
                    numbers.write(columns, out);
                    out.extend_from_slice(b"]}\n");
                })
            }
            Format::Unicode => {
                let template = unicode::Template::new(&backdrop(format, problem)?, colour);
                ListStyle::separated(b"\n", move |columns, out| template.write(columns, out))
            }
            Format::Svg | Format::Tikz => return Ok(None),
        }))
    }

    fn separated<const LENGTH: usize>(
        separator: &'static [u8; LENGTH],
        write: impl Fn(&[u32], &mut Vec<u8>) + Send + Sync + 'static,
    ) -> ListStyle {
        let formatter = Arc::new(
            #[inline(always)]
            move |columns: &[u32], out: &mut Vec<u8>| {
                out.extend_from_slice(separator);
                write(columns, out);
            },
        );
        ListStyle { opening: b"", separator, closing: b"", formatter }
    }

    /// Turns what the formatter wrote into the start of a list.
    pub(crate) fn open(&self, boards: &[u8]) -> Vec<u8> {
        [self.opening, &boards[self.separator.len()..]].concat()
    }
}

impl fmt::Debug for ListStyle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ListStyle").finish_non_exhaustive()
    }
}
