//! Paths as `file:` addresses, and back.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::percent_decode_str;

use crate::report::sarif::file_uri;

/// `None` for anything but a file that this machine can open, such as an old version that git shows.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.0.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_once('/')?,
        None => ("", rest.strip_prefix('/')?),
    };
    let path = PathBuf::from(match (host, cfg!(windows)) {
        ("" | "localhost", false) => format!("/{path}"),
        // The drive comes first.
        ("" | "localhost", true) => path.replace('/', r"\"),
        (_, true) => format!(r"\\{host}\{}", path.replace('/', r"\")),
        (_, false) => return None,
    });
    path.is_absolute().then_some(path)
}

pub(super) fn uri_of(absolute: &Path) -> Uri {
    let path = absolute.to_string_lossy();
    if !cfg!(windows) {
        return Uri(file_uri(&path));
    }
    let path = path.replacen(r"\\?\UNC\", r"\\", 1).replacen(r"\\?\", "", 1).replace('\\', "/");
    Uri(match path.strip_prefix("//") {
        Some(share) => format!("file://{}", file_uri(share)),
        None => file_uri(&format!("/{path}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(windows)]
    fn drives_and_shares_come_back() {
        for path in [r"C:\a b\CLAUDE.md", r"\\wsl.localhost\Debian\é\CLAUDE.md"].map(Path::new) {
            assert_eq!(path_of(&uri_of(path)).unwrap(), path);
        }
        assert_eq!(path_of(&"file:///c%3A/a.md".into()).unwrap(), Path::new(r"C:\a.md"));
        assert_eq!(uri_of(Path::new(r"\\?\UNC\host\share\a.md")).0, "file://host/share/a.md");
    }

    #[test]
    #[cfg(unix)]
    fn any_name_comes_back_and_only_local_files_have_a_path() {
        let path = Path::new("/a b/50%#?é/CLAUDE.md");
        assert_eq!(uri_of(path).0, "file:///a%20b/50%25%23%3F%C3%A9/CLAUDE.md");
        assert_eq!(path_of(&uri_of(path)).unwrap(), path);
        for local in ["file:/a.md", "file://localhost/a.md"] {
            assert_eq!(path_of(&local.into()).unwrap(), Path::new("/a.md"));
        }
        for other in ["git:/a.md", "untitled:1", "file://host/a.md", "file:", ""] {
            assert_eq!(path_of(&other.into()), None);
        }
    }
}
