//! `secret`: a credential in the text.

use crate::lints::probe::Truth;
use crate::lints::{LintContext, Sink, secret};

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    // Every byte is searched, even of text that could not be read.
    (0..context.file.ledger.units.len()).for_each(|unit| sink.examined(unit));
    let mut found = context.project.secrets().to_vec();
    // The lines of one private key are one finding.
    found.dedup_by(|next, kept| {
        let goes_on = [next.kind, kept.kind] == [secret::PRIVATE_KEY; 2]
            && next.span.start - kept.span.end < secret::LINE_GAP;
        kept.span.end = if goes_on { next.span.end } else { kept.span.end };
        goes_on
    });
    for secret in found {
        sink.probe(
            secret.span,
            Truth::Contradicted,
            format!("this looks like {}", secret.kind),
            None,
            None,
        );
    }
}
