//! A file, an agent and a finding, each in one row.

use std::path::{Path, PathBuf};

use unicode_segmentation::UnicodeSegmentation;

use crate::arrival::Fate;
use crate::audit::Posture;
use crate::document::real_path;
use crate::lints::enforcement::Counts;
use crate::overview::{AgentSummary, FileSummary, Place, Problem};
use crate::project::{Project, UserFolders};
use crate::report::{counted, size_in_words};
use crate::rules::{Named, Severity};
use crate::tui::rich::Rich;
use crate::tui::theme::ThemeRole;

/// What a file's row holds besides its name.
pub(super) const FILE_COLUMNS: usize = 27;
pub(super) const FILE_HEADINGS: &str = "size reviewed";

/// Names files from the top of the project, or else from the home folder.
pub(super) struct Names {
    working: PathBuf,
    root: PathBuf,
    home: Option<PathBuf>,
}

impl Names {
    pub fn new(project: &Project, user: &UserFolders) -> Self {
        let (working, home) = (real_path(Path::new(".")), user.home.as_deref().map(real_path));
        Self { working, root: project.root.clone(), home }
    }

    pub fn of(&self, path: &Path) -> String {
        let path = self.working.join(path);
        let at_home = || Some(Path::new("~").join(path.strip_prefix(self.home.as_ref()?).ok()?));
        let name = path.strip_prefix(&self.root).ok().map(PathBuf::from).or_else(at_home);
        name.as_ref().unwrap_or(&path).display().to_string()
    }

    pub fn of_place(&self, Place { path, line, quote }: &Place) -> String {
        match (line, quote.is_empty()) {
            (0, true) => self.of(path),
            _ => format!("{}:{}", self.of(path), line + 1),
        }
    }
}

pub(super) fn width_of(text: &str) -> usize {
    Rich::plain(text).width()
}

/// The first of `graphemes` that fit in `width` columns, in bytes.
fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, mut width: usize) -> usize {
    let fits = |it: &&str| width.checked_sub(width_of(it)).map(|left| width = left).is_some();
    graphemes.take_while(fits).map(str::len).sum()
}

/// A path in at most `width` columns. It loses its first folders, and then the middle of its name.
pub(super) fn shortened(path: &str, width: usize) -> String {
    const LITTLE: usize = 6;
    if width_of(path) <= width {
        return path.into();
    }
    let end = |width| &path[path.len() - fitting(path.graphemes(true).rev(), width)..];
    let (room, name) = (width.saturating_sub(1), path.rsplit('/').next().unwrap_or(path));
    if width_of(name) > room {
        let start = &name[..fitting(name.graphemes(true), room - room / 3)];
        return if width_of(name) == width {
            name.into()
        } else {
            format!("{start}…{}", end(room / 3))
        };
    }
    let end = end(room);
    format!("…{}", &end[end.find('/').filter(|&it| it <= LITTLE).unwrap_or(0)..])
}

/// A path in exactly `width` columns, with its folders dimmed.
pub(super) fn path_cell(path: &str, width: usize) -> Rich {
    let path = shortened(path, width);
    let (folders, name) = path.split_at(path.rfind('/').map_or(0, |it| it + 1));
    Rich::of(ThemeRole::Muted, folders)
        .then(name)
        .then(" ".repeat(width.saturating_sub(width_of(&path))))
}

pub(super) fn severity_role(severity: Severity) -> ThemeRole {
    match severity {
        Severity::High => ThemeRole::Block,
        Severity::Medium => ThemeRole::Verify,
        _ => ThemeRole::Muted,
    }
}

pub(super) fn file(file: &FileSummary, name: &str, has_changes: bool, width: usize) -> Rich {
    let (role, verdict) = match file.worst {
        Some((severity, count)) if severity >= Severity::Medium || file.open_gaps == 0 => {
            (severity_role(severity), format!("{count} {severity}"))
        }
        _ if file.open_gaps > 0 => (ThemeRole::Muted, counted(file.open_gaps, "gap")),
        _ if file.posture == Posture::IncompleteCoverage => (ThemeRole::Gap, "unchecked".into()),
        _ => (ThemeRole::Answer, "ok".into()),
    };
    let is_done = file.to_review > 0 && file.reviewed == file.to_review;
    path_cell(name, width.saturating_sub(FILE_COLUMNS))
        .and(ThemeRole::Accent, if has_changes { " ● " } else { "   " })
        .and(role, format!("{verdict:9}"))
        .and(ThemeRole::Muted, format!("{:>7}", size_in_words(file.text.len())))
        .and(
            if is_done { ThemeRole::Answer } else { ThemeRole::Muted },
            format!("{:>8}", format!("{}/{}", file.reviewed, file.to_review)),
        )
}

