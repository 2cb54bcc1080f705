//! Writes JSON: indented, with each innermost row on one line, and harmless on a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::data::{FileReport, SCHEMA, SetAside};
use super::{Finding, Layout, Report};
use crate::audit::{Audit, NOT_CHECKED, Posture};
use crate::document;

/// Whatever is nested more deeply than this stays on its line.
const DEEPEST_INDENT: usize = 4;

struct Indented {
    depth: usize,
    is_empty: bool,
}

impl Indented {
    #[inline]
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8; 1]) -> io::Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    #[inline]
    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8; 1]) -> io::Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) && self.depth < DEEPEST_INDENT {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    #[inline]
    fn next<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.is_empty = false;
        match (self.depth > DEEPEST_INDENT, is_first) {
            (true, true) => Ok(()),
            (true, false) => out.write_all(b", "),
            (false, true) => self.new_line(out),
            (false, false) => out.write_all(b",").and_then(|()| self.new_line(out)),
        }
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(&b"\n        "[..=self.depth * 2])
    }
}

impl Formatter for Indented {
    #[inline]
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    #[inline]
    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    #[inline]
    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.next(out, is_first)
    }

    #[inline]
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    #[inline]
    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    #[inline]
    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.next(out, is_first)
    }

    #[inline]
    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// `value`, as it stands so many levels deep in a larger one.
fn nested(value: &impl Serialize, depth: usize, room: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(room);
    let formatter = Indented { depth, is_empty: false };
    let written = value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter));
    written.expect("our keys are text, and a vector takes every write");
    harmless(bytes)
}

/// Escapes the characters that JSON lets through and a terminal would act on.
fn harmless(json: Vec<u8>) -> Vec<u8> {
    let (mut escaped, mut copied) = (Vec::new(), 0);
    let has_delete = memchr::memchr(0x7f, &json).is_some();
    for (index, chunk) in json.chunks(64).enumerate() {
        if !has_delete && chunk.is_ascii() {
            continue;
        }
        for at in (index * 64..).take(chunk.len()).filter(|&at| matches!(json[at], 0x7f | 0xc0..)) {
            let length = (json[at].leading_ones() as usize).max(1);
            let c = str::from_utf8(&json[at..at + length]).ok().and_then(|it| it.chars().next());
            if let Some(c) = c.filter(|&c| document::stand_in(c).is_some()) {
                escaped.extend_from_slice(&json[copied..at]);
                let code = |unit: &u16| format!("\\u{unit:04x}").into_bytes();
                escaped.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(code));
                copied = at + length;
            }
        }
    }
    if copied == 0 { json } else { [&escaped[..], &json[copied..]].concat() }
}

pub(crate) fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    out.write_all(&nested(value, 0, 0))?;
    out.write_all(b"\n")
}

/// A [`Report`], with each file written as soon as it is audited. The verdict on them all comes last.
#[derive(Default)]
pub(crate) struct Json {
    worst: Option<Posture>,
    findings: Vec<Finding>,
    suppressed: Vec<SetAside>,
}

impl Json {
    fn open(out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{\n  \"schema\": {SCHEMA},\n  \"files\": [")
    }
}

impl Layout for Json {
    type Part = (Vec<u8>, Self);

    fn part(path: &str, audit: &Audit) -> Self::Part {
        let file = FileReport::new(path, audit);
        let (findings, suppressed) = (Finding::all_of(path, audit), SetAside::all_of(path, audit));
        let room = 1024 + file.items.len() * 400 + file.ledger.len() * 80 + file.probes.len() * 200;
        (nested(&file, 2, room), Self { worst: Some(file.posture), findings, suppressed })
    }

    fn add(&mut self, (file, mut own): Self::Part, out: &mut impl Write) -> io::Result<()> {
        let is_first = self.worst.is_none();
        self.worst = self.worst.max(own.worst);
        self.findings.append(&mut own.findings);
        self.suppressed.append(&mut own.suppressed);
        if is_first { Self::open(out) } else { out.write_all(b",") }?;
        out.write_all(b"\n    ")?;
        out.write_all(&file)
    }

    fn finish(self, errors: &[String], out: &mut impl Write) -> io::Result<()> {
        if self.worst.is_none() { Self::open(out) } else { out.write_all(b"\n  ") }?;
        out.write_all(b"]")?;
        for (key, value) in [
            ("findings", nested(&self.findings, 1, 0)),
            ("suppressed", nested(&self.suppressed, 1, 0)),
            ("errors", nested(&errors, 1, 0)),
            ("not_checked", nested(&NOT_CHECKED, 1, 0)),
            ("posture", nested(&Report::posture(self.worst, errors), 1, 0)),
        ] {
            write!(out, ",\n  \"{key}\": ")?;
            out.write_all(&value)?;
        }
        out.write_all(b"\n}\n")
    }
}
