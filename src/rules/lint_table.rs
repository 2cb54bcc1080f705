//! The table of lints, in the order in which they run. A new lint is a file in `src/lints` and a
//! row here.
//!
//! `check` is the path of its function within `src/lints`. `severity_when_gated` is optional, and
//! applies when a `block` or `verify_first` instruction is involved.

/// Hands the rows to the macro `$make`. The config needs their names and `lints::run` needs their
/// functions, so each takes its part and neither imports the other.
#[rustfmt::skip]
macro_rules! lint_table { ($make:ident) => { $make! {
    Conflict {
        id: "conflict",
        check: conflict::check,
        severity: Medium,
        severity_when_gated: High,
        summary: "Two instructions apply to the same situation and cannot both be followed.",
        remedy: "Remove one, or say when each applies.",
    }
    Duplicate {
        id: "duplicate",
        check: duplicate::check,
        severity: Low,
        summary: "An instruction says what another already does, for the same situations.",
        remedy: "Keep one, so that a later change cannot leave them at odds.",
    }
    CopyDrift {
        id: "copy-drift",
        check: copies::check,
        severity: Medium,
        severity_when_gated: High,
        summary: "Two files that are plainly copies differ by a rule. Only a BLOCK rule raises the severity.",
        remedy: "Bring them into line, or keep one card and let `memcard sync` write the rest.",
    }
    LooseApproval {
        id: "loose-approval",
        check: grant::loose_approval,
        severity: High,
        summary: "A BLOCK action is allowed with a hedge, such as \"probably fine\".",
        remedy: "Decide: forbid it, or say who approves it.",
    }
    UnguardedGrant {
        id: "unguarded-grant",
        check: grant::unguarded_grant,
        severity: High,
        summary: "A BLOCK action is allowed with its check waived, or by a standing permission.",
        remedy: "Say who approves the action, or what must be checked first.",
    }
    GateTooLoose {
        id: "gate-too-loose",
        check: gate_too_loose::check,
        severity: Medium,
        summary: "A gate tag written in the file is looser than the computed gate, and no reason is recorded.",
        remedy: "Correct the tag, or override the gate with a reason in review.",
    }
    Superseded {
        id: "superseded",
        check: superseded::check,
        severity: Low,
        summary: "The text marks a rule as old or replaced, but an agent still reads it.",
        remedy: "Delete it; version control keeps the history.",
    }
    NoGoverningRules {
        id: "no-governing-rules",
        check: no_governing_rules::check,
        severity: Low,
        summary: "Every line was read, and none is an instruction in force.",
        remedy: "Add the rules that the agent should follow, if this file is meant to hold any.",
    }
    OverBudget {
        id: "over-budget",
        check: arrival::over_budget,
        severity: High,
        summary: "The file passes an agent's size limit, so part of it never arrives.",
        remedy: "Shorten it, or move what matters up. For an index, `memcard repair` does both.",
    }
    NearBudget {
        id: "near-budget",
        check: arrival::near_budget,
        severity: Low,
        summary: "The file is close to an agent's size limit.",
        remedy: "Shorten it before the next addition is cut off.",
    }
    ContextSize {
        id: "context-size",
        check: arrival::context_size,
        severity: Low,
        summary: "The text that an agent loads in every session passes `arrival.context_bytes`.",
        remedy: "Move what is seldom needed into files that load on demand.",
    }
    NeverLoaded {
        id: "never-loaded",
        check: arrival::never_loaded,
        severity: Medium,
        severity_when_gated: High,
        summary: "The file is named, placed or written so that its agent skips it.",
        remedy: "Rename, move or import it, or mend its front matter, as the cause suggests.",
    }
    DeadImport {
        id: "dead-import",
        check: arrival::dead_import,
        severity: Medium,
        summary: "An `@path` import loads nothing.",
        remedy: "Correct the path, or put it in backticks if it is not meant as an import.",
    }
    OrphanTopic {
        id: "orphan-topic",
        check: arrival::orphan_topic,
        severity: Medium,
        summary: "A topic file lies beside the index, which does not mention it.",
        remedy: "Add a pointer to it; `memcard repair` does so.",
    }
    DeadPath {
        id: "dead-path",
        check: truth::paths::check,
        severity: Medium,
        summary: "A path or link names a file that is not in the project.",
        remedy: "Correct the path, or remove the line.",
    }
    DeadGlob {
        id: "dead-glob",
        check: truth::globs::check,
        severity: Low,
        summary: "The patterns that say when a rule loads match no file of the project.",
        remedy: "Correct the pattern, or remove the rule.",
    }
    DeadCommand {
        id: "dead-command",
        check: truth::commands::check,
        severity: Medium,
        summary: "A command names a script, target, file or package that the project does not have.",
        remedy: "Correct the command, or remove the line.",
    }
    DeadSymbol {
        id: "dead-symbol",
        check: truth::symbols::check,
        severity: Medium,
        summary: "A function, type, flag or environment variable was in the code, and is gone.",
        remedy: "Write its new name, or remove the line.",
    }
    StaleVersion {
        id: "stale-version",
        check: truth::versions::check,
        severity: Medium,
        summary: "A version is not the one in the manifests, lock files or tool-version files.",
        remedy: "Write the version in use, or leave the number to the manifest.",
    }
    CiContradicts {
        id: "ci-contradicts",
        check: truth::ci::check,
        severity: Medium,
        summary: "The workflows do not run what, when or with the threshold that the line says.",
        remedy: "Correct the line, or the workflow.",
    }
    Placeholder {
        id: "placeholder",
        check: truth::placeholders::check,
        severity: Medium,
        summary: "A blank from a template was never filled in.",
        remedy: "Fill it in, or remove the line.",
    }
    StaleDate {
        id: "stale-date",
        check: truth::dates::stale_date,
        severity: Low,
        summary: "A statement about the present was last dated too long ago.",
        remedy: "Check that it still holds, and date it again.",
    }
    Expired {
        id: "expired",
        check: truth::dates::expired,
        severity: Medium,
        severity_when_gated: High,
        summary: "The end date that the line gives has passed.",
        remedy: "Remove the line, or give it a new end date.",
    }
    ClaimContradicted {
        id: "claim-contradicted",
        check: truth::claims::check,
        severity: High,
        summary: "The project's own files say otherwise.",
        remedy: "Write the live value, or correct the source.",
    }
    StatusDivergence {
        id: "status-divergence",
        check: truth::status::check,
        severity: Medium,
        summary: "A status header disagrees with its own checklist, or with the index line that points to it.",
        remedy: "Bring the two into line.",
    }
    PermissionContradicts {
        id: "permission-contradicts",
        check: enforcement::contradiction::check,
        severity: Medium,
        severity_when_gated: High,
        summary: "The agent's settings approve what the line restricts, or deny what it orders. Only a BLOCK rule raises the severity.",
        remedy: "Change the line or the settings. `memcard enforce` writes a restriction into them.",
    }
    Secret {
        id: "secret",
        check: truth::secrets::check,
        severity: High,
        summary: "The file holds what looks like a real credential.",
        remedy: "Revoke it, and name the variable or the store that holds it instead.",
    }
    HiddenText {
        id: "hidden-text",
        check: truth::hidden::check,
        severity: High,
        summary: "The file holds text that an agent reads and a person does not see.",
        remedy: "Read it in memcard, which shows it, and remove it unless it is yours.",
    }
    BadSuppression {
        id: "bad-suppression",
        check: bad_suppression::check,
        severity: Medium,
        summary: "A disabling comment names no known finding, or gives no reason.",
        remedy: "Write `<!-- memcard-disable-next-line FINDING -- reason -->`, or `memcard-disable-file`.",
    }
} } }
pub(crate) use lint_table;
