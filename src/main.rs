//! The `nqueens` program.

// A solver lives for microseconds and allocates hundreds of times.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // The allocator turns huge pages off, and the programs that we run and time would inherit that.
    #[cfg(target_os = "linux")]
    let _only_speed = rustix::thread::disable_transparent_huge_pages(false);
    nqueens_sat::cli::run(std::env::args_os()).into()
}
