//! The classic recursive bit-mask search with mirror symmetry, as a counter and as a lister.

use std::io::Write;

pub fn count(n: u32) -> u64 {
    let all = (1 << n) - 1;
    let below = |column: u32| completions(all, 1 << column, 2 << column, (1 << column) >> 1);
    2 * (0..n / 2).map(below).sum::<u64>() + if n % 2 == 1 { below(n / 2) } else { 0 }
}

fn completions(all: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let mut free = all & !(columns | left | right);
    let mut total = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += completions(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    total
}

const BUFFER_BYTES: usize = 1 << 20;

struct Lister {
    n: usize,
    all: u32,
    board: [u8; 32],
    buffer: Vec<u8>,
    end: usize,
}

/// Writes the lines of `solve N --format columns`, in another order, through one large buffer.
pub fn list(n: usize) {
    let buffer = vec![0; BUFFER_BYTES + 256];
    let mut lister = Lister { n, all: (1 << n) - 1, board: [0; 32], buffer, end: 0 };
    for column in 0..n.div_ceil(2) {
        lister.board[0] = column as u8;
        lister.extend(1, 1 << column, 2 << column, (1 << column) >> 1);
    }
    lister.flush();
}

impl Lister {
    fn extend(&mut self, row: usize, columns: u32, left: u32, right: u32) {
        if columns == self.all {
            return self.write_with_mirror_image();
        }
        let mut free = self.all & !(columns | left | right);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            self.board[row % 32] = queen.trailing_zeros() as u8;
            self.extend(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
        }
    }

    #[inline(never)]
    fn write_with_mirror_image(&mut self) {
        let last = self.n as u8 - 1;
        self.write(|column| column);
        if 2 * self.board[0] != last {
            self.write(|column| last - column);
        }
        if self.end >= BUFFER_BYTES {
            self.flush();
        }
    }

    fn write(&mut self, image: impl Fn(u8) -> u8) {
        let mut end = self.end;
        for column in self.board[..self.n].iter().map(|&column| image(column)) {
            self.buffer[end] = b'0' + column / 10;
            end += usize::from(column >= 10);
            self.buffer[end..end + 2].copy_from_slice(&[b'0' + column % 10, b' ']);
            end += 2;
        }
        self.buffer[end - 1] = b'\n';
        self.end = end;
    }

    fn flush(&mut self) {
        std::io::stdout().write_all(&self.buffer[..std::mem::take(&mut self.end)]).unwrap();
    }
}
