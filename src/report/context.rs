//! What an agent starts with, and the instructions that it starts without.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::renderer::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::counted;
use super::sizes::{self, SectionRow, TOKEN_METHOD};
use crate::arrival::{Budget, Fate, Listing, Load, Loss, Role, Source, grouped, is_prose};
use crate::audit::{Audit, Strictness};
use crate::document::{LineIndex, visible};
use crate::ledger::Reader;
use crate::ledger::tag::without_tags;
use crate::lints::quoted;
use crate::lints::secret::masked;
use crate::project::shown_path;
use crate::rules::agents::{Agent, Evidence, Measure};
use crate::rules::{Gate, Named, Stance};
use crate::store::Marks;

#[derive(Serialize)]
pub(crate) struct ContextReport {
    schema: u32,
    agent: String,
    title: String,
    evidence: Evidence,
    source: String,
    folder: String,
    files: Vec<FileRow>,
    budgets: Vec<BudgetRow>,
    /// `None` if there are no skills or commands, or no limit on them is known.
    listing: Option<ListingRow>,
    bytes: usize,
    estimated_tokens: usize,
    token_method: &'static str,
    sections: Vec<SectionRow>,
    not_arriving: Vec<MissingInstruction>,
    doubts: Vec<String>,
}

#[derive(Serialize)]
struct FileRow {
    path: String,
    role: Role,
    fate: Fate,
    why: String,
    bytes: usize,
    delivered_bytes: usize,
    parts: Vec<LossRow>,
}

/// Lines that fare worse than their file.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(super) struct LossRow {
    line: usize,
    end_line: usize,
    fate: Fate,
    why: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(super) struct BudgetRow {
    measure: Measure,
    used: usize,
    limit: usize,
    files: Vec<String>,
    #[serde(skip)]
    words: String,
}

#[derive(Serialize)]
struct ListingRow {
    #[serde(flatten)]
    budget: BudgetRow,
    /// The names of those that have lost their description, and the end of it.
    lost_descriptions: Vec<String>,
    shortened_descriptions: Vec<String>,
}

