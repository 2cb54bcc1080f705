//! Turns the acts of a rule into restrictions, none of them wider than the rule.

use super::audience::{Audience, Reach};
use super::narrowing::{
    Grant, allowed_paths, forbids_an_omission, is_a_default, is_narrowed_by_context, is_partial,
};
use super::objects;
use super::paths::{glob_of, is_kept, operand_of};
use super::programs::{self, Programs};
use super::rows::patterns;
use crate::language::{Act, Force, Ruling};
use crate::ledger::Unit;
use crate::lints::SourceFile;
use crate::lints::secret::masked;
use crate::permission::{Call, Limit, Restriction, Tool};
use crate::project::Tree;
use crate::rules::Takes;
use crate::rules::enforce::EnforceRow;
use crate::shell::{Pattern, wildcard_matches};

pub(super) const NO_COMMAND: &str = "it names no command or file that a permission could match";
/// In a longer sentence, a word that names an action is too often used in passing.
const MAX_SURE_WORDS: usize = 25;
const FOR_SOME_TASKS: &str = "its file is loaded only for some tasks";
const CONDITIONAL: &str = "no permission can express its condition or exception";

#[derive(Debug, Clone)]
pub(crate) struct Ban {
    pub restriction: Restriction,
    /// The bans of one thing that the rule names have the same number.
    pub(super) group: usize,
    /// The project is likely to use its program. The others are left to the hook.
    pub is_likely: bool,
    /// It asks about more than the rule is about.
    pub is_wider: bool,
    /// The ways of breaking the rule that no pattern can match.
    pub(super) misses: Option<String>,
    /// Further commands that it matches.
    spellings: Vec<String>,
}

impl Ban {
    /// Whether `call` surely breaks the rule. Past its plain form, a wider ban may meet the rule's exception.
    pub fn is_broken_by(&self, call: &Call) -> bool {
        match self.is_wider {
            true => self.restriction.plainest_example().as_ref() == Some(call),
            false => self.restriction.covers(call),
        }
    }

    /// Calls that do what it bans, the plainest first.
    pub fn examples(&self) -> Vec<Call> {
        let mut calls = self.restriction.examples();
        let more = self.spellings.iter().map(|it| Call { tool: Tool::Run, text: it.clone() });
        let more: Vec<_> =
            more.filter(|it| !calls.contains(it) && self.restriction.covers(it)).collect();
        calls.splice(calls.len().min(1)..calls.len().min(1), more);
        calls
    }
}

/// One restricting rule, with what bears on it.
pub(super) struct Rule<'a> {
    pub file: &'a SourceFile<'a>,
    pub unit: usize,
    pub audience: &'a Audience<'a>,
    pub tree: &'a Tree,
    pub grants: &'a [Grant],
}

/// One thing that a rule names.
#[derive(Clone, Copy)]
struct Target<'a> {
    act: &'a Act,
    value: Option<&'a str>,
    /// The command that it gives in backticks.
    code: Option<&'a str>,
    is_narrowed: bool,
}

