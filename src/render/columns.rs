//! The `columns` and `jsonl` formats: a line a board.

/// Boards up to this size are written from a table, with no branch on a number's width.
const SMALL: usize = 32;

/// Writes each row's column, between a fixed opening and closing.
#[derive(Debug)]
pub(super) struct Columns {
    opening: String,
    separator: u8,
    closing: &'static str,
    /// Each small number with its separator, padded to one word.
    spelled: [[u8; 4]; SMALL],
}

impl Columns {
    pub(super) fn plain() -> Columns {
        Columns::new(String::new(), b' ', "\n")
    }

    pub(super) fn json(size: u32) -> Columns {
        Columns::new(format!(r#"{{"n":{size},"columns":["#), b',', "]}\n")
    }

    fn new(opening: String, separator: u8, closing: &'static str) -> Columns {
        let spelled = std::array::from_fn(|number| match number as u8 {
            digit @ 0..10 => [b'0' + digit, separator, 0, 0],
            number => [b'0' + number / 10, b'0' + number % 10, separator, 0],
        });
        Columns { opening, separator, closing, spelled }
    }

    /// Every column is less than the number of columns.
    pub(super) fn write(&self, columns: &[u32], out: &mut Vec<u8>) {
        out.extend_from_slice(self.opening.as_bytes());
        if columns.len() <= SMALL {
            let mut line = [0; 4 * SMALL];
            let mut end = 0;
            for &column in columns {
                line[end..end + 4].copy_from_slice(&self.spelled[column as usize]);
                end += 2 + usize::from(column >= 10);
            }
            out.extend_from_slice(&line[..end.saturating_sub(1)]);
        } else {
            let mut digits = itoa::Buffer::new();
            for &column in columns {
                out.extend_from_slice(digits.format(column).as_bytes());
                out.push(self.separator);
            }
            out.pop();
        }
        out.extend_from_slice(self.closing.as_bytes());
    }
}
