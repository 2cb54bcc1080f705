//! Works out a sync, and what stands in its way.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::departures::Obstacle;
use super::edits::{self, Edit};
use super::groups::{Group, Resolver, Target};
use super::take::{self, Taken};
use super::{SyncError, own_settings};
use crate::audit::Audit;
use crate::document::{Access, Format, real_path};
use crate::export::{Placement, Rendered, exposure, is_in_step};
use crate::ledger::Reader;
use crate::lints::quoted;
use crate::plan::{LineMask, Plan};
use crate::project::{Facts, Project, UserFolders};
use crate::report::counted;
use crate::store::{Decision, Marks, ReviewFile, SyncRecord};
use crate::workspace::{AuditOptions, Workspace};

/// What to do with the lines that were added to a target.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum OnAdded {
    #[default]
    Stop,
    Take,
    Overwrite,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub on_added: OnAdded,
    pub allows_findings: bool,
    /// Text may go from a personal file to a shared one.
    pub shares: bool,
    pub facts: Facts,
}

/// The lines of one target that its card does not have.
#[derive(Debug)]
pub(crate) struct Added {
    pub target: PathBuf,
    pub card: PathBuf,
    /// Each with its number from 1, and with secrets masked.
    pub lines: Vec<(usize, String)>,
    /// Why they cannot be taken into the card, if they cannot.
    pub obstacle: Option<String>,
}

/// A sync that has not been made yet.
#[derive(Debug, Default)]
pub(crate) struct Sync {
    plan: Plan,
    /// The targets that are missing, or differ from their card's export.
    pub stale: Vec<PathBuf>,
    /// They would be lost, so they stop the sync.
    pub added: Vec<Added>,
    /// What else stops it, a line each.
    pub objections: Vec<String>,
    /// Whether [`Options::allows_findings`] and [`Options::shares`] would lift an objection.
    pub has_findings: bool,
    pub is_exposing: bool,
    pub notes: Vec<String>,
}

impl Sync {
    pub fn new(
        project: &Project,
        user: &UserFolders,
        options: &Options,
    ) -> Result<Self, SyncError> {
        let configs = project.configs(user)?;
        let config = configs.iter().find(|it| !it.sync().is_empty());
        let audit_options = AuditOptions { facts: options.facts.clone(), ..Default::default() };
        let workspace = Workspace::open(project, user, audit_options)?;
        let config = config.ok_or(SyncError::NotConfigured)?;
        let groups = Resolver { project, agents: &workspace.tables.agents, config }.groups()?;
        let (record, record_file) = SyncRecord::open(project)?;
        let mut planner = Planner {
            reader: Reader::new(workspace.tables.clone()),
            review: ReviewFile::open(project)?,
            sync: Self::default(),
            settled: Settled::default(),
            rejections: Marks::default(),
            workspace,
            user,
            options,
            record,
        };
        for group in &groups {
            planner.plan(group)?;
        }
        let Planner { mut sync, mut record, review, .. } = planner;
        let is_target = |name: &str| {
            groups
                .iter()
                .flat_map(|it| &it.targets)
                .any(|it| project.name_of(&it.file.path) == name)
        };
        record.targets.retain(|name, _| is_target(name) || project.root.join(name).is_file());
        let former = record.targets.keys().filter(|it| !is_target(it));
        sync.notes
            .extend(former.map(|it| {
                format!("warning: {it} is no longer a target, but agents still read it")
            }));
        sync.plan.keep_marks(&review)?;
        sync.plan.write_record(&record_file, &record.text(&record_file)?)?;
        Ok(sync)
    }

    /// `None` while anything stops the sync.
    pub fn plan(&self) -> Option<&Plan> {
        (self.added.is_empty() && self.objections.is_empty()).then_some(&self.plan)
    }

    /// What it would do to the files, stopped or not.
    pub fn preview(&self) -> &[String] {
        &self.plan.preview
    }
}

struct Planner<'a> {
    workspace: Workspace,
    user: &'a UserFolders,
    options: &'a Options,
    reader: Reader,
    review: ReviewFile,
    record: SyncRecord,
    sync: Sync,
    settled: Settled,
    /// What a review rejected in any target of the card in hand.
    rejections: Marks,
}

/// What has been taken into the card in hand. Its export may tag those lines otherwise, and they
/// must not count as added again for that.
#[derive(Default)]
struct Settled {
    targets: Vec<PathBuf>,
    /// Fingerprints, since another target may have had the same edit.
    lines: FxHashSet<String>,
}

/// A card's export for one target.
struct Export {
    rendered: Rendered,
    /// With the target's own front matter.
    text: String,
    edits: Vec<Edit>,
    /// The added lines that a review rejected. They are in no edit.
    rejected: Vec<usize>,
    /// The number of an added line of which it rejected only a part.
    half_rejected: Option<usize>,
}

