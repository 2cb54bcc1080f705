//! Answers each message in turn, and audits while none is waiting.

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;

use gen_lsp_types::{
    CodeActionKind, CodeActionParams, Diagnostic, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, ExecuteCommandParams, InlayHintParams,
    MarkupKind, PublishDiagnosticsParams, TextDocumentContentChangeEvent as Change,
    TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::actions::{Actions, DISMISS, Dismissal};
use super::diagnostics::{self, harmless};
use super::open_file::OpenFile;
use super::open_project::OpenProject;
use super::text::Text;
use super::transport::{self, Event};
use super::{definition, hints, hover, uri};
use crate::audit::Audit;
use crate::project::{Project, UserFolders};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    AfterShutdown,
    Abrupt,
}

/// Serves one editor until it says to exit, or goes away.
pub(crate) fn serve(
    input: impl Read + Send + 'static,
    output: &mut impl Write,
    user: &UserFolders,
) -> io::Result<Ending> {
    let (events, inbox) = mpsc::channel();
    let mut server = Server::new(user, events.clone());
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        loop {
            let event = transport::read(&mut input);
            let is_last = matches!(event, Event::End);
            if events.send(event).is_err() || is_last {
                break;
            }
        }
    });
    loop {
        // So a burst of edits costs one audit.
        let event = match (inbox.try_recv(), server.next_to_audit()) {
            (Ok(event), _) => Some(event),
            (Err(_), Some(file)) => {
                server.audit(file);
                None
            }
            (Err(_), None) => Some(inbox.recv().unwrap_or(Event::End)),
        };
        match event {
            Some(Event::End) => break,
            Some(Event::Message(Message::Notification(it))) if it.method == "exit" => break,
            Some(event) => server.handle(event),
            None => {}
        }
        server.outbox.drain(..).try_for_each(|it| it.write(output))?;
    }
    Ok(if server.is_shut_down { Ending::AfterShutdown } else { Ending::Abrupt })
}

/// Why a message was not acted on.
struct Refusal(ErrorCode, String);

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|it| Refusal(ErrorCode::InvalidParams, it.to_string()))
}

/// The index of a project, and that of a file in it.
type FileIndex = (usize, usize);

struct Server<'a> {
    user: &'a UserFolders,
    events: Sender<Event>,
    projects: Vec<OpenProject>,
    /// What the editor can do, once it has said so.
    capabilities: Option<Value>,
    is_shut_down: bool,
    outbox: Vec<Message>,
    requests_sent: i32,
}

