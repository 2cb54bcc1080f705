//! The `memcard` binary.

fn main() -> std::process::ExitCode {
    memcard::run()
}
