//! An export, not yet written anywhere.

use std::path::Path;

use super::pairing::{Pair, Part};
use super::placement::{Adapted, Placement};
use super::tagging::{self, TagStyle, unreviewed_grants};
use super::warnings::Warnings;
use super::{FrontMatter, Rebase, pairing, removal};
use crate::audit::{Audit, FileContext, Strictness};
use crate::document::Access;
use crate::ledger::{Ledger, Reader};
use crate::lints::truth::{Truth, outgoing};
use crate::lints::{Finding, quoted};
use crate::report::counted;
use crate::rules::Severity;
use crate::store::Marks;

#[derive(Debug)]
pub(crate) struct Rendered {
    /// The exported text, read and gated.
    pub audit: Audit,
    /// The source's marks, as they apply to the exported text.
    pub marks: Marks,
    /// What was left out, and anything else the author should know, a line each.
    pub notes: Vec<String>,
    /// Sentences that say something else in the export, as when the line above them is gone.
    pub changed_meanings: Vec<String>,
    /// What the target's agent would cut off. It is among the notes too.
    pub cuts: Vec<String>,
    /// The grants that nobody has reviewed, which go out with no tag.
    pub grants: Vec<String>,
    /// Why the source is not for sharing, if the target is shared.
    pub exposure: Option<String>,
    /// That of the files whose text it holds.
    pub access: Access,
    /// The files that Claude Code loads now, and would not once this is written.
    pub hides: Vec<std::path::PathBuf>,
    /// Those of the exported text, each with the line of the source, from 1, that it came from.
    pub high_findings: Vec<(Option<usize>, Finding)>,
    /// What was done to the source's links.
    pub rebase: Rebase,
}

impl Rendered {
    /// For no target in particular.
    pub fn new(source: &Audit, style: TagStyle) -> Self {
        Self::placed(source, style, None)
    }

    /// The live checks run again here, so that no earlier verdict is taken for the present one.
    pub fn placed(source: &Audit, style: TagStyle, placement: Option<Placement>) -> Self {
        let (facts, judged) = (source.facts.afresh(), source.judged.anywhere());
        let around = FileContext { facts, judged, ..FileContext::default() };
        let mut reader = Reader::new(source.rules.clone());
        let kept = removal::without_rejected(source);
        let Adapted { text: kept, mut notes, inlined, is_only_imports, lost_scope } =
            match placement {
                Some(placement) => placement.adapted(kept, &mut reader),
                None => Adapted::unchanged(kept),
            };
        let imports = inlined.iter().map(|it| Part { name: Some(&it.name), audit: &it.audit });
        let parts: Vec<_> =
            [Part { name: None, audit: source }].into_iter().chain(imports).collect();
        let with_dismissals = |mut marks: Marks| {
            source.dismissals().for_each(|(key, mark)| marks.set(key, mark));
            marks
        };
        let marks_for = |text: &str, reader: &mut Reader| {
            with_dismissals(pairing::carried_marks(&parts, &Ledger::read(text, reader)))
        };
        // Tags go on the text as it stands after the removals, so that a second export agrees.
        let marks = marks_for(&kept, &mut reader);
        let kept = Audit::unchecked(kept, &marks, &mut reader).with_judgements(&around.judged);
        let text = tagging::tagged(&kept, style, &mut reader);
        let marks = marks_for(&text, &mut reader);
        let audit = Audit::run_among(text, &marks, Strictness::Normal, &mut reader, &around);

        let rejected = parts.iter().flat_map(|&part| {
            let units = (0..part.audit.marks.len()).filter(move |&it| part.audit.is_rejected(it));
            units.map(move |unit| format!("left out as rejected: {}", describe(part, unit)))
        });
        notes.splice(0..0, rejected);
        notes.extend(caveats(&audit, &kept, style));
        let pairs =
            if is_only_imports { Vec::new() } else { pairing::pairs(&parts, &audit.ledger) };
        let changed_meanings = pairing::changed(&pairs, &audit)
            .iter()
            .map(|it| format!("{} reads differently in the export", describe(it.part, it.old)))
            .chain(lost_scope)
            .collect();
        let is_listed = |pair: &&Pair| {
            style == TagStyle::Tags
                && pair.new.is_some_and(|it| tagging::is_unreviewed_grant(&audit, it))
        };
        let grants = pairs.iter().filter(is_listed).map(|it| describe(it.part, it.old)).collect();
        let source_line = |finding: &Finding| {
            let mut own = pairs.iter().filter(|it| it.part.name.is_none() && it.new.is_some());
            own.find(|it| it.new == finding.unit).map(|it| source.ledger.first_line(it.old) + 1)
        };
        let high = audit.findings.iter().filter(|it| it.severity == Severity::High);
        let high_findings = high.map(|it| (source_line(it), it.clone())).collect();

        // Last, since judgements and dismissals go by the words that the source has.
        let rebase = placement.map(|it| it.rebase(&audit.rules.agents)).unwrap_or_default();
        let audit = rebase.audit(audit, &mut reader);
        let marks = with_dismissals(Marks::of_units(&audit.ledger, &audit.marks));
        let own_access = placement.map_or(Access::EVERYONE, |it| Access::of(it.source));
        let access = inlined.iter().fold(own_access, |all, it| all.and(it.access));
        let Warnings { notes: warnings, cuts } =
            placement.map(|it| it.warnings(&audit)).unwrap_or_default();
        notes.extend(warnings);
        let hides = placement.map(|it| it.hidden_files(&audit)).unwrap_or_default();
        let exposure = placement.and_then(|it| it.exposure(&audit.rules.agents));
        Self {
            audit,
            marks,
            notes,
            changed_meanings,
            cuts,
            grants,
            exposure,
            access,
            hides,
            high_findings,
            rebase,
        }
    }

