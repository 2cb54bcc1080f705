//! The edits that wait for a person, and accepting, rejecting or reverting them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use jiff::civil::Date;
use rayon::prelude::*;

use super::changed_file::{ChangedFile, Present};
use super::edit::Edit;
use super::start;
use crate::document::{self, Access, Document, FileError, Rewrite};
use crate::project::{Facts, Project, ProjectError, shown_path};
use crate::rules::Tables;
use crate::store::{Decision, Judged, Mark, MarkKey, ReviewFile, Reviewed, StateFolder};

/// A file's index, and that of one of its edits. It holds until the next decision.
pub(crate) type EditId = (usize, usize);

pub(crate) struct Review {
    /// When the project was first opened.
    pub since: Date,
    pub files: Vec<Arc<ChangedFile>>,
    project: Project,
    state: StateFolder,
}

/// What one decision replaced.
#[derive(Default)]
pub(crate) struct Undo {
    files: Vec<Arc<ChangedFile>>,
    marks: Vec<(PathBuf, Vec<(MarkKey, Mark)>)>,
    /// If it was a revert.
    written: Option<Replacement>,
}

impl Review {
    /// On the first visit it records where the review starts. `rules` are the project's.
    pub fn open(
        project: &Project,
        state: StateFolder,
        files: Vec<Present>,
        rules: &Arc<Tables>,
    ) -> Result<Self, FileError> {
        let Reviewed { since, files: mut reviewed, marked, .. } =
            match Reviewed::open(&state, project)? {
                Some(reviewed) => reviewed,
                None => {
                    let first = Reviewed::new(
                        Facts::default().today(),
                        start::texts(project, &files, &rules.agents),
                    );
                    first.save(&state, project)?;
                    first
                }
            };
        let mut pairs: Vec<_> =
            files.into_iter().map(|it| (reviewed.remove(&project.name_of(&it.path)), it)).collect();
        pairs.retain(|(then, now)| then.as_deref() != now.text.as_deref());
        pairs.extend(reviewed.into_iter().map(|(name, then)| {
            let (path, rules) = (shown_path(&project.root.join(name)), rules.clone());
            (
                Some(then),
                Present { path, text: None, rules, judged: Judged::default(), remarks: Vec::new() },
            )
        }));
        let files = pairs
            .into_par_iter()
            .map(|(then, now)| Arc::new(ChangedFile::new(then.as_deref(), now)));
        let mut review = Self { since, files: files.collect(), project: project.clone(), state };
        // Stored, and not just hidden, so that a later change to such a line has a "before".
        let settled = |file: &Arc<ChangedFile>| {
            let edits = file.already_accepted(marked.get(&project.name_of(&file.present.path))?);
            (!edits.is_empty()).then(|| (file.with(&edits), file.present.clone()))
        };
        let settled: Vec<_> = review.files.iter().filter_map(settled).collect();
        if !settled.is_empty() {
            review.record(settled)?;
        }
        Ok(review)
    }

    /// The riskiest first.
    pub fn waiting(&self) -> Vec<EditId> {
        let of_file = |(file, it): (usize, &Arc<ChangedFile>)| {
            (0..it.edits.len()).map(move |edit| (file, edit))
        };
        let mut all: Vec<_> = self.files.iter().enumerate().flat_map(of_file).collect();
        all.sort_by_key(|&id| Reverse((self.edit(id).risk(), self.edit(id).gate)));
        all
    }

    pub fn edit(&self, (file, edit): EditId) -> &Edit {
        &self.files[file].edits[edit]
    }

