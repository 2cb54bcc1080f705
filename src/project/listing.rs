//! The names in a folder. Each of its own folders is listed when that is first asked for.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use ignore::gitignore::Gitignore;

use crate::document::scan::Window;
use crate::document::{self, EntryKind};

/// So many names are sooner read through than searched.
const FEW: usize = 16;

#[derive(Debug)]
pub(super) struct Listing {
    /// By name.
    pub entries: Vec<Entry>,
    /// The [`opening`] of each name.
    openings: Vec<u64>,
    is_ascii: bool,
    /// Each name in small letters, with the number of its entry, in order.
    by_lowercase: OnceLock<Vec<(String, usize)>>,
    pub ignore_rules: OnceLock<Option<Box<Gitignore>>>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub name: String,
    pub kind: EntryKind,
    /// `None` if it cannot be listed.
    pub listing: OnceLock<Option<Box<Listing>>>,
}

/// The first bytes of `name`, as a number that sorts as they do.
fn opening(name: &str) -> u64 {
    (Window::at(name.as_bytes(), 0).0 as u64).swap_bytes()
}

impl Listing {
    pub fn read(folder: &Path) -> Option<Box<Self>> {
        let contents = document::contents(folder).ok()?;
        let entries = contents.entries.iter().map(|(name, kind)| Entry {
            name: name.to_string_lossy().into_owned(),
            kind: *kind,
            listing: OnceLock::new(),
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Some(Box::new(Self {
            openings: entries.iter().map(|it| opening(&it.name)).collect(),
            is_ascii: entries.iter().all(|it| it.name.is_ascii()),
            entries,
            by_lowercase: OnceLock::new(),
            ignore_rules: OnceLock::new(),
        }))
    }

    /// The entries from the first whose name does not come before `name`.
    pub fn from(&self, name: &str) -> &[Entry] {
        let alike = self.opening_like(name);
        &self.entries[alike.start + self.entries[alike].partition_point(|it| *it.name < *name)..]
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        let alike = &self.entries[self.opening_like(name)];
        alike.binary_search_by(|it| it.name.as_str().cmp(name)).ok().map(|at| &alike[at])
    }

    fn opening_like(&self, name: &str) -> Range<usize> {
        let own = opening(name);
        self.openings.partition_point(|&it| it < own)
            ..self.openings.partition_point(|&it| it <= own)
    }

    /// Of several that differ only in letter case, the last.
    pub fn in_any_case(&self, name: &str) -> Option<&Entry> {
        if self.entries.len() <= FEW && name.is_ascii() && self.is_ascii {
            return self.entries.iter().rfind(|it| it.name.eq_ignore_ascii_case(name));
        }
        let names = self.by_lowercase.get_or_init(|| {
            let mut names: Vec<_> =
                self.entries.iter().map(|it| it.name.to_lowercase()).zip(0..).collect();
            names.sort_unstable();
            names
        });
        let name = name.to_lowercase();
        let last = names[..names.partition_point(|it| it.0 <= name)].last();
        last.filter(|it| it.0 == name).map(|it| &self.entries[it.1])
    }

    /// Gives `take` the path of each folder below that has been looked into. This one is at `path`.
    pub fn each_visited(&self, path: &Path, take: &mut impl FnMut(&Path)) {
        for (entry, listing) in self.entries.iter().filter_map(|it| Some((it, it.listing.get()?))) {
            let path = path.join(&entry.name);
            take(&path);
            listing.iter().for_each(|it| it.each_visited(&path, take));
        }
    }
}

#[cfg(test)]
#[test]
fn names_that_open_alike_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["a", "ab", "abcdefgh", "abcdefgh1", "abcdefgh3", "abcdefgi", "b", "界"];
    names.iter().for_each(|it| std::fs::write(folder.path().join(it), "").unwrap());
    let listing = Listing::read(folder.path()).unwrap();
    for name in names.iter().chain(&["", "aa", "abcdefgh2", "abcdefgh4", "z"]) {
        assert_eq!(listing.get(name).map(|it| &*it.name), names.contains(name).then_some(*name));
        assert_eq!(listing.from(name).len(), names.iter().filter(|&it| it >= name).count());
    }
}
