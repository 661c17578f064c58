//! Every size limit. `docs/limits.md` states them for users.

/// Rows of a board.
pub const BOARD_SIZE: u32 = 10_000_000;
/// Worker threads.
pub const THREADS: usize = 1024;
/// Open squares of a problem that is counted, cross-checked or certified.
pub const COUNT_SQUARES: usize = 10_000;
/// Open squares that are ever listed in memory: for an export, or as one formula.
pub const LISTED_SQUARES: usize = 10_000_000;
/// Open squares for the backtracker and for an external solver.
pub const SEARCH_SQUARES: usize = 1_000_000;
/// Open squares for `compare`, which loads the pairwise formula.
pub const COMPARED_SQUARES: usize = 40_000;
/// Open rows for the naive engine, which recurses once for each.
pub const NAIVE_ROWS: usize = 1_000;
/// Open rows for the permutation engine.
pub const PERMUTATION_ROWS: usize = 11;
/// Clauses in an export, or handed to varisat as one formula.
pub const CLAUSES: u128 = 100_000_000;
/// Memory for boards that wait to be sorted or compared.
pub const SORT_BYTES: usize = 512 << 20;
/// Open squares of a problem whose lexicographically first boards are wanted.
pub const MAX_LEX_LEAST_SQUARES: usize = 40_000;
/// Expected boards in a certificate.
pub const CERTIFIED_BOARDS: f64 = 5e6;
/// A problem file, a board list, a journal, or one line of a reply.
pub const INPUT_BYTES: u64 = 512 << 20;
/// What a marked program may write in one run.
pub const SUBMISSION_BYTES: u64 = 64 << 20;
/// The threads and processes that a confined run may have at once.
pub const SUBMISSION_THREADS: u64 = 512;
/// What a submission's private folder may hold.
pub const FOLDER_BYTES: u64 = 512 << 20;
/// Its files and folders.
pub const FOLDER_ENTRIES: u64 = 50_000;
/// Brackets inside brackets in any file.
pub const NESTING: usize = 64;
/// Shards of one count.
pub const SHARDS: u32 = 1_000_000;
/// Rows of a board written out as a grid of characters.
pub const GRID_SIZE: u32 = 10_000;
/// Rows of a board in a picture.
pub const PICTURE_SIZE: u32 = 256;
/// Boards in one picture.
pub const PICTURE_BOARDS: usize = 3_000;
/// Blocked squares in a `tikz` picture, which has to fit in TeX's memory.
pub const TIKZ_BLOCKS: usize = 4_000;
/// Variables of an audited formula.
pub const AUDITED_VARIABLES: usize = 2_000_000;
/// Open squares of a problem that is estimated or sampled.
pub const DIVED_SQUARES: usize = 4_000_000;
/// Rows of a traced board, and rounds of its trace.
pub const TRACED_SIZE: u32 = 20;
pub const TRACED_ROUNDS: usize = 3_000;
/// Rows of a heat map.
pub const HEAT_MAP_SIZE: u32 = 1_000;
/// Rows of a generated problem, and of a puzzle with one solution.
pub const GENERATED_SIZE: u32 = 10_000;
pub const PUZZLE_SIZE: u32 = 300;
/// Cubes in an export.
pub const EXPORTED_CUBES: usize = 1_000_000;