    /// The edits count as reviewed, and the sentences that they bring get the mark.
    pub fn decide(&mut self, chosen: &[EditId], decision: Decision) -> Result<Undo, ProjectError> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        chosen.iter().for_each(|&(file, edit)| by_file.entry(file).or_default().push(edit));
        let (mut undo, mut reviews) = (Undo::default(), ReviewFiles::default());
        for (&file, edits) in &by_file {
            let (file, mut replaced) = (&self.files[file], Vec::new());
            let (path, mut sentences) = (&file.present.path, file.new_sentences(edits));
            sentences.retain(|&(_, is_expected)| is_expected || decision == Decision::Rejected);
            if !sentences.is_empty() {
                let review = reviews.of(path)?;
                let marks = review.marks(path);
                replaced.extend(
                    sentences.into_iter().map(|(key, _)| {
                        (key.clone(), marks.get(&key).cloned().unwrap_or_default())
                    }),
                );
                // A rejection is taken back in the file, and not by accepting its neighbours.
                replaced.retain(|(_, mark)| mark.decision != Some(Decision::Rejected));
                review.change(
                    path,
                    replaced.iter().map(|(key, mark)| {
                        (key.clone(), Mark { decision: Some(decision), ..mark.clone() })
                    }),
                );
                undo.marks.push((path.clone(), replaced));
            }
            undo.files.push(file.clone());
        }
        reviews.save()?;
        let files = by_file.iter().map(|(&file, edits)| (&self.files[file], edits));
        self.record(files.map(|(file, edits)| (file.with(edits), file.present.clone())).collect())?;
        Ok(undo)
    }

    /// Takes edits out of the file itself, after backing it up. A new file of which nothing is left is deleted.
    pub fn revert(&mut self, file: usize, edits: &[usize]) -> Result<Undo, ProjectError> {
        let before = self.files[file].clone();
        let document = Document::open_or_unsaved(&before.present.path)?;
        if document.bytes().map(|_| document.text.as_str()) != before.present.text.as_deref() {
            return Err(FileError::ChangedOnDisk(document.path).into());
        }
        if before.is_new && start::is_committed_page(&self.project, &before.present) {
            let why =
                "it is committed, and only new to the agent; revert the line that leads to it";
            return Err(FileError::Write(document.path, io::Error::other(why)).into());
        }
        let text = before.without(edits);
        // Even an empty file can hide another from an agent.
        let is_kept = !(before.is_new && text.is_empty()) || document.path.is_symlink();
        let written = Replacement {
            old: document.bytes().map(Into::into),
            new: is_kept.then(|| document.encode(&text)).transpose()?,
            // Who could read a file that is gone is not known.
            access: document.bytes().map_or(Access::OWNER, |_| Access::of(&document.path)),
            path: document.path,
        };
        written.old.as_ref().map(|it| self.state.back_up(&written.path, it)).transpose()?;
        written.apply()?;
        self.files[file] =
            Arc::new(ChangedFile::new(before.reviewed(), before.present_with(&text)));
        Ok(Undo { files: vec![before], marks: Vec::new(), written: Some(written) })
    }

    pub fn undo(&mut self, undo: &Undo) -> Result<(), ProjectError> {
        undo.written.iter().try_for_each(Replacement::take_back)?;
        let mut reviews = ReviewFiles::default();
        for (path, marks) in &undo.marks {
            reviews.of(path)?.change(path, marks.iter().cloned());
        }
        reviews.save()?;
        Ok(self.record(
            undo.files
                .iter()
                .map(|it| (it.reviewed().map(Into::into), it.present.clone()))
                .collect(),
        )?)
    }

    /// Stores each file's reviewed text, and compares the file with it anew.
    fn record(&mut self, files: Vec<(Option<String>, Present)>) -> Result<(), FileError> {
        Reviewed::update(&self.state, &self.project, |reviewed| {
            files
                .iter()
                .for_each(|(text, it)| reviewed.set(&self.project.name_of(&it.path), text.clone()));
        })?;
        for (text, present) in files {
            let place = self.files.iter().position(|it| it.present.path == present.path);
            let is_changed = text.as_deref() != present.text.as_deref();
            match (place, is_changed.then(|| Arc::new(ChangedFile::new(text.as_deref(), present))))
            {
                (Some(place), Some(file)) => self.files[place] = file,
                (Some(place), None) => drop(self.files.remove(place)),
                (None, file) => self.files.extend(file),
            }
        }
        Ok(())
    }
}

/// A file's bytes before and after. `None` is no file.
#[derive(Clone)]
struct Replacement {
    path: PathBuf,
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
    access: Access,
}

impl Replacement {
    /// Fails, and changes nothing, if the file no longer holds `old`.
    fn apply(&self) -> Result<(), FileError> {
        let Self { path, old, new, access } = self.clone();
        match new {
            Some(new) => Rewrite { path, old, new, access }.apply(),
            None if Some(document::read_bytes(&path)?) != old => {
                Err(FileError::ChangedOnDisk(path))
            }
            None => fs::remove_file(&path).map_err(|error| FileError::Write(path, error)),
        }
    }

    fn take_back(&self) -> Result<(), FileError> {
        Self { old: self.new.clone(), new: self.old.clone(), ..self.clone() }.apply()
    }
}

/// The files may lie in several projects, each of whose marks are read and written once.
#[derive(Default)]
struct ReviewFiles(BTreeMap<PathBuf, ReviewFile>);

impl ReviewFiles {
    fn of(&mut self, file: &Path) -> Result<&mut ReviewFile, ProjectError> {
        let project = Project::containing(file);
        Ok(match self.0.entry(project.root.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(ReviewFile::open(&project)?),
        })
    }

    fn save(self) -> Result<(), FileError> {
        self.0.into_values().try_for_each(ReviewFile::save)
    }
}
