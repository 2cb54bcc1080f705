//! Puts a file's imports into its text, for agents that follow none.

use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use rustc_hash::FxHashSet;

use super::pairing::{self, Part};
use super::{Rebase, privacy, removal};
use crate::arrival::imports::{self, Token};
use crate::arrival::{Content, is_prose};
use crate::audit::Audit;
use crate::document::{self, Access, LineIndex, beside, line_ending, real_path};
use crate::ledger::{Reader, Unit, marker_length};
use crate::project::{Project, ProjectError, UserFolders, shown_path};
use crate::rules::agents::Imports;
use crate::store::{Marks, ReviewFile};

/// A file that was put in.
pub(super) struct Inlined {
    pub name: String,
    /// Of its own text, with its marks. Empty for a file that goes in as a block of code.
    pub audit: Audit,
    pub access: Access,
}

pub(super) struct Inliner<'a> {
    pub rules: &'a Imports,
    pub project: &'a Project,
    pub user: &'a UserFolders,
    /// The file from which all links in the result lead.
    pub source: &'a Path,
    /// The real path of the file being written.
    pub target: PathBuf,
    pub reader: &'a mut Reader,
    pub seen: FxHashSet<PathBuf>,
    pub inlined: Vec<Inlined>,
    pub notes: Vec<String>,
}

impl Inliner<'_> {
    /// `text`, the content of `file`, which is `hops` imports away from the source.
    pub fn inlined(&mut self, file: &Path, text: &str, hops: usize) -> String {
        self.seen.insert(real_path(file));
        let (content, lines, line_break) =
            (Content::new(text.into()), LineIndex::new(text), line_ending(text));
        let tokens = imports::tokens(&content).iter().filter(|it| !it.is_accidental);
        let bodies = tokens.filter_map(|token| {
            let (name, body) = self.body(file, token, hops + 1)?;
            let body = body.trim_start_matches(['\r', '\n']).trim_end().replace("\r\n", "\n");
            Some((own_line(text, &lines, token), name, body.replace('\n', line_break)))
        });
        let bodies: Vec<_> = bodies.collect();
        let (mut host, mut at_end) = (self.read(text), String::new());
        // From the last, so that the offsets hold and each is tried against all that follows it.
        for (line, name, body) in bodies.into_iter().rev() {
            if let Some(placed) = line.clone().and_then(|it| self.placed(&host, it, &body)) {
                host = placed;
                continue;
            }
            let title = format!("# From {name}{line_break}{line_break}");
            let section = if body.starts_with("# ") { body.clone() } else { title + &body };
            if !body.is_empty() && !holds(&host, &self.read(&section)) {
                at_end = format!("{line_break}{section}{line_break}{at_end}");
            }
            // Under a heading, the line is what says where the imported rules apply.
            let is_spare = |line: &Range<usize>| !is_limited(&host, line.start);
            host =
                line.filter(is_spare).and_then(|it| self.replaced(&host, it, "")).unwrap_or(host);
        }
        if at_end.is_empty() {
            return host.text;
        }
        format!("{}{line_break}{at_end}", with_fence_closed(&host.text).trim_end())
    }

    fn read(&mut self, text: &str) -> Audit {
        Audit::unchecked(text.into(), &Marks::default(), self.reader)
    }

    /// `host` with `body` as a block in place of `line`, if both then mean what they meant apart.
    fn placed(&mut self, host: &Audit, line: Range<usize>, body: &str) -> Option<Audit> {
        let (text, line_break) = (&host.text, line_ending(&host.text));
        let gap = |side: Option<&str>| {
            if side.is_some_and(|it| !it.trim().is_empty()) { line_break } else { "" }
        };
        let (before, after) =
            (gap(text[..line.start].lines().next_back()), gap(text[line.end..].lines().next()));
        // A heading, or a paragraph such as "These apply to staging", would reach on into the host's section.
        let may_lead =
            |unit: &Unit| unit.heading_level > 0 || unit.is_in_paragraph() && !is_plain_order(unit);
        let ends_section = text[line.end..].trim_start().chars().next().is_none_or(|it| it == '#');
        if body.is_empty() || !ends_section && self.read(body).ledger.units.iter().any(may_lead) {
            return None;
        }
        self.replaced(host, line, &format!("{before}{body}{line_break}{after}"))
    }

    fn replaced(&mut self, host: &Audit, line: Range<usize>, block: &str) -> Option<Audit> {
        let joined = self.read(&[&host.text[..line.start], block, &host.text[line.end..]].concat());
        let guest = self.read(block);
        let parts = [Part { name: None, audit: host }, Part { name: Some(""), audit: &guest }];
        let pairs = pairing::pairs(&parts, &joined.ledger);
        // A description, or a rule that could not be read, is limited by its heading too.
        let is_kept = |pair: &pairing::Pair| {
            let is_import =
                pair.part.name.is_none() && line.contains(&host.ledger.units[pair.old].span.start);
            is_import || pair.keeps_meaning(&joined, None)
        };
        pairs.iter().all(is_kept).then_some(joined)
    }

    /// The name and text to put in for `token`; no text if it is there already. `None` leaves the token.
    fn body(&mut self, importer: &Path, token: &Token, hops: usize) -> Option<(String, String)> {
        let path = beside(&real_path(importer), &token.path);
        let (real, written) = (real_path(&path), &token.path);
        let name = self.project.name_of(&real);
        if self.target == real {
            self.notes.push(format!("@{written} is the target itself, so it is not inlined"));
            return Some((name, String::new()));
        }
        if written.starts_with('~') || real.is_file() && !real.starts_with(&self.project.root) {
            self.notes.push(format!("@{written} lies outside the project, so it is not inlined, and the agent will not follow it"));
            return None;
        }
        if self.seen.contains(&real) {
            return Some((name, String::new()));
        }
        if !real.is_file()
            || !self.rules.accepts(&path)
            || self.rules.hops.is_some_and(|most| hops > most)
        {
            return None;
        }
        if let Some(why) = privacy::why_personal(&path, &self.reader.rules().agents, self.user) {
            self.notes.push(format!("@{written} is {why}, so it is not inlined"));
            return None;
        }
        match self.take_in(&real, &name, hops) {
            Ok(body) => {
                self.notes.push(format!("inlined {}", shown_path(&real).display()));
                Some((name, body))
            }
            Err(why) => {
                self.notes.push(format!("@{written} is not inlined: {why}"));
                None
            }
        }
    }

    fn take_in(&mut self, real: &Path, name: &str, hops: usize) -> Result<String, ProjectError> {
        let (text, name, access) = (document::read_text(real)?, name.into(), Access::of(real));
        if !is_prose(real) {
            self.seen.insert(real.into());
            let audit = self.read("");
            self.inlined.push(Inlined { name, audit, access });
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let (fence, language) =
                ("`".repeat(longest.max(2) + 1), real.extension().unwrap_or_default().display());
            return Ok(format!("{fence}{language}\n{}\n{fence}", text.trim_end()));
        }
        let marks = ReviewFile::open(self.project)?.marks(real);
        let audit = Audit::unchecked(text, &marks, self.reader);
        let audit = Rebase::between(real, self.source).audit(audit, self.reader);
        let body = Content::new(removal::without_rejected(&audit).into());
        self.inlined.push(Inlined { name, audit, access });
        Ok(self.inlined(real, &with_fence_closed(body.after_front_matter()), hops))
    }
}

