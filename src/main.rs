//! The `nqueens` program.

// A solver lives for microseconds and allocates hundreds of times.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Turn huge pages back on: the allocator turns them off, and the programs that we run and time
    // would inherit that. A failure costs only speed.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(false);
    nqueens_sat::cli::run(std::env::args_os()).into()
}