impl Rule<'_> {
    fn unit(&self) -> &Unit {
        &self.file.ledger.units[self.unit]
    }

    /// Fails with the reason why the rule stays advice.
    pub fn bans(&self) -> Result<Vec<Ban>, &'static str> {
        let acts = self.unit().acts.iter().filter(|it| it.ruling.restricts());
        let by_context = is_narrowed_by_context(self.file, self.unit);
        let is_long = self.unit().text.split(' ').count() > MAX_SURE_WORDS;
        // "Use pnpm, not npm" leaves no choice. "Prefer" and "avoid" do.
        let mut stated = self.unit().reading.frames.iter().filter(|it| !it.implied);
        let is_firm = stated.all(|it| matches!(it.force, Force::Must | Force::MustNot));
        let targets = acts.flat_map(|act| {
            let is_narrowed = by_context
                || act.is_conditional()
                || act.has_exception
                || forbids_an_omission(self.unit(), act)
                || is_partial(self.unit(), act)
                || act.ruling == Ruling::Discourages && !is_firm
                || act.lines.is_empty() && act.values.is_empty() && is_long;
            let is_for_branch = self.file.rules.actions[act.action].takes == Takes::Branch;
            let is_narrowed = is_narrowed
                || is_for_branch
                    && act.values.is_empty()
                    && objects::is_for_an_unnamed_branch(self.file, self.unit, act);
            let whole = Target { act, value: None, code: None, is_narrowed };
            match (&act.lines[..], &act.values[..]) {
                ([], []) => vec![whole],
                (lines @ [_, ..], values) if values.is_empty() || !is_for_branch => {
                    lines.iter().map(|it| Target { code: Some(it), ..whole }).collect()
                }
                (_, values) => {
                    values.iter().map(|it| Target { value: Some(it), ..whole }).collect()
                }
            }
        });
        let (mut bans, mut reason) = (Vec::<Ban>::new(), NO_COMMAND);
        for (group, target) in targets.enumerate() {
            match self.bans_of(&target) {
                Ok(found) => bans.extend(found.into_iter().map(|it| Ban { group, ..it })),
                Err(why) if reason == NO_COMMAND => reason = why,
                Err(_) => {}
            }
        }
        let mut seen = Vec::new();
        bans.retain(|Ban { restriction, .. }| {
            let is_new = !seen.contains(restriction);
            seen.push(restriction.clone());
            is_new && masked(&restriction.pattern) == restriction.pattern
        });
        if bans.is_empty() { Err(reason) } else { Ok(bans) }
    }

    fn bans_of(
        &self,
        target @ Target { act, value, .. }: &Target,
    ) -> Result<Vec<Ban>, &'static str> {
        let (action, rules) = (&self.file.rules.actions[act.action], &self.file.rules.enforce);
        let general = rules.row(&action.id, None);
        if act.ruling == Ruling::NeedsApproval && is_a_default(self.unit()) {
            return Err("it states a preference, and no ban");
        } else if act.ruling == Ruling::NeedsCheck {
            return Err("no permission can tell whether its check was made");
        } else if act.ruling == Ruling::Discourages
            && (target.code.is_some() || action.takes == Takes::Path)
        {
            return Err("it states a preference, and no ban");
        }
        if let Some(tool) = general.and_then(|it| it.tool).filter(|&it| it != Tool::Run) {
            return self.of_path(target, tool);
        }
        let means_row = |code: &str| general.is_some_and(|it| it.names.iter().any(|it| it == code));
        if let Some(code) = target.code.filter(|it| !means_row(it)) {
            return self.of_command(target, code, general.is_some_and(|it| it.rare));
        }
        if general.is_some_and(|it| it.transitive)
            && value.is_none()
            && objects::may_lie_elsewhere(self.file, self.unit, act)
        {
            return Err("it may be about some files or things, and not about the command");
        }
        if general.is_some_and(|it| it.countable)
            && objects::is_one_instance(self.file, self.unit, act)
        {
            return Err("it may be about one occasion, and not about all");
        } else if action.takes == Takes::Path {
            return self.of_operand(target, rules.row(&action.id, *value).ok_or(NO_COMMAND)?);
        }
        let is_plain = |it: &&str| {
            it.chars().all(|c| c.is_alphanumeric() || "-_./*".contains(c)) && !it.ends_with('/')
        };
        match value.filter(is_plain).and_then(|it| rules.row(&action.id, Some(it))) {
            Some(row) => self.of_row(target, row),
            None => {
                let is_narrowed = target.is_narrowed || value.is_some();
                self.of_row(&Target { is_narrowed, ..*target }, general.ok_or(NO_COMMAND)?)
            }
        }
    }

    /// Those of the files that `target` names.
    fn globs(&self, target: &Target) -> Result<Vec<String>, &'static str> {
        let (name, text) = (target.value.ok_or(NO_COMMAND)?, &self.unit().text);
        let is_plural =
            |(_, after): (_, &str)| after.trim_start_matches(['`', '*', ' ']).starts_with("files");
        let names = match name.starts_with('.')
            && !name.contains(['/', '*'])
            && text.split_once(name).is_some_and(is_plural)
        {
            true => self.file.rules.enforce.family(name),
            false => vec![name.into()],
        };
        let globs = names.iter().map(|it| glob_of(it, &self.audience.folder, self.tree));
        globs.collect::<Option<_>>().ok_or(NO_COMMAND)
    }

    /// For an action that a command does to the files that it is given.
    fn of_operand(&self, target: &Target, row: &EnforceRow) -> Result<Vec<Ban>, &'static str> {
        if !self.unit().is_instruction() {
            return Err("it states a fact, and no ban");
        }
        let operands: Vec<_> = self.globs(target)?.iter().map(|it| operand_of(it)).collect();
        // The `.env.example` of "never commit `.env*`" is meant to be committed.
        let is_private = |it: &String| self.file.rules.enforce.is_in_a_family(it);
        if operands.iter().any(|it| !is_private(it) && is_kept(it, self.tree)) {
            return Err("the project keeps such a file, so it cannot mean them all");
        }
        let value = operands.join("|");
        self.of_row(&Target { value: Some(&value), ..*target }, row)
    }

    fn of_path(&self, target: &Target, tool: Tool) -> Result<Vec<Ban>, &'static str> {
        let globs = self.globs(target)?;
        let is_banned = |path: &String| {
            let path = path.trim_start_matches("./");
            globs
                .iter()
                .any(|glob| operand_of(glob).split('|').any(|it| wildcard_matches(it, path)))
        };
        let is_excepted = allowed_paths(self.file, target.act.action).any(is_banned);
        match self.audience.reach {
            Reach::SomeTasks => Err(FOR_SOME_TASKS),
            _ if target.is_narrowed || is_excepted => Err(CONDITIONAL),
            _ => Ok(globs.into_iter().map(|it| ban(limit_of(target.act), tool, it)).collect()),
        }
    }

    fn of_command(
        &self,
        target: &Target,
        code: &str,
        is_rare: bool,
    ) -> Result<Vec<Ban>, &'static str> {
        let mut pattern =
            Pattern::of_example(code).ok_or("no pattern can express its command exactly")?;
        // "Never run `pytest`" leaves `uv run pytest`, and so does a rule beside such a command.
        let mut direct = pattern.clone();
        direct.is_direct = true;
        let is_through_runner = |it: &Grant| pattern.is_in(&it.line) && !direct.is_in(&it.line);
        if pattern.word_count() == 1
            || self.unit().text.contains("directly")
            || self.grants.iter().any(is_through_runner)
        {
            pattern = direct;
        }
        // A longer command that the file shows is what the rule wants in place of the bare one.
        let is_longer = |it: &Grant| it.line != code && pattern.is_in(&it.line);
        let is_rare = is_rare || self.file.rules.enforce.is_remote(pattern.program());
        // "`npm install <package>`" is not the bare command, which its pattern would take in.
        let needs_operand = code.ends_with('>') && !code.contains(" -");
        let is_narrowed =
            target.is_narrowed || needs_operand || !is_rare && self.grants.iter().any(is_longer);
        self.limited(&Target { is_narrowed, ..*target }, &pattern, is_rare).map(|it| vec![it])
    }

    fn of_row(&self, target: &Target, row: &EnforceRow) -> Result<Vec<Ban>, &'static str> {
        let (actions, action) = (&self.file.rules.actions, target.act.action);
        // "Never force-push. Use `--force-with-lease`." excepts one kind of the action.
        let is_excepted = |pattern: &Pattern| {
            let kinds = self
                .grants
                .iter()
                .filter(|it| it.action != action && actions.covers(action, it.action));
            row.commands.len() > 1
                && kinds.filter(|it| !it.is_listed).any(|it| pattern.is_in(&it.line))
        };
        let sure = patterns(&row.commands, target.value).into_iter().map(|it| (it, false));
        let asks = [patterns(&row.asks, target.value), programs::scripts(row, self.tree)].concat();
        let all = sure.chain(asks.into_iter().map(|it| (it, true)));
        let mut all: Vec<_> = all.filter(|it| !is_excepted(&it.0)).collect();
        // "Never run terraform apply" says nothing of kubectl.
        let wording = self.unit().text.get(target.act.span.clone()).unwrap_or_default();
        let is_spelled_out = |it: &(Pattern, bool)| programs::opens(wording, it.0.program());
        if target.value.is_none() && all.iter().any(is_spelled_out) {
            all.retain(is_spelled_out);
        }
        let programs = all.iter().map(|it| it.0.program()).collect();
        let programs = Programs::of(programs, &self.unit().text, self.file.rules, self.tree);
        let of_pattern = |(pattern, is_doubtful): &(Pattern, bool)| {
            let mut ban = self.limited(target, pattern, row.rare)?;
            let is_likely = programs.likely.contains(&pattern.program());
            if *is_doubtful || programs.are_named && !is_likely {
                ban.restriction.limit = Limit::Ask;
            }
            // A row that cannot be complete guesses at its questions.
            ban.is_wider |= *is_doubtful && row.misses.is_some();
            Ok(Ban { is_likely, misses: row.misses.clone(), spellings: row.matches.clone(), ..ban })
        };
        let (bans, failures): (Vec<_>, Vec<_>) =
            all.iter().map(of_pattern).partition(Result::is_ok);
        if bans.is_empty() { failures } else { bans }.into_iter().collect()
    }

    /// A ban that something narrows becomes a question, if the command is seldom needed.
    fn limited(
        &self,
        target: &Target,
        pattern: &Pattern,
        is_rare: bool,
    ) -> Result<Ban, &'static str> {
        let limit = limit_of(target.act);
        let is_granted = |it: &Grant| !it.is_listed && pattern.is_in(&it.line);
        let obstacle = match self.audience.reach {
            _ if target.is_narrowed => Some(CONDITIONAL),
            Reach::SomeFiles => Some("it holds in only a part of the project"),
            Reach::SomeTasks => Some(FOR_SOME_TASKS),
            Reach::Everywhere => None,
        };
        match obstacle {
            Some(why) if !is_rare => Err(why),
            Some(_) => {
                Ok(Ban { is_wider: true, ..ban(Limit::Ask, Tool::Run, pattern.to_string()) })
            }
            // The file both forbids and orders it, and only a person can say which is meant.
            None if self.grants.iter().any(is_granted) => {
                Ok(ban(Limit::Ask, Tool::Run, pattern.to_string()))
            }
            None => Ok(ban(limit, Tool::Run, pattern.to_string())),
        }
    }
}

fn limit_of(act: &Act) -> Limit {
    if act.ruling == Ruling::NeedsApproval { Limit::Ask } else { Limit::Deny }
}

fn ban(limit: Limit, tool: Tool, pattern: String) -> Ban {
    let restriction = Restriction { limit, tool, pattern };
    Ban {
        restriction,
        group: 0,
        is_likely: true,
        is_wider: false,
        misses: None,
        spellings: Vec::new(),
    }
}
