//! The `memcard` binary.

#[cfg(target_os = "linux")]
mod heap;

#[cfg(target_os = "linux")]
#[global_allocator]
static HEAP: heap::Heap = heap::Heap;

fn main() -> std::process::ExitCode {
    memcard::run()
}
