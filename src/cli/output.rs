//! Everything that the command line prints goes through here.

use std::io::{self, ErrorKind, IsTerminal, Write};

use crate::checks::secret::masked;
use crate::document::{self, visible};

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
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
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
    let mut out = Harmless(io::BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let written = serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from);
    unless_closed(written.and_then(|()| out.write_all(b"\n")).and_then(|()| out.flush()))
}

/// Escapes the characters that JSON lets through and a terminal would act on.
/// The serialiser never splits a character between two writes.
struct Harmless<W>(W);

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            match c >= '\u{7f}' && document::stand_in(c).is_some() {
                true => c
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?,
                false => self.0.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints text from a file, a harmless line each.
pub(super) fn print_lines(lines: &[String]) -> io::Result<()> {
    print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line))))
}
