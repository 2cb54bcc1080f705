//! Everything that the command line prints goes through here.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::checks::secret::masked;
use crate::document::visible;
use crate::report::{json, written};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// A line for the person on standard error. If that is closed, there is nobody to tell.
pub(super) fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "memcard: {}", visible(&masked(message)));
}

pub(super) type Stdout = anstream::AutoStream<Vec<u8>>;

/// Prints what `write` writes, in colour if standard output wants it.
pub(super) fn print(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> io::Result<()> {
    let choice = anstream::AutoStream::choice(&io::stdout());
    let mut buffer = anstream::AutoStream::new(Vec::new(), choice);
    write(&mut buffer)?;
    print_bytes(&buffer.into_inner())
}

pub(super) fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    unless_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A reader that stops early, as `head` does, changes nothing about the outcome.
pub(super) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        other => other.map_err(|error| {
            io::Error::new(error.kind(), format!("standard output: cannot write it: {error}"))
        }),
    }
}

/// Whether a write has found that nobody reads standard output any more.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// A pipe gets the exact bytes; a terminal gets control characters spelled out.
pub(super) fn print_text(text: &str) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return print_bytes(text.as_bytes());
    }
    let shown: String = text.lines().map(|line| format!("{}\n", visible(line))).collect();
    print_bytes(shown.as_bytes())
}

pub(super) fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print_bytes(&written(|out| json::write(out, value)))
}

/// Prints text from a file, a harmless line each.
pub(super) fn print_lines(lines: &[String]) -> io::Result<()> {
    print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line))))
}