fn is_plain_order(unit: &Unit) -> bool {
    unit.is_instruction() && unit.reading.frames.iter().all(|it| !it.describes)
}

/// Whether a line at `offset` stands under a lead-in, or a heading other than the title.
fn is_limited(audit: &Audit, offset: usize) -> bool {
    let (units, title) = (&audit.ledger.units, audit.title());
    let Some(last) = units.partition_point(|it| it.span.end <= offset).checked_sub(1) else {
        return false;
    };
    let mut above = [last].into_iter().chain(audit.ledger.ancestors(last));
    units[last].introduces() || above.any(|it| units[it].heading_level > 0 && Some(it) != title)
}

/// The token's line with its break, if nothing else is on it.
fn own_line(text: &str, lines: &LineIndex, token: &Token) -> Option<Range<usize>> {
    let number = lines.line_at(token.span.start);
    let line = &text[lines.span(number)];
    (line[marker_length(line)..].trim_end() == &text[token.span.clone()])
        .then(|| lines.span_with_break(number))
}

/// Whether an earlier export has put `section` in: all of its sentences, whole and in order.
fn holds(host: &Audit, section: &Audit) -> bool {
    let (all, wanted) = (&host.ledger.units, &section.ledger.units);
    let is_it = |run: &[Unit]| run.iter().map(|it| &it.text).eq(wanted.iter().map(|it| &it.text));
    !wanted.is_empty() && all.windows(wanted.len()).any(is_it)
}

/// A fence ends with its file; left open, it would swallow the rules that follow the import.
fn with_fence_closed(text: &str) -> String {
    let probe = format!("{text}\n\nend");
    let opens_to_end = |(event, span): &(Event, Range<usize>)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && span.end == probe.len()
    };
    match Parser::new(&probe).into_offset_iter().find(opens_to_end) {
        Some((_, span)) => {
            let fence: String =
                probe[span].trim_start().chars().take_while(|c| "`~".contains(*c)).collect();
            format!("{}\n{fence}\n", text.trim_end())
        }
        None => text.into(),
    }
}
