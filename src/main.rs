//! The `memcard` binary.

/// An audit makes many small allocations, and this is several times quicker at them than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    memcard::run()
}
