//! `no-governing-rules`: a file with no instruction in force.

use super::{LintContext, Sink};
use crate::language::{Place, Ruling};
use crate::ledger::Disposition;
use crate::rules::Authority;

pub(super) fn check(context: &LintContext, sink: &mut Sink) {
    let (file, ledger) = (context.file, context.file.ledger);
    // With a gap we cannot tell, and an index or an import keeps its instructions elsewhere.
    let may_govern = file.gated_units().any(|(_, unit, gating)| {
        unit.is_instruction() && gating.authority != Authority::SupersededPossible
            || unit.acts.iter().any(|it| it.ruling != Ruling::Shows)
            || unit.unread().is_some()
            || unit.place == Place::LinkEntry
    });
    let imports = ledger.entries.iter().any(|entry| entry.disposition == Disposition::Import)
        || ledger.units.iter().any(|unit| {
            unit.reading.names.iter().any(|&it| file.rules.words.text(it).starts_with('@'))
        });
    if !may_govern && !imports && ledger.units.iter().any(|unit| unit.item.is_some()) {
        sink.report_file("no line is an instruction in force".into());
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::FindingRule::NoGoverningRules;
    use crate::testing::found;

    #[test]
    fn a_description_is_reported_and_an_index_is_not() {
        assert_eq!(found("The parser is small."), [NoGoverningRules]);
        assert_eq!(found("- [Parser](parser.md) - how it works"), []);
        assert_eq!(found("## Rules\n\nPRs target `develop`."), []);
    }
}
