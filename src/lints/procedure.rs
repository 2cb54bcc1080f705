//! What a finding is worth in a skill, a subagent or a command.
//!
//! Such a file is a procedure with cases, samples and checklists, and is often installed from
//! elsewhere. The lints that go by wording expect standing rules, and misread it more often.

use super::{Finding, SourceFile};
use crate::language::Place;
use crate::rules::{FindingRule, Severity};

/// With more instructions than this, a procedure has branches that oppose by design.
const SHORT: usize = 12;

/// Lowers the finding if it proves less here, and says whether it stands at all.
pub(super) fn weigh(finding: &mut Finding, file: &SourceFile) -> bool {
    let units = &file.ledger.units;
    let is_long = || units.iter().filter(|it| it.is_instruction()).count() > SHORT;
    match finding.rule {
        _ if finding.judged.is_some() => {}
        FindingRule::Duplicate | FindingRule::Superseded | FindingRule::Placeholder => {
            return false;
        }
        FindingRule::Conflict if finding.elsewhere.is_none() && is_long() => return false,
        // A skill that the model can pick is not low against a standing rule.
        FindingRule::Conflict if finding.severity == Severity::Low && is_long() => {
            return finding.units().any(|it| file.gates[it].is_gated());
        }
        FindingRule::UnguardedGrant | FindingRule::LooseApproval => {
            let is_sample = finding.unit.map(|it| &units[it]).is_some_and(|unit| {
                matches!(unit.place, Place::Margin | Place::Code)
                    || unit.reading.frames.iter().all(|it| it.describes)
            });
            if is_sample {
                finding.severity = Severity::Low;
            }
        }
        _ => {}
    }
    true
}

/// Whether a standing `rule` comes after a lead-in such as "If the project is new:", and the `step`
/// of a procedure is for no such case.
pub(super) fn is_for_another_case(rule: (SourceFile, usize), step: (SourceFile, usize)) -> bool {
    let (file, index) = step;
    let around = || file.ledger.near_ancestors(index).chain([index]);
    let is_met = |term| around().any(|it| file.ledger.units[it].reading.topic.contains(term));
    let above = rule.0.ledger.near_ancestors(rule.1);
    above.map(|it| &rule.0.ledger.units[it]).any(|lead| {
        let mut words = lead.text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        words.next().is_some_and(|it| it.eq_ignore_ascii_case("if"))
            && !lead.reading.topic.iter().all(is_met)
    })
}