/// What the agent goes without, in a few words.
pub(super) fn loss(agent: &AgentSummary) -> Rich {
    let count =
        |is_wanted: fn(Fate) -> bool| agent.missing.iter().filter(|&&it| is_wanted(it)).count();
    match (count(|it| it == Fate::Cut), count(Fate::is_lost), count(|_| true)) {
        (0, ..) if agent.is_cut => Rich::of(ThemeRole::Verify, "text is cut"),
        (0, 0, 0) if agent.loaded.is_empty() => Rich::of(ThemeRole::Muted, "loads nothing"),
        (0, 0, 0) => Rich::of(ThemeRole::Answer, "all arrives"),
        (0, 0, doubtful) => Rich::of(ThemeRole::Gap, format!("{doubtful} in doubt")),
        (0, lost, _) => Rich::of(ThemeRole::Verify, counted(lost, "rule") + " lost"),
        (cut, ..) => Rich::of(ThemeRole::Block, counted(cut, "rule") + " cut"),
    }
}

/// The fullest form that fits all agents' rows in `width`.
pub(super) fn agent(agent: &AgentSummary, name_width: usize, width: usize) -> Rich {
    const CELLS: usize = 8;
    const LOSS: usize = 13;
    let gauge = agent.budget.as_ref().map_or(Rich::plain(" ".repeat(CELLS + 1)), |budget| {
        let full = (budget.percent() * CELLS).div_ceil(100).min(CELLS);
        let role = if budget.excess() > 0 { ThemeRole::Problem } else { ThemeRole::Marker };
        Rich::of(role, "━".repeat(full)).and(ThemeRole::Border, "─".repeat(CELLS - full)).then(" ")
    });
    let size = Rich::of(ThemeRole::Muted, format!("{:>6} ", size_in_words(agent.bytes)));
    let files = Rich::of(ThemeRole::Muted, format!("{:9}", counted(agent.loaded.len(), "file")));
    let forms = [files.clone().join(&size).join(&gauge), size.clone().join(&gauge), size];
    let middle = forms.into_iter().find(|it| name_width + 1 + it.width() + LOSS <= width);
    Rich::plain(format!("{:name_width$} ", agent.name))
        .join(&middle.unwrap_or_default())
        .join(&loss(agent))
}

pub(super) fn enforcement(
    counts @ Counts { enforced, enforceable, .. }: Counts,
    width: usize,
) -> Rich {
    let total = counts.total();
    if total == 0 {
        return Rich::of(ThemeRole::Muted, "no BLOCK rule to enforce");
    }
    let role = if enforced > 0 && enforceable == 0 { ThemeRole::Answer } else { ThemeRole::Text };
    let long = Rich::of(role, format!("{enforced} of {} enforced", counted(total, "BLOCK rule")));
    let more = long.clone().and(
        ThemeRole::Accent,
        if enforceable > 0 { format!(", {enforceable} more can be") } else { String::new() },
    );
    [more, long]
        .into_iter()
        .find(|it| it.width() <= width)
        .unwrap_or(Rich::of(role, format!("{enforced}/{total} BLOCK enforced")))
}

/// Its severity and its kind.
pub(super) fn labels(problem: &Problem) -> (ThemeRole, &'static str, &'static str) {
    match problem.finding {
        Some((severity, rule)) => (severity_role(severity), severity.name(), rule.name()),
        None => (ThemeRole::Gap, "?", "unchecked"),
    }
}

pub(super) fn problem(
    problem: &Problem,
    names: &Names,
    [kind_width, place_width]: [usize; 2],
) -> Rich {
    let (role, severity, kind) = labels(problem);
    let place =
        problem.place.as_ref().map(|it| path_cell(&names.of_place(it), place_width).then("  "));
    let text = if role == ThemeRole::Muted { role } else { ThemeRole::Text };
    Rich::of(role, format!("{severity:7}"))
        .and(text, format!("{kind:kind_width$}  "))
        .join(&place.unwrap_or_default())
        .and(text, &problem.cause)
}
