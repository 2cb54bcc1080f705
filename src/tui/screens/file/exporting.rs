//! Exporting from the UI: the preview, the questions that can stop it, and the write.

use std::path::Path;

use super::preview::{ExportChoice, Preview};
use super::state::FileScreen;
use crate::document::{optional, read_bytes};
use crate::export::{Agent, Placement, Rendered, TagStyle, Target, clipboard};
use crate::project::ProjectError;
use crate::report::counted;
use crate::rules::Named;
use crate::tui::action::{ExportRequest, ExportSink, FileAction, Filter};
use crate::tui::command::{Command, Scope};
use crate::tui::context::Context;
use crate::tui::describe::capitalised;
use crate::tui::dialog::{Page, Prompt, typed_path};
use crate::tui::input::Input;
use crate::tui::rich::Rich;
use crate::tui::saving::{OVERWRITE, backup_note};
use crate::tui::theme::ThemeRole;
use crate::tui::{grants, layout, pages};

fn after<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    all[all.iter().position(|&it| it == current).map_or(0, |index| (index + 1) % all.len())]
}

impl FileScreen {
    /// An export is of the file and its marks as they are now. Returns whether that is known.
    fn refresh_source(&mut self, cx: &mut Context) -> bool {
        self.session.settle();
        self.set_filter(Filter::All);
        let revision = self.session.editor.revision();
        let refreshed = self.session.refresh();
        self.session.settle();
        match refreshed {
            Ok(true) if revision == self.session.editor.revision() => {}
            Ok(true) => cx.inform("The file had changed on disk, and was loaded again."),
            Ok(false) => cx.warn("The file has changed on disk. This exports your unsaved text, without those changes."),
            Err(error) => {
                cx.warn(format!("Not exported: {error}"));
                return false;
            }
        }
        true
    }

    pub(super) fn copy_export(&mut self, cx: &mut Context) {
        if self.refresh_source(cx) {
            self.request_export(ExportSink::Clipboard, cx);
        }
    }

    pub(super) fn open_preview(&mut self, cx: &mut Context) {
        if !self.refresh_source(cx) {
            return;
        }
        let from_claude = self.session.document.path.ends_with(Agent::Claude.file_name());
        let choice = ExportChoice::File(if from_claude { Agent::Agents } else { Agent::Claude });
        self.show_preview(choice, cx);
    }

    fn render(
        &self,
        target: Option<&Path>,
        style: TagStyle,
        imports_hidden: bool,
        cx: &Context,
    ) -> Rendered {
        let (source, user) = (&self.session.document.path, &cx.settings.user);
        let placement = target.map(|target| Placement {
            source,
            target,
            agent: Agent::of(target),
            imports_hidden,
            user,
        });
        Rendered::placed(&self.session.analysis().audit, style, placement)
    }

    fn show_preview(&mut self, choice: ExportChoice, cx: &mut Context) {
        let target = match choice {
            ExportChoice::File(agent) => Some(Path::new(agent.file_name())),
            _ => None,
        };
        let rendered = self.render(target, cx.settings.tag_style, false, cx);
        let accept = cx.key(Command::AcceptGrants, Scope::Export);
        let source = &self.session.analysis().audit;
        self.preview =
            Some(Preview::new(source, &rendered, choice, cx.settings.tag_style, &accept));
    }

    pub(super) fn update_preview(&mut self, input: &Input, cx: &mut Context) {
        let Some(preview) = &mut self.preview else { return };
        if let Some(rows) = input.rows_moved(layout::dialog_page(cx.area)) {
            return preview.page.scroll(rows);
        }
        let choice = preview.choice;
        match input.command() {
            Some(Command::Back) => self.preview = None,
            Some(Command::Confirm) => self.confirm_preview(choice, cx),
            Some(Command::NextTarget) => self.show_preview(after(&ExportChoice::ALL, choice), cx),
            Some(Command::NextStyle) => {
                cx.settings.tag_style = after(TagStyle::ALL, cx.settings.tag_style);
                self.show_preview(choice, cx);
            }
            Some(Command::AcceptGrants) => {
                grants::accept_all(&mut self.session, cx);
                self.show_preview(choice, cx);
            }
            Some(Command::NextTag) => preview.scroll_to_next_tag(),
            Some(Command::Copy) => self.request_export(ExportSink::Clipboard, cx),
            _ => {}
        }
    }

    fn confirm_preview(&mut self, choice: ExportChoice, cx: &mut Context) {
        match choice {
            ExportChoice::File(agent) => {
                self.request_export(ExportSink::File(agent.file_name().into()), cx)
            }
            ExportChoice::OtherFile => {
                let style = cx.settings.tag_style;
                let action = move |text: String| {
                    FileAction::Export(ExportRequest::new(
                        ExportSink::File(typed_path(&text)),
                        style,
                    ))
                };
                cx.show(Prompt::new("Export to", "export", action).required("Type a file name."));
            }
            ExportChoice::Clipboard => self.request_export(ExportSink::Clipboard, cx),
            ExportChoice::Terminal => self.request_export(ExportSink::Terminal, cx),
        }
    }

    fn request_export(&mut self, sink: ExportSink, cx: &mut Context) {
        self.export(ExportRequest::new(sink, cx.settings.tag_style), cx);
    }