impl ListingRow {
    fn new(Listing { budget, lost, shortened, .. }: &Listing) -> Self {
        let [lost_descriptions, shortened_descriptions] = [lost, shortened]
            .map(|all| all.iter().map(|it| masked(&it.name).into_owned()).collect());
        Self { budget: BudgetRow::new(budget), lost_descriptions, shortened_descriptions }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let words = &self.budget.words;
        writeln!(
            out,
            "Besides, the listing of skills and commands, with those built in: {words}."
        )?;
        for (names, what) in [
            (&self.lost_descriptions, "Listed with no description, until they are used"),
            (&self.shortened_descriptions, "Listed with the end of the description cut"),
        ] {
            if !names.is_empty() {
                writeln!(out, "{what}: {}.", visible(&names.join(", ")))?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct MissingInstruction {
    path: String,
    #[serde(flatten)]
    loss: LossRow,
    text: String,
    gate: Gate,
    stance: Stance,
}

fn shown(path: &Path) -> String {
    shown_path(path).to_string_lossy().into_owned()
}

impl LossRow {
    pub fn new(Loss { span, fate, why }: &Loss, text: &str, lines: &LineIndex) -> Self {
        let part = &text[span.clone()];
        let start = span.end - part.trim_start().len();
        let lines = lines.lines_of(&(start..start + part.trim().len()));
        Self { line: lines.start() + 1, end_line: lines.end() + 1, fate: *fate, why: why.clone() }
    }
}

impl BudgetRow {
    pub fn new(budget: &Budget) -> Self {
        let Budget { measure, used, limit, .. } = *budget;
        let files = budget.files.iter().map(|it| shown(it)).collect();
        Self { measure, used, limit, files, words: format!("{budget} ({}%)", budget.percent()) }
    }
}

impl FileRow {
    fn new(source: &Source) -> Self {
        let (text, lines) = (&source.content.text, LineIndex::new(&source.content.text));
        Self {
            path: shown(&source.path),
            role: source.role,
            fate: source.fate,
            why: source.why.clone(),
            bytes: source.content.size,
            delivered_bytes: source.delivered.len(),
            parts: source.losses.iter().map(|loss| LossRow::new(loss, text, &lines)).collect(),
        }
    }
}

impl ContextReport {
    pub fn new(agent: &Agent, load: &Load, reader: &mut Reader) -> Self {
        Self {
            schema: 1,
            agent: agent.name.clone(),
            title: agent.title.clone(),
            evidence: agent.evidence,
            source: agent.source.clone(),
            folder: load.folder.to_string_lossy().into_owned(),
            files: load.sources.iter().map(FileRow::new).collect(),
            budgets: load.budgets.iter().map(BudgetRow::new).collect(),
            listing: load.listing.as_ref().map(ListingRow::new),
            bytes: load.delivered().map(str::len).sum(),
            estimated_tokens: sizes::estimated_tokens(load.delivered()),
            token_method: TOKEN_METHOD,
            sections: sizes::sections(load, reader),
            not_arriving: missing_instructions(load, reader),
            doubts: load.doubts.clone(),
        }
    }

    /// The file and the fate of each instruction that is not known to arrive.
    pub fn missing(&self) -> impl Iterator<Item = (&Path, Fate)> {
        self.not_arriving.iter().map(|it| (it.path.as_ref(), it.loss.fate))
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let bold = Style::new().bold();
        writeln!(
            out,
            "{bold}{}{bold:#}, started in {}\n",
            visible(&self.title),
            visible(&self.folder)
        )?;
        if self.files.is_empty() {
            writeln!(out, "No memory file loads.")?;
        }
        for file in &self.files {
            let (style, size) = (colour(file.fate), grouped(file.bytes));
            let why = if file.why.is_empty() { String::new() } else { format!(": {}", file.why) };
            writeln!(
                out,
                "{style}{:14}{style:#} {size:>9} B  {} ({}){}",
                file.fate.words(),
                visible(&file.path),
                file.role,
                visible(&why)
            )?;
            for LossRow { line, end_line, fate, why } in &file.parts {
                let (style, fate) = (colour(*fate), fate.words());
                let lines = if line == end_line {
                    format!("line {line}")
                } else {
                    format!("lines {line}-{end_line}")
                };
                writeln!(out, "  {style}{fate:12}{style:#} {:13}{lines}: {}", "", visible(why))?;
            }
        }
        writeln!(
            out,
            "\nAt the start: {} bytes, about {} tokens ({TOKEN_METHOD}).",
            grouped(self.bytes),
            grouped(self.estimated_tokens)
        )?;
        for budget in self.budgets.iter().filter(|it| !it.files.is_empty()) {
            writeln!(out, "Budget: {} for {}.", budget.words, visible(&budget.files.join(", ")))?;
        }
        self.listing.iter().try_for_each(|it| it.write(out))?;
        sizes::write_largest(&self.sections, out)?;
        self.write_missing(out)?;
        for doubt in &self.doubts {
            writeln!(out, "Assumed: {}.", visible(doubt))?;
        }
        let known = match self.evidence {
            Evidence::Observed => "Observed in",
            Evidence::Source => "Not observed; read in",
            Evidence::Docs => "Not observed; documented at",
        };
        writeln!(out, "{known} {}.", visible(&self.source))
    }

    fn write_missing(&self, out: &mut impl Write) -> io::Result<()> {
        if self.not_arriving.is_empty() {
            return writeln!(out, "No instruction that applies here is known to be lost.\n");
        }
        writeln!(
            out,
            "\nNot known to arrive, the weightiest first ({}):",
            counted(self.not_arriving.len(), "instruction")
        )?;
        for MissingInstruction { path, loss, text, gate, stance } in &self.not_arriving {
            let (style, gate) = (colour(loss.fate), format!("{}, {stance}", gate.label()));
            writeln!(
                out,
                "{style}{:14}{style:#} {gate:23} {}:{} {}",
                loss.fate.words(),
                visible(path),
                loss.line,
                visible(&quoted(text))
            )?;
        }
        writeln!(out)
    }
}

fn colour(fate: Fate) -> Style {
    match fate {
        Fate::Loaded => AnsiColor::Green,
        Fate::OnDemand => AnsiColor::Cyan,
        Fate::NeedsApproval | Fate::Unknown => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    }
    .on_default()
}

/// The instructions meant for this folder that do not arrive, here or as a copy elsewhere.
fn missing_instructions(load: &Load, reader: &mut Reader) -> Vec<MissingInstruction> {
    let plain = |line: &str| without_tags(line.trim());
    let arriving: FxHashSet<_> = load.delivered().flat_map(str::lines).map(plain).collect();
    let mut found = Vec::new();
    for source in &load.sources {
        let is_for_elsewhere =
            source.base.as_ref().is_some_and(|base| !load.folder.starts_with(base));
        let is_whole =
            matches!(source.fate, Fate::Loaded | Fate::OnDemand) && source.losses.is_empty();
        if is_for_elsewhere || is_whole || source.role == Role::Import && !is_prose(&source.path) {
            continue;
        }
        let audit = Audit::run(
            source.content.text.to_string(),
            &Marks::default(),
            Strictness::Normal,
            reader,
        );
        let (file, lines) = (audit.source_file(), &audit.ledger.lines);
        for index in file.weightiest(|_| true) {
            let unit = &audit.ledger.units[index];
            let (fate, why) = source.fate_of(&unit.span);
            let has_copy = || {
                lines
                    .lines_of(&unit.span)
                    .all(|line| arriving.contains(&plain(&audit.text[lines.span(line)])))
            };
            if fate <= Fate::OnDemand || fate == source.fate && has_copy() {
                continue;
            }
            let loss = LossRow::new(
                &Loss { span: unit.span.clone(), fate, why: why.into() },
                &audit.text,
                lines,
            );
            let gating = &audit.gates[index];
            let missing = MissingInstruction {
                path: shown(&source.path),
                loss,
                text: masked(&unit.text).into_owned(),
                gate: gating.gate,
                stance: gating.stance,
            };
            found.push((file.weight(index), missing));
        }
    }
    found.sort_by_key(|(weight, _)| Reverse(*weight));
    found.into_iter().map(|(_, missing)| missing).collect()
}
