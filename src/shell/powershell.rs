//! Reads PowerShell as far as it resembles a POSIX shell.

/// `line` for a POSIX shell. In PowerShell a backslash parts folders, and a backtick escapes.
pub(crate) fn from_powershell(line: &str) -> String {
    let line = line.replace("\r\n", "\n").replace('\\', "/").replace('`', "\\");
    line.replace("$env:MEMCARD_", "export MEMCARD_")
}

/// A line for the system's own shell, which on Windows is PowerShell.
pub(crate) fn from_native(line: &str) -> String {
    if cfg!(windows) { from_powershell(line) } else { line.into() }
}
