//! The `columns` and `jsonl` formats: one board per line.

use crate::problem::unrolled;

/// Boards up to this size are written from a table, with no branch on a number's width.
const SMALL: usize = 32;

/// Two small numbers, each with its separator. The top byte is the length.
type Pair = u64;

/// Writes each row's column, with a separator between them.
#[derive(Debug)]
pub(super) struct Columns {
    separator: u8,
    /// The number of the first column.
    origin: u32,
    pairs: Box<[Pair; SMALL * SMALL]>,
}

impl Columns {
    pub(super) fn new(separator: u8, origin: u32) -> Columns {
        let spell = |index: usize| {
            let [first, second] = [index / SMALL, index % SMALL].map(|it| it as u32 + origin);
            let text = format!("{first}{0}{second}{0}", char::from(separator));
            let mut pair = [text.len() as u8; 8];
            pair[..text.len()].copy_from_slice(text.as_bytes());
            Pair::from_le_bytes(pair)
        };
        Columns { separator, origin, pairs: Box::new(std::array::from_fn(spell)) }
    }

    /// Every column is less than the number of columns.
    #[inline(always)]
    pub(super) fn write(&self, columns: &[u32], out: &mut Vec<u8>) {
        if columns.len() <= SMALL {
            return unrolled(
                columns,
                #[inline(always)]
                |columns| self.write_small(columns, out),
            );
        }
        let mut digits = itoa::Buffer::new();
        for &column in columns {
            out.extend_from_slice(digits.format(column + self.origin).as_bytes());
            out.push(self.separator);
        }
        out.pop();
    }

    #[inline(always)]
    fn write_small(&self, columns: &[u32], out: &mut Vec<u8>) {
        // All are loaded before any is stored, since a load may have to wait for earlier stores.
        let mut pairs = [0; SMALL / 2];
        for (spelled, pair) in pairs.iter_mut().zip(columns.chunks(2)) {
            // An odd one out is paired with the first column, whose digit is cut off with the last separator.
            let index = pair[0] as usize * SMALL + *pair.get(1).unwrap_or(&0) as usize;
            // The remainder changes nothing, but lets the compiler drop the bounds check.
            *spelled = self.pairs[index % (SMALL * SMALL)];
        }
        let start = out.len();
        let room = 3 * columns.len() + size_of::<Pair>();
        out.extend_from_slice(&[0; 3 * SMALL + size_of::<Pair>()][..room]);
        let line = &mut out[start..][..room];
        let mut end = 0;
        for pair in &pairs[..columns.len().div_ceil(2)] {
            line[end..end + size_of::<Pair>()].copy_from_slice(&pair.to_le_bytes());
            end += (pair >> 56) as usize;
        }
        out.truncate(start + end.saturating_sub(1 + 2 * (columns.len() % 2)));
    }
}
