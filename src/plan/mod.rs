//! A change to several of the user's files: worked out, previewed, and then made as one step.

mod diff;

use crate::document::{Access, Document, FileError, Rewrite, is_link_as_text};
use crate::project::shown_path;
use crate::store::{Journal, ReviewFile};
pub(crate) use diff::{LineMask, diff_lines};

/// Making one touches no file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    /// In the order of writing. Text that moves must be in its new place before it leaves the old.
    pub rewrites: Vec<Rewrite>,
    /// A unified diff of each file with secrets masked, the last written first.
    pub preview: Vec<String>,
    /// What it does, a line each, as in "adds 2 pointers".
    pub steps: Vec<String>,
}

impl Plan {
    /// Gives `file` this text, in the encoding that it has. `access` is that of the text's sources.
    pub fn write(&mut self, file: &Document, text: &str, access: Access) -> Result<(), FileError> {
        let (rewrite, shown) = (file.rewrite(text, access)?, shown_path(&file.path));
        if text == file.text && file.bytes().is_none_or(|it| it == rewrite.new) {
            return Ok(());
        }
        if is_link_as_text(&file.path, &file.text) {
            return Err(FileError::LinkAsText(shown));
        }
        let diff = match text == file.text {
            true => vec!["(only the encoding differs)".into()],
            false => diff_lines(&file.text, text),
        };
        self.preview.splice(0..0, [format!("@@@ {}", shown.display())].into_iter().chain(diff));
        if access.taken_from(&file.path) != Access::EVERYONE {
            self.steps.push(format!(
                "closes {} to other users, since they cannot read the file that its new text is from",
                shown.display()
            ));
        }
        self.rewrites.push(rewrite);
        Ok(())
    }

    /// Writes the marks that have been changed in `review`.
    pub fn keep_marks(&mut self, review: &ReviewFile) -> Result<(), FileError> {
        review.new_text()?.map_or(Ok(()), |text| self.write_record(review.document(), &text))
    }

    /// For a file of memcard's own, whose fingerprints would tell a reader of the preview nothing.
    pub fn write_record(&mut self, file: &Document, text: &str) -> Result<(), FileError> {
        if text != file.text {
            self.rewrites.push(file.rewrite(text, Access::EVERYONE)?);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.rewrites.is_empty()
    }

    /// Backs the files up, and writes all or none. It fails if one has changed since it was read.
    pub fn apply(&self, journal: &Journal) -> Result<(), FileError> {
        // An empty step would take the place of the last one, which could then not be undone.
        if self.is_empty() { Ok(()) } else { journal.apply(&self.rewrites) }
    }
}
