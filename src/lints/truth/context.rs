//! What the lints that compare a file with its project share.

use std::ops::Range;
use std::sync::Arc;

use super::mentions::Page;
use crate::lints::SourceFile;
use crate::lints::secret::Secret;
use crate::memo::Memo;
use crate::project::{Facts, Tree, tree};
use crate::rules::truth::{List, PlainWord, TruthRules};

pub(crate) struct ProjectContext<'a> {
    pub(super) file: SourceFile<'a>,
    pub(super) page: Page,
    pub(super) rules: &'a TruthRules,
    pub facts: &'a Facts,
    /// `None` for text that lies in no project.
    pub(super) site: Option<Site>,
    /// Whether each unit that has been asked about opens with a path that exists.
    pub(super) opens_with_file: Memo<usize, bool>,
    /// The first words of each title that has been asked for, by where it starts and ends.
    pub(super) openings: Memo<Range<usize>, Arc<[PlainWord]>>,
}

impl<'a> ProjectContext<'a> {
    pub fn new(file: SourceFile<'a>, facts: &'a Facts) -> Self {
        let rules = &file.rules.truth;
        Self {
            file,
            page: Page::read(&file),
            rules,
            facts,
            site: facts.tree().map(|(tree, path)| Site::new(tree, path, rules)),
            opens_with_file: Memo::default(),
            openings: Memo::default(),
        }
    }

    pub fn secrets(&self) -> &[Secret] {
        &self.page.secrets
    }

    /// Says that the file is a skill, a subagent or a command.
    pub fn mark_as_definition(&mut self) {
        self.site.iter_mut().for_each(|it| it.is_definition = true);
    }
}

/// Where the file lies.
pub(super) struct Site {
    pub tree: Arc<Tree>,
    pub file: String,
    /// Where in `file` its folder and its home end.
    folder_end: usize,
    home_end: usize,
    pub is_template: bool,
    /// It is a skill, a subagent or a command, which is often written to suit any project.
    pub is_definition: bool,
}

impl Site {
    fn new(tree: Arc<Tree>, file: String, rules: &TruthRules) -> Self {
        let folder = tree::split(&file).0;
        let hidden = tree::upwards(folder).filter(|it| tree::split(it).1.starts_with('.'));
        let home_end = hidden.last().map_or(folder, |it| tree::split(it).0).len();
        let is_template = !folder.contains("src/")
            && tree::parts(folder).any(|it| rules.list(List::TemplateFolders).has(it));
        Self { tree, folder_end: folder.len(), home_end, is_template, is_definition: false, file }
    }

    pub fn folder(&self) -> &str {
        &self.file[..self.folder_end]
    }

    /// Says so if `path`, as the file may mean it, lies in a folder that cannot be entered.
    pub fn closed_folder(&self, path: &str) -> Option<String> {
        let mut meant = tree::upwards(self.folder()).filter_map(|base| tree::join(base, path));
        let closed = meant.find(|it| self.tree.is_forbidden(it))?;
        Some(format!("there is no permission to look for {closed}"))
    }

    /// The folder that the file speaks for: `web` for `web/.claude/rules/a.md`.
    pub fn home(&self) -> &str {
        &self.file[..self.home_end]
    }
}