    pub fn text(&self) -> &str {
        &self.audit.text
    }

    /// What lies behind the [`Self::objection`], a line each.
    pub fn grounds(&self, source: &Path) -> Vec<String> {
        let source = source.display();
        let findings = self.high_findings.iter().map(|(line, finding)| {
            let line = line.map(|it| format!(":{it}")).unwrap_or_default();
            format!("{source}{line}: {}: {}", finding.rule, finding.message)
        });
        findings.chain(self.changed_meanings.iter().map(|it| format!("{source}: {it}"))).collect()
    }

    pub fn hiding(&self) -> Option<String> {
        let names: Vec<_> = self.hides.iter().map(|it| it.to_string_lossy()).collect();
        (!names.is_empty())
            .then(|| format!("this file will hide {} from Claude Code", names.join(" and ")))
    }

    /// Why a person must confirm the export, if they must.
    pub fn objection(&self) -> Option<String> {
        let (high, changed) = (self.high_findings.len(), self.changed_meanings.len());
        let objections = [
            FrontMatter::of(self.text())
                .body
                .trim()
                .is_empty()
                .then(|| "no text at all".to_owned()),
            (high > 0).then(|| counted(high, "unresolved high finding")),
            (changed > 0).then(|| counted(changed, "line") + " whose meaning the export changes"),
        ];
        objections.into_iter().flatten().reduce(|one, other| format!("{one} and {other}"))
    }
}

fn describe(Part { name, audit }: Part, unit: usize) -> String {
    let (line, words) = (audit.ledger.first_line(unit) + 1, audit.quoted(unit));
    match name {
        Some(name) => format!("line {line} of {name}, {words}"),
        None => format!("line {line}, {words}"),
    }
}

/// What `audit`, of an export, could not examine, tag or confirm. `untagged` is it before tagging.
fn caveats(audit: &Audit, untagged: &Audit, style: TagStyle) -> Vec<String> {
    let if_tagging = |count| if style == TagStyle::Plain { 0 } else { count };
    let counts = [
        (audit.open_gaps().count(), "gap", "exported unexamined and untagged"),
        (if_tagging(tagging::untaggable(audit)), "gated line", "in code or comments left untagged"),
        (
            if_tagging(tagging::passed_over(audit)),
            "gated line",
            "left untagged, as a tag there would be hidden or misread",
        ),
        (
            if style == TagStyle::Full { unreviewed_grants(untagged).len() } else { 0 },
            "unreviewed grant",
            "tagged by the full style, which tells the agent to ask first",
        ),
    ];
    let mut notes: Vec<_> = counts
        .into_iter()
        .filter(|&(count, ..)| count > 0)
        .map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)))
        .collect();
    let unfinished = audit.unfinished.iter();
    notes.extend(
        unfinished.map(|it| format!("the {} check did not finish: {}", it.check, it.cause)),
    );
    notes.extend(audit.probes.iter().filter_map(|probe| {
        let truth = outgoing::bearing(probe).filter(|&it| it != Truth::Confirmed)?;
        let subject = &audit.masked_text()[probe.span.clone()];
        Some(match probe.evidence.contains(subject) {
            true => format!("{truth}: {}", probe.evidence),
            false => format!("{truth}: {} ({})", probe.evidence, quoted(subject)),
        })
    }));
    notes
}