    pub(super) fn export(&mut self, request: ExportRequest, cx: &mut Context) {
        self.session.settle();
        let target = match &request.sink {
            ExportSink::File(path) | ExportSink::Confirmed(Target { path, .. }) => {
                Some(path.as_path())
            }
            ExportSink::Clipboard | ExportSink::Terminal => None,
        };
        let rendered = self.render(target, request.style, request.imports_hidden == Some(true), cx);
        if let Some(exposure) = rendered.exposure.as_ref().filter(|_| !request.share) {
            let lines = vec![Rich::plain(format!("{exposure}. Others may come to read it."))];
            let share = FileAction::Export(ExportRequest { share: true, ..request });
            return cx
                .ask(Page::new("Share a personal file?", lines).answer('s', "share it", share));
        }
        if let Some(hiding) = rendered.hiding().filter(|_| request.imports_hidden.is_none()) {
            let with = |answer| {
                FileAction::Export(ExportRequest {
                    imports_hidden: Some(answer),
                    ..request.clone()
                })
            };
            let question =
                Page::new("Hide AGENTS.md?", vec![Rich::plain(capitalised(&hiding) + ".")])
                    .answer('i', "import it, so that both load", with(true))
                    .answer('e', "export as it is", with(false));
            return cx.ask(question);
        }
        if let Some(objection) = rendered.objection().filter(|_| !request.allow_findings) {
            return self.ask_about_findings(&rendered, &objection, request, cx);
        }
        let outcome = match request.sink.clone() {
            ExportSink::Clipboard => clipboard::copy(rendered.text(), cx.settings.clipboard)
                .map(|it| format!("The export was {}.", it.describe())),
            ExportSink::Terminal => {
                cx.print_on_exit = Some(rendered.text().to_owned());
                Ok("The export will be printed when you quit.".into())
            }
            ExportSink::File(path) => match self.inspect(&path, &rendered, request, cx) {
                Ok(Some(target)) => {
                    self.write_export(&target, &rendered).map_err(|it| it.to_string())
                }
                Ok(None) => return,
                Err(error) => Err(error.to_string()),
            },
            ExportSink::Confirmed(target) => {
                self.write_export(&target, &rendered).map_err(|it| it.to_string())
            }
        };
        match outcome {
            Ok(message) => {
                self.preview = None;
                let notes: String =
                    rendered.notes.iter().map(|note| format!(" {}.", capitalised(note))).collect();
                let warning =
                    cx.message.take().map(|it| format!(" {}", it.text)).unwrap_or_default();
                let grants = match rendered.grants.len() {
                    0 => String::new(),
                    count => format!(" {} left untagged.", counted(count, "unreviewed grant")),
                };
                cx.inform(message + &grants + &notes + &warning);
            }
            Err(why) => cx.warn(format!("Not exported: {why}")),
        }
    }

    fn ask_about_findings(
        &mut self,
        rendered: &Rendered,
        objection: &str,
        request: ExportRequest,
        cx: &mut Context,
    ) {
        let mut lines = vec![Rich::plain(format!("The export has {objection}.")), Rich::default()];
        for (line, finding) in &rendered.high_findings {
            let line = line.map_or(String::new(), |it| format!(", line {it}"));
            lines.push(
                Rich::of(ThemeRole::Block, format!("{}{line}", finding.rule))
                    .then(format!(": {}", finding.message)),
            );
        }
        lines.extend(
            rendered.changed_meanings.iter().map(|change| Rich::plain(capitalised(change))),
        );
        let anyway = FileAction::Export(ExportRequest { allow_findings: true, ..request });
        cx.ask(Page::new("Export anyway?", lines).answer('e', "export anyway", anyway));
    }

    /// The target, if it can be written at once; otherwise this asks, and returns `None`.
    fn inspect(
        &mut self,
        path: &Path,
        rendered: &Rendered,
        request: ExportRequest,
        cx: &mut Context,
    ) -> Result<Option<Target>, ProjectError> {
        let (source, text) = (&self.session.document.path, self.session.editor.text());
        let target = Target::new(path, optional(read_bytes(path))?, source, text);
        let (name, diff) = (path.display(), target.diff(rendered.text()));
        let warnings = [
            target
                .links_to
                .as_ref()
                .map(|real| format!("{name} is a symlink: this writes {}.", real.display())),
            target.is_source.then(|| format!("{name} is the file you have open.")),
            target.is_import.then(|| format!("{name} is imported by the file you have open.")),
            diff.is_some()
                .then(|| format!("{name} exists and differs. The export would do this to it:")),
        ];
        let mut lines: Vec<_> =
            warnings.into_iter().flatten().map(|it| Rich::of(ThemeRole::Title, it)).collect();
        if lines.is_empty() || target.holds(rendered.text()) {
            return Ok(Some(target));
        }
        lines.extend(pages::diff(diff.unwrap_or_default()));
        let confirmed =
            FileAction::Export(ExportRequest { sink: ExportSink::Confirmed(target), ..request });
        let question = Page::new("Replace it?", lines).answer('o', OVERWRITE, confirmed);
        cx.ask(question);
        Ok(None)
    }

    fn write_export(
        &mut self,
        target: &Target,
        rendered: &Rendered,
    ) -> Result<String, ProjectError> {
        let backup = target.write(rendered, self.session.state())?;
        let mut afterwards = target.keep_marks(rendered);
        if target.is_source {
            afterwards = afterwards.and(self.session.reload());
        }
        let kept = backup_note(backup);
        let warning = afterwards
            .err()
            .map(|it| format!(" Its review marks were not kept: {it}."))
            .unwrap_or_default();
        Ok(format!(
            "Exported to {}.{kept}{warning}",
            target.links_to.as_ref().unwrap_or(&target.path).display()
        ))
    }
}
