//! Reads files as they were at a ref.

use std::path::{Path, PathBuf};

use super::discovery::{is_in_dependency, is_memory_file, leaves_its_project};
use super::git::git;
use super::shown_path;
use crate::document::{self, beside, real_path, under};
use crate::rules::agents::Agents;

/// One commit of the repository that a folder lies in.
pub(crate) struct Revision {
    folder: PathBuf,
    commit: String,
}

/// Those that a commit had under the folder.
#[derive(Default)]
pub(crate) struct MemoryFiles {
    pub by_name: Vec<PathBuf>,
    /// Memory files only because a link such as `.claude/rules` led to them.
    pub behind_links: Vec<PathBuf>,
}

/// A file or a link of a commit.
struct Entry {
    path: PathBuf,
    object: String,
    is_link: bool,
}

impl Revision {
    pub fn find(folder: &Path, name: &str) -> Result<Self, String> {
        let found = git(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        );
        let commit = found.map_err(|why| {
            if why.is_empty() { format!("git knows no commit named `{name}`") } else { why }
        })?;
        Ok(Self {
            folder: folder.into(),
            commit: String::from_utf8_lossy(&commit).trim().to_owned(),
        })
    }

    /// What was at or under `path`, relative to the folder.
    fn entries(&self, path: &Path) -> Result<Vec<Entry>, String> {
        let listing = git(
            &self.folder,
            &["ls-tree", "-r", "-z", &self.commit, "--", &path.to_string_lossy()],
        )?;
        let entry = |row: &str| {
            let (about, name) = row.split_once('\t')?;
            let (is_link, object) = (about.starts_with("120"), about.rsplit(' ').next()?.into());
            (is_link || about.starts_with("100")).then(|| Entry {
                path: name.into(),
                object,
                is_link,
            })
        };
        Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect())
    }

    pub fn memory_files(&self, agents: &Agents) -> Result<MemoryFiles, String> {
        const MOST_LINKS: usize = 1000;
        let here = real_path(&self.folder);
        // Each folder as an agent would reach it, and where it really was.
        let (mut pending, mut files, mut links) =
            (vec![(PathBuf::new(), here.clone())], MemoryFiles::default(), 0);
        while let Some((reached, folder)) = pending.pop() {
            for Entry { path, object, is_link } in self.entries(&folder)? {
                let real = under(&here, &path);
                let Ok(named) = real.strip_prefix(&folder).map(|it| reached.join(it)) else {
                    continue;
                };
                if is_link && agents.look_into(&named) && !is_in_dependency(&named) {
                    let target = git(&self.folder, &["cat-file", "blob", &object])?;
                    let target = beside(&real, &String::from_utf8_lossy(&target));
                    if !real.starts_with(&target) && !leaves_its_project(&real, &target) {
                        pending.push((named, target));
                    }
                    links += 1;
                } else if !is_link && is_memory_file(&named, agents) {
                    if folder != here {
                        files.behind_links.push(shown_path(&real));
                    } else if reached.as_os_str().is_empty() && !is_in_dependency(&path) {
                        files.by_name.push(path);
                    }
                }
                if links > MOST_LINKS {
                    return Err(format!(
                        "the commit has over {MOST_LINKS} links among its rule folders"
                    ));
                }
            }
        }
        Ok(files)
    }

    /// `None` if there was no such file.
    pub fn text(&self, path: &Path) -> Result<Option<String>, String> {
        let file = self.entries(path)?.into_iter().find(|it| !it.is_link);
        let Some(Entry { object, .. }) = file else { return Ok(None) };
        let bytes = git(&self.folder, &["cat-file", "blob", &object])?;
        let bytes = document::read_limited(&bytes[..], path).map_err(|error| error.to_string())?;
        let decoded = document::decode(&bytes)
            .map_err(|why| format!("{} as it was then: {why}", path.display()))?;
        Ok(Some(decoded.0))
    }
}
