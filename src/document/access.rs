//! Who may read a file's text, so that a copy is no more open than the original.

use std::fs::{OpenOptions, Permissions};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The Unix mode bits that a file with this text must not have. Other systems ignore it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Access {
    denied: u32,
}

#[cfg_attr(not(unix), allow(unused_mut, unused_variables, reason = "there are no mode bits"))]
impl Access {
    pub const EVERYONE: Self = Self { denied: 0 };
    pub const OWNER: Self = Self { denied: 0o077 };

    /// No limit if there is no such file.
    pub fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(metadata) = path.metadata() {
            let mode = metadata.permissions().mode();
            let denied_unless = |read: u32, class: u32| if mode & read == 0 { class } else { 0 };
            return Self { denied: denied_unless(0o040, 0o070) | denied_unless(0o004, 0o007) };
        }
        Self::EVERYONE
    }

    /// For a text made of both.
    pub fn and(self, other: Self) -> Self {
        Self { denied: self.denied | other.denied }
    }

    /// The part of this limit that the file at `path` does not keep to yet.
    pub fn taken_from(self, path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(metadata) = path.metadata() {
            return Self { denied: self.denied & metadata.permissions().mode() };
        }
        Self::EVERYONE
    }

    /// Gives the file back what was [taken from](Self::taken_from) it.
    pub fn lift(self, path: &Path) -> std::io::Result<()> {
        #[cfg(unix)]
        if self != Self::EVERYONE {
            let mode = path.metadata()?.permissions().mode() | self.denied;
            std::fs::set_permissions(path, Permissions::from_mode(mode))?;
        }
        Ok(())
    }

    pub(super) fn limit(self, permissions: Permissions) -> Permissions {
        #[cfg(unix)]
        let permissions = Permissions::from_mode(permissions.mode() & !self.denied);
        permissions
    }

    /// The umask still applies to a file that these create.
    pub(super) fn open_options(self) -> OpenOptions {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        options.mode(0o666 & !self.denied);
        options
    }
}