impl Planner<'_> {
    fn plan(&mut self, group: &Group) -> Result<(), SyncError> {
        let mut card = self.audit(group, group.card.text.clone());
        let mut access = Access::EVERYONE;
        self.settled = Settled::default();
        self.rejections = Marks::default();
        let marks =
            group.targets.iter().flat_map(|it| self.review.marks(&it.file.path).as_changes());
        for (key, mark) in marks.filter(|it| it.1.decision == Some(Decision::Rejected)) {
            self.rejections.set(key, mark);
        }
        let takes = self.options.on_added == OnAdded::Take;
        for target in group.targets.iter().filter(|_| takes) {
            let export = self.export(group, &card, target);
            let count = export.edits.iter().map(|it| it.added.len()).sum();
            if count > 0
                && let Ok(Taken { text, replaced, moved }) =
                    self.taken(group, &card, target, &export)
            {
                let (from, to) = (target.file.path.display(), group.card.path.display());
                self.sync
                    .plan
                    .steps
                    .push(format!("takes {} of {from} into {to}", counted(count, "line")));
                let mask = LineMask::of(&[&card.text]);
                let shown = |line: &String| quoted(&mask.masked(line));
                self.sync.plan.steps.extend(replaced.iter().map(|it| {
                    format!("takes {} out of {to}, since {from} replaced it", shown(it))
                }));
                self.sync
                    .plan
                    .steps
                    .extend(moved.iter().map(|it| format!("moves {} within {to}", shown(it))));
                let lines = edits::fingerprints(&target.file.text);
                let added = export.edits.iter().flat_map(|it| &it.added);
                self.settled.lines.extend(added.map(|&it| lines[it].clone()));
                self.settled.targets.push(target.file.path.clone());
                (card, access) =
                    (self.audit(group, text), access.and(Access::of(&target.file.path)));
            }
        }
        // The card first, so that a line is in it before a target is replaced.
        self.sync.plan.write(&group.card, &card.text, access)?;
        group.targets.iter().try_for_each(|target| self.plan_target(group, &card, target, access))
    }

    fn audit(&self, group: &Group, text: String) -> Audit {
        self.workspace.audit_text(
            text,
            Some(&group.card.path),
            &self.review.marks(&group.card.path),
        )
    }

    fn written(&self, target: &Target) -> Option<&[String]> {
        let name = self.workspace.project.name_of(&target.file.path);
        self.record.targets.get(&name).map(Vec::as_slice)
    }

    fn export(&mut self, group: &Group, card: &Audit, target: &Target) -> Export {
        let placement = Placement {
            source: &group.card.path,
            target: &target.file.path,
            agent: target.agent,
            imports_hidden: false,
            user: self.user,
        };
        let rendered = Rendered::placed(card, group.style, Some(placement));
        let (present, written) = (&target.file.text, self.written(target));
        let text = own_settings::kept_in(rendered.text(), present, written);
        let [lines, wanted] = [present, &text].map(|it| edits::lines(it));
        let mut edits = edits::edits(&lines, written, &wanted);
        let (mut rejected, mut half_rejected) = (Vec::new(), None);
        if !edits.is_empty() && !self.rejections.is_empty() {
            let reviewed = Audit::unchecked(present.clone(), &self.rejections, &mut self.reader);
            let verdicts = |at: usize| {
                let units = reviewed.ledger.units_on(lines[at].number);
                [true, false]
                    .map(|wanted| units.clone().any(|it| reviewed.is_rejected(it) == wanted))
            };
            rejected = edits::leave_out(&mut edits, |it| verdicts(it) == [true, false]);
            let mut added = edits.iter().flat_map(|it| &it.added);
            half_rejected = added.find(|&&it| verdicts(it)[0]).map(|&it| lines[it].number + 1);
        }
        if self.settled.targets.contains(&target.file.path) {
            edits.clear();
        } else if !self.settled.lines.is_empty() {
            let places = edits::matched(&lines, &wanted);
            let is_taken = |&at: &usize| {
                places[at].is_some() && self.settled.lines.contains(&lines[at].fingerprint)
            };
            edits.retain(|it| !it.added.iter().all(is_taken));
        }
        Export { rendered, text, edits, rejected, half_rejected }
    }

    /// The card's text with the target's lines, or why it cannot have them.
    fn taken(
        &mut self,
        group: &Group,
        card: &Audit,
        target: &Target,
        export: &Export,
    ) -> Result<Taken, String> {
        let agents = &self.workspace.tables.agents;
        let exposure = exposure(&target.file.path, &group.card.path, agents, self.user);
        if let Some(exposure) = exposure.filter(|_| !self.options.shares) {
            return Err(format!("{exposure}; pass --share if others may read them"));
        }
        self.blended(group, card, target, export).map_err(|obstacle| obstacle.to_string())
    }

    fn blended(
        &mut self,
        group: &Group,
        card: &Audit,
        target: &Target,
        export: &Export,
    ) -> Result<Taken, Obstacle> {
        let Export { rendered, text: wanted, edits, half_rejected, .. } = export;
        half_rejected.map_or(Ok(()), |line| Err(Obstacle::Rejected(line)))?;
        let written = self.written(target).map(<[String]>::to_vec);
        let (record, present) = (written.as_deref().unwrap_or_default(), &target.file.text);
        let taken = take::take(
            &card.text,
            present,
            wanted,
            &rendered.rebase,
            record,
            edits,
            &mut self.reader,
        )?;
        take::check_blend([&card.text, present, &taken.text], edits, written.is_some())?;
        // A mark lapses when its sentence gains a copy.
        let marks = self.review.marks(&group.card.path);
        let new = Audit::unchecked(taken.text.clone(), &marks, &mut self.reader);
        if new.rejected().len() < card.rejected().len() {
            Err(Obstacle::Revived)
        } else {
            Ok(taken)
        }
    }

    fn plan_target(
        &mut self,
        group: &Group,
        card: &Audit,
        target: &Target,
        access: Access,
    ) -> Result<(), SyncError> {
        let (export, path) = (self.export(group, card, target), &target.file.path);
        let (present, shown) = (edits::lines(&target.file.text), path.display());
        let added = export.edits.iter().flat_map(|it| &it.added).map(|&it| &present[it]);
        let mask = LineMask::of(&[&target.file.text]);
        let lines: Vec<_> = added.map(|it| (it.number + 1, mask.masked(it.text))).collect();
        self.sync.plan.steps.extend(export.rejected.iter().map(|&it| {
            format!(
                "drops {} of {shown}, which a review rejected",
                quoted(&mask.masked(present[it].text))
            )
        }));
        if !lines.is_empty() && self.options.on_added == OnAdded::Overwrite {
            let count = counted(lines.len(), "added line");
            self.sync.plan.steps.push(format!("drops {count} of {shown}, which the backup keeps"));
        } else if !lines.is_empty() {
            let obstacle = self.taken(group, card, target, &export).err().or_else(|| {
                let was_tried = self.options.on_added == OnAdded::Take;
                was_tried.then(|| "another target has changed the same part of the card".into())
            });
            self.sync.added.push(Added {
                target: path.clone(),
                card: group.card.path.clone(),
                lines,
                obstacle,
            });
        }

        let is_new = target.file.bytes().is_none();
        let is_stale = !target.file.bytes().is_some_and(|it| is_in_step(it, &export.text));
        // What is taken from a target may leave that target as it is.
        if is_stale || card.text != group.card.text {
            self.object_to(&export.rendered, group);
        }
        if is_stale {
            self.note(&export.rendered, group, path);
            let mut file = target.file.clone();
            file.format = Format::default();
            self.sync.plan.write(&file, &export.text, export.rendered.access.and(access))?;
            self.sync
                .plan
                .steps
                .push(format!("{} {shown}", if is_new { "creates" } else { "updates" }));
            self.sync.stale.push(path.clone());
        }
        self.review.change(path, export.rendered.marks.as_changes());
        let name = self.workspace.project.name_of(path);
        self.record.targets.insert(name, edits::fingerprints(export.rendered.text()));
        Ok(())
    }

    fn object_to(&mut self, rendered: &Rendered, group: &Group) {
        let (mut objections, source) = (Vec::new(), group.card.path.display());
        if let Some(objection) = rendered.objection().filter(|_| !self.options.allows_findings) {
            self.sync.has_findings = true;
            objections.extend(rendered.grounds(&group.card.path));
            objections
                .push(format!("{source} has {objection}; resolve that, or pass --allow-findings"));
        }
        let cuts = rendered.cuts.iter().filter(|_| !self.options.allows_findings);
        objections.extend(cuts.flat_map(|cut| {
            [cut.clone(), format!("make {source} smaller, or pass --allow-findings")]
        }));
        let exposure = rendered.exposure.iter().filter(|_| !self.options.shares);
        self.sync.is_exposing |= exposure.clone().count() > 0;
        objections.extend(exposure.map(|it| format!("{it}; pass --share if others may read it")));
        add_new(&mut self.sync.objections, objections);
    }

    fn note(&mut self, rendered: &Rendered, group: &Group, target: &Path) {
        let grants =
            rendered.grants.iter().map(|it| format!("unreviewed grant, left untagged: {it}"));
        add_new(&mut self.sync.notes, rendered.notes.iter().cloned().chain(grants));
        let is_ours = |hidden: &PathBuf| {
            let mut files = group.targets.iter().map(|it| &it.file).chain([&group.card]);
            files.any(|it| real_path(&it.path) == real_path(hidden))
        };
        let hidden = rendered.hides.iter().filter(|it| !is_ours(it));
        let warning = |it: &PathBuf| {
            format!("warning: {} will hide {} from Claude Code", target.display(), it.display())
        };
        self.sync.notes.extend(hidden.map(warning));
    }
}

/// The targets of one card mostly have the same things said of them.
fn add_new(all: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    let more: Vec<_> = more.into_iter().filter(|it| !all.contains(it)).collect();
    all.extend(more);
}
