//! Starts a card, and its `[[sync]]`, from the agent files that a project has.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::merge::merged;
use super::{SyncError, edits};
use crate::arrival::{AgentFile, Counterparts, Scope, imports, rule_file_reader};
use crate::audit::Audit;
use crate::document::{Access, Document};
use crate::export::{Agent, FrontMatter, Rebase, exposure};
use crate::ledger::Reader;
use crate::plan::Plan;
use crate::project::{CARD_ENDING, CONFIG_FILE, Project, UserFolders, shown_path};
use crate::repair::appended;
use crate::rules::{Config, FindingRule};
use crate::store::{MarkKey, Marks, ReviewFile, SyncRecord};
use crate::workspace::{AuditOptions, Workspace};

/// It writes no target, so that a person can read the card first.
pub(crate) fn start(project: &Project, user: &UserFolders) -> Result<Plan, SyncError> {
    let refused = |why: String| Err(SyncError::CannotStart(why));
    let workspace = Workspace::open(project, user, AuditOptions::default())?;
    let name = format!("team{CARD_ENDING}");
    let card = Document::open_or_unsaved(&shown_path(&project.own_file(&name)?))?;
    if !workspace.tables.cards.is_empty() {
        return refused(format!("{CONFIG_FILE} has a [[sync]] already"));
    } else if card.bytes().is_some() {
        return refused(format!(
            "{name} exists; name it as the source of a [[sync]] in {CONFIG_FILE}"
        ));
    }
    let mut plan = Plan::default();
    let files = chosen(&workspace, &card.path, user, &mut plan.steps)?;
    if files.is_empty() {
        return refused(
            "no agent file at the top of the project always applies; `memcard new` writes a card"
                .into(),
        );
    }

    let ((mut record, record_file), mut review) =
        (SyncRecord::open(project)?, ReviewFile::open(project)?);
    let (mut text, mut access, mut to) = (String::new(), Access::EVERYONE, Vec::new());
    let (mut reader, mut marks) = (Reader::new(workspace.tables.clone()), Vec::new());
    for file in &files {
        let own_name = project.name_of(&file.path);
        let audit =
            workspace.audit_text(file.text.clone(), Some(&file.path), &review.marks(&file.path));
        // Other findings are for the person who reads the card, but a secret must not spread.
        if let Some(secret) = audit.findings.iter().find(|it| it.rule == FindingRule::Secret) {
            let line = audit.ledger.lines.line_at(secret.span.start) + 1;
            return refused(format!(
                "{own_name}:{line}: {}: {}; remove it first",
                secret.rule, secret.message
            ));
        }
        let audit = Rebase::between(&file.path, &card.path).audit(audit, &mut reader);
        marks.push(Marks::of_units(&audit.ledger, &audit.marks));
        text = merged(&text, body(&audit.text), &own_name, &mut reader, &mut plan.steps);
        access = access.and(Access::of(&file.path));
        // All of it is in the card now, but for the front matter that is its own.
        let mut front = FrontMatter::of(&file.text);
        front.entries.retain(|it| FrontMatter::is_scope(it));
        record.targets.insert(own_name.clone(), edits::fingerprints(&front.text()));
        let is_it = |agent: &Agent| {
            agent.path(&project.root, &card.path, &Scope::Always) == Path::new(&own_name)
        };
        to.push(Agent::all().find(is_it).map_or(own_name, Agent::name));
    }
    let keys =
        MarkKey::of_units(&Audit::unchecked(text.clone(), &Marks::default(), &mut reader).ledger);
    for marks in marks.iter().rev() {
        review.change(&card.path, marks.as_changes().filter(|it| keys.contains(&it.0)));
    }

    let config = Document::open_or_unsaved(&shown_path(&project.own_file(CONFIG_FILE)?))?;
    let version = if config.bytes().is_none() { "version = 1\n\n" } else { "" };
    let entry = format!("{version}[[sync]]\nsource = \"{name}\"\nto = {}", toml::Value::from(to));
    let settings = appended(&config.text, &entry, "\n");
    Config::parse(CONFIG_FILE, &settings)?;
    let names: Vec<_> = files.iter().map(|it| it.path.to_string_lossy()).collect();
    plan.steps
        .push(format!("makes {name} from {}, and names it in {CONFIG_FILE}", names.join(", ")));
    plan.write(&card, &text, access)?;
    plan.write(&config, &settings, Access::EVERYONE)?;
    plan.keep_marks(&review)?;
    plan.write_record(&record_file, &record.text(&record_file)?)?;
    Ok(plan)
}

/// Each agent's main file and the rule files that are copies of one, the longest first.
fn chosen(
    workspace: &Workspace,
    card: &Path,
    user: &UserFolders,
    steps: &mut Vec<String>,
) -> Result<Vec<Document>, SyncError> {
    let (around, counterparts) = (workspace.surroundings(), Counterparts::default());
    let mut all = around.files_in(around.root);
    all.retain(|it| it.agent.is_some() && it.scope == Scope::Always);
    all.sort_by_key(|it| std::cmp::Reverse(around.disk.read(&it.real).size));
    let is_main = |file: &AgentFile| rule_file_reader(&file.real, around.agents).is_none();
    let is_wanted = |file: &&AgentFile| {
        is_main(file)
            || !all.iter().any(is_main)
            || counterparts.of(file, around).iter().any(|it| it.is_alike)
    };
    let (mut files, mut served) = (Vec::new(), FxHashSet::default());
    for file in all.iter().filter(is_wanted) {
        let document = Document::open(&shown_path(&file.real))?;
        let has_imports =
            imports::reachable(&file.real, &document.text, None).iter().any(|it| it.is_file());
        let led_to = workspace.files_beside(file);
        let why = if all
            .iter()
            .any(|it| it.agent != file.agent && led_to.contains(&it.real) && is_main(it))
        {
            Some("it leads its agent to another agent's file".into())
        } else if around.agent_file(&file.real).is_none() {
            Some("it is reached through a link".into())
        } else if has_imports && file.real.parent() != Some(around.root) {
            Some("its imports are from another folder".into())
        } else {
            exposure(&document.path, card, around.agents, user)
        };
        match why {
            Some(why) => steps.push(format!("leaves {} as it is: {why}", document.path.display())),
            // A second target would give its agent the whole card twice.
            None => files.extend(served.insert(&file.agent).then_some(document)),
        }
    }
    Ok(files)
}

/// Without its front matter, or a title that is only the name of the file.
fn body(text: &str) -> &str {
    let body = FrontMatter::of(text).body.trim_start_matches(['\r', '\n']);
    let (first, rest) = body.split_once(['\r', '\n']).unwrap_or((body, ""));
    let is_name = first
        .strip_prefix("# ")
        .is_some_and(|it| it.trim().ends_with(".md") && !it.trim().contains(' '));
    if is_name { rest.trim_start_matches(['\r', '\n']) } else { body }
}