impl<'a> Server<'a> {
    fn new(user: &'a UserFolders, events: Sender<Event>) -> Self {
        let (projects, capabilities, is_shut_down, outbox, requests_sent) = Default::default();
        Self { user, events, projects, capabilities, is_shut_down, outbox, requests_sent }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(Request { id, method, params })) => {
                let response = match self.answer(&method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, why)) => Response::new_err(id, code as i32, harmless(&why)),
                };
                self.outbox.push(response.into());
            }
            Event::Message(Message::Notification(Notification { method, params })) => {
                if let Err(Refusal(_, why)) = self.take_note(&method, params) {
                    self.complain(&format!("{method}: {why}"));
                }
            }
            Event::Malformed(Some(id), why) => self
                .outbox
                .push(Response::new_err(id, ErrorCode::InvalidRequest as i32, why).into()),
            Event::Malformed(None, why) => self.complain(&why),
            Event::DiskChanged(root) => {
                let projects = self.projects.iter_mut();
                let changed = projects.filter(|it| it.workspace.project.root == root);
                changed.for_each(OpenProject::disk_changed);
            }
            Event::Message(Message::Response(_)) | Event::End => {}
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, why: &str| Err(Refusal(code, why.into()));
        Ok(match method {
            _ if self.is_shut_down => return refuse(ErrorCode::InvalidRequest, "it has shut down"),
            "initialize" => {
                self.capabilities = Some(params["capabilities"].clone());
                introduction()
            }
            _ if self.capabilities.is_none() => {
                return refuse(ErrorCode::ServerNotInitialized, "initialize comes first");
            }
            "shutdown" => {
                (self.is_shut_down, self.projects) = (true, Vec::new());
                Value::Null
            }
            "textDocument/inlayHint" => {
                let InlayHintParams { text_document, range, .. } = parse(params)?;
                let audited = self.audited(&text_document.uri);
                json!(audited.map(|(_, file, audit)| hints::within(&file.text, audit, range)))
            }
            "textDocument/hover" => {
                let TextDocumentPositionParams { text_document, position } = parse(params)?;
                let kind = self.hover_format();
                let audited = self.audited(&text_document.uri);
                json!(audited.and_then(|it| hover::at(&it.1.text, it.2, position, kind)))
            }
            "textDocument/definition" => {
                let TextDocumentPositionParams { text_document, position } = parse(params)?;
                let audited = self.audited(&text_document.uri);
                json!(audited.and_then(|it| definition::at(it.0, it.1, it.2, position)))
            }
            "textDocument/codeAction" => self.code_actions(parse(params)?),
            "workspace/executeCommand" => self.execute(parse(params)?).map(|()| Value::Null)?,
            _ => return refuse(ErrorCode::MethodNotFound, &format!("no method {method}")),
        })
    }

    fn code_actions(&mut self, params: CodeActionParams) -> Value {
        let CodeActionParams { text_document, range, context, .. } = params;
        // Editors ask for other kinds on saving, and apply all that they get.
        let covers = |it: &_| matches!(it, CodeActionKind::QuickFix | CodeActionKind::Empty);
        if context.only.is_some_and(|kinds| !kinds.iter().any(covers)) {
            return json!([]);
        }
        let checks_versions = self.editor_can("/workspace/workspaceEdit/documentChanges");
        json!(self.audited(&text_document.uri).map(|(project, file, audit)| {
            Actions { project, file, audit, checks_versions }.within(&file.text.span(range))
        }))
    }

    fn execute(&mut self, params: ExecuteCommandParams) -> Result<(), Refusal> {
        if params.command != DISMISS {
            return Err(Refusal(
                ErrorCode::InvalidParams,
                format!("no command {}", params.command),
            ));
        }
        let (dismissal,): (Dismissal,) = parse(json!(params.arguments))?;
        let applied = match self.audited(&dismissal.uri) {
            Some((_, file, audit)) => dismissal.apply(&file.path, audit),
            None => Err("that is not an open memory file".into()),
        };
        self.projects.iter_mut().for_each(OpenProject::disk_changed);
        applied.map_err(|why| Refusal(ErrorCode::RequestFailed, why))
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            _ if self.capabilities.is_none() || self.is_shut_down => {}
            "textDocument/didOpen" => self.open(parse(params)?),
            "textDocument/didChange" => self.change(parse(params)?),
            "textDocument/didClose" => {
                self.close(&parse::<DidCloseTextDocumentParams>(params)?.text_document.uri)
            }
            // Not every folder can be watched, and dates pass unannounced.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.projects.iter_mut().for_each(OpenProject::disk_changed)
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        self.close(&text_document.uri);
        let Some(path) = uri::path_of(&text_document.uri) else {
            return log::debug!("{} is no file of this machine", text_document.uri.0);
        };
        let project = Project::containing(&path);
        let known = self.projects.iter().position(|it| it.workspace.project == project);
        let index = known.unwrap_or_else(|| {
            self.projects.push(OpenProject::new(&project, self.user, self.events.clone()));
            self.projects.len() - 1
        });
        self.projects[index].open(OpenFile::new(text_document, path));
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let document = params.text_document;
        let Some((project, file)) = self.find(&document.text_document_identifier.uri) else {
            return;
        };
        let file = self.projects[project].edit(file);
        file.version = document.version;
        for change in params.content_changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(it) => {
                    file.text = Text::new(it.text)
                }
                Change::TextDocumentContentChangePartial(it) => {
                    file.text.replace(it.range, &it.text)
                }
            }
        }
    }

    fn close(&mut self, uri: &Uri) {
        let Some((project, file)) = self.find(uri) else { return };
        if self.projects[project].close(file).has_diagnostics {
            self.publish(uri.clone(), None, Vec::new());
        }
        self.projects.retain(|it| !it.files.is_empty());
    }

    fn find(&self, uri: &Uri) -> Option<FileIndex> {
        self.projects.iter().enumerate().find_map(|(at, it)| Some((at, it.index_of(uri)?)))
    }

    fn next_to_audit(&self) -> Option<FileIndex> {
        let mut projects = self.projects.iter().enumerate();
        projects.find_map(|(at, it)| Some((at, it.files.iter().position(|it| !it.is_current)?)))
    }

    /// An open memory file, with the audit of its present text.
    fn audited(&mut self, uri: &Uri) -> Option<(&OpenProject, &OpenFile, &Audit)> {
        let (project, file) = self.find(uri)?;
        if !self.projects[project].files[file].is_current {
            self.audit((project, file));
        }
        let project = &self.projects[project];
        Some((project, &project.files[file], project.files[file].audit.as_ref()?))
    }

    fn audit(&mut self, (project, index): FileIndex) {
        let project = &mut self.projects[project];
        let before = project.files[index].audit.take();
        project.audit(index);
        let diagnostics = diagnostics::of_file(project, &project.files[index]);
        let file = &mut project.files[index];
        let had_any = std::mem::replace(&mut file.has_diagnostics, !diagnostics.is_empty());
        // An editor asks for hints again after an edit, but cannot know of any other cause.
        let are_hints_stale = before.is_some_and(|it| {
            it.text == file.text.body() && {
                let all = file.text.range(&(0..it.text.len()));
                let hints = |audit| hints::within(&file.text, audit, all);
                Some(hints(&it)) != file.audit.as_ref().map(hints)
            }
        });
        if file.audit.is_some() || file.has_diagnostics || had_any {
            let (uri, version) = (file.uri.clone(), file.version);
            self.publish(uri, Some(version), diagnostics);
        }
        if are_hints_stale && self.editor_can("/workspace/inlayHint/refreshSupport") {
            self.requests_sent += 1;
            let method = "workspace/inlayHint/refresh".into();
            self.outbox.push(Request::new(self.requests_sent.into(), method, ()).into());
        }
    }

    /// The one that the editor prefers. Zed takes even plain text for Markdown.
    fn hover_format(&self) -> MarkupKind {
        let first = "/textDocument/hover/contentFormat/0";
        match self.capabilities.as_ref().and_then(|it| it.pointer(first)?.as_str()) {
            Some("markdown") => MarkupKind::Markdown,
            _ => MarkupKind::PlainText,
        }
    }

    fn editor_can(&self, capability: &str) -> bool {
        self.capabilities.as_ref().and_then(|it| it.pointer(capability)) == Some(&Value::Bool(true))
    }

    fn publish(&mut self, uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        self.notify("textDocument/publishDiagnostics", params);
    }

    fn complain(&mut self, why: &str) {
        let message = harmless(&format!("memcard ignored a message: {why}"));
        self.notify("window/logMessage", json!({"type": 1, "message": message}));
    }

    fn notify(&mut self, method: &str, params: impl Serialize) {
        self.outbox.push(Notification::new(method.into(), params).into());
    }
}

fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "memcard", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            // Whole texts, so that a lost message is made good by the next.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "inlayHintProvider": true,
            "hoverProvider": true,
            "definitionProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "executeCommandProvider": {"commands": [DISMISS]},
        },
    })
}
