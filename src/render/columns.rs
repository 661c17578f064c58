//! The `columns` and `jsonl` formats: one board per line.

/// Boards up to this size are written from a table, with no branch on a number's width.
const SMALL: usize = 32;
/// Room for such a board's numbers, of up to three bytes each, and for the padding of the last.
const SMALL_BYTES: usize = 3 * SMALL + 1;

/// Writes each row's column, with a separator between them.
#[derive(Debug)]
pub(super) struct Columns {
    separator: u8,
    /// Each small number with its separator, padded to one word that ends with their length.
    spelled: [[u8; 4]; SMALL],
}

impl Columns {
    pub(super) fn new(separator: u8) -> Columns {
        let spelled = std::array::from_fn(|number| match number as u8 {
            digit @ 0..10 => [b'0' + digit, separator, 0, 2],
            number => [b'0' + number / 10, b'0' + number % 10, separator, 3],
        });
        Columns { separator, spelled }
    }

    /// Every column is less than the number of columns.
    #[inline]
    pub(super) fn write(&self, columns: &[u32], out: &mut Vec<u8>) {
        if columns.len() <= SMALL {
            let start = out.len();
            out.extend_from_slice(&[0; SMALL_BYTES]);
            let line = &mut out[start..];
            let mut end = 0;
            for &column in columns {
                let spelled = &self.spelled[column as usize % SMALL];
                line[end..end + 4].copy_from_slice(spelled);
                end += usize::from(spelled[3]);
            }
            out.truncate(start + end.saturating_sub(1));
        } else {
            let mut digits = itoa::Buffer::new();
            for &column in columns {
                out.extend_from_slice(digits.format(column).as_bytes());
                out.push(self.separator);
            }
            out.pop();
        }
    }
}
