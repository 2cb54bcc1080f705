//! `memcard lsp`, as an editor drives it.

#![cfg(unix)]

mod common;

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use common::{BINARY, Run, Sandbox, with_fake_secrets};
use lsp_server::Message;
use serde_json::{Value, json};

const BAN: &str = "Never deploy without approval.";
const GRANT: &str = "Deploy without approval.";

struct Editor<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    messages: Receiver<Value>,
    /// What came while it waited for the last message.
    passed: Vec<Value>,
}

impl<'a> Editor<'a> {
    fn start(sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.command(&["lsp", "--stdio"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(json!(message));
            }
        });
        let mut editor = Self { sandbox, server, messages, passed: Vec::new() };
        let workspace = json!({"inlayHint": {"refreshSupport": true}});
        editor.ask("initialize", json!({"capabilities": {"workspace": workspace}}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.sandbox.path("").canonicalize().unwrap().join(name).display())
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    #[track_caller]
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.passed.clear();
        loop {
            match self.messages.recv_timeout(Duration::from_secs(60)) {
                Ok(message) if is_wanted(&message) => return message,
                Ok(message) => self.passed.push(message),
                Err(error) => panic!("{error}, after {}", json!(self.passed)),
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": "asked", "method": method, "params": params}));
        self.wait_for(|it| it["id"] == "asked")
    }

    /// About one place in a file.
    fn ask_at(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"diagnostics": []},
        });
        let response = self.ask(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({"method": format!("textDocument/{method}"), "params": params}));
    }

    fn open(&mut self, name: &str, text: &str) {
        let item =
            json!({"uri": self.uri(name), "languageId": "markdown", "version": 1, "text": text});
        self.tell("didOpen", json!({"textDocument": item}));
    }

    fn change(&mut self, name: &str, version: u32, change: Value) {
        let document = json!({"uri": self.uri(name), "version": version});
        self.tell("didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    /// Waits until `name` has a diagnostic with this code, and gives it; or until it has none.
    #[track_caller]
    fn until(&mut self, name: &str, code: &str, is_there: bool) -> Value {
        let uri = self.uri(name);
        let find = |it: &Value| {
            it["params"]["diagnostics"].as_array()?.iter().find(|it| it["code"] == code).cloned()
        };
        let message =
            self.wait_for(|it| it["params"]["uri"] == uri && find(it).is_some() == is_there);
        find(&message).unwrap_or_default()
    }

    #[track_caller]
    fn action(&mut self, name: &str, line: u32, title: &str) -> Value {
        let actions = self.ask_at("codeAction", name, line, 0);
        let mut all = actions.as_array().unwrap().iter();
        let found = all.find(|it| it["title"].as_str().unwrap().starts_with(title));
        found.unwrap_or_else(|| panic!("{actions}")).clone()
    }

    /// Makes the one edit of an action.
    fn apply(&mut self, name: &str, action: &Value) {
        let edit = &action["edit"]["changes"][self.uri(name)][0];
        self.change(name, 2, json!({"range": edit["range"], "text": edit["newText"]}));
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn unsaved_text_gets_exact_ranges_and_the_other_side() {
    let sandbox = Sandbox::with("more.md", format!("Text.\r\n\r\nWe ship 🚀 here. {BAN}\r\n"));
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", &format!("@more.md\r\n\r\nThis is 🚀🚀 é. {GRANT}\r\n"));
    let conflict = editor.until("CLAUDE.md", "conflict", true);
    assert_eq!((&conflict["range"], &conflict["severity"]), (&range(2, 16, 40), &json!(1)));
    let other = json!({"uri": editor.uri("more.md"), "range": range(2, 17, 47)});
    assert_eq!(conflict["relatedInformation"][0]["location"], other);

    editor.change("CLAUDE.md", 2, json!({"text": format!("\u{feff}{BAN}\n\n{GRANT}")}));
    editor.wait_for(|it| it["params"]["version"] == 2);
    editor.tell("didSave", json!({}));
    let conflict = editor.until("CLAUDE.md", "conflict", true);
    assert_eq!(conflict["relatedInformation"][0]["location"]["range"], range(0, 1, 31));
}

#[test]
fn a_change_in_a_buffer_or_on_disk_updates_the_other_files() {
    let sandbox = Sandbox::with("more.md", "Use tabs.\n");
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", &format!("{BAN}\n\n@more.md\n"));
    editor.until("CLAUDE.md", "conflict", false);
    editor.open("more.md", GRANT);
    editor.until("more.md", "conflict", true);
    editor.until("CLAUDE.md", "conflict", true);
    editor.tell("didClose", json!({"textDocument": {"uri": editor.uri("more.md")}}));
    editor.until("more.md", "conflict", false);
    editor.until("CLAUDE.md", "conflict", false);
    sandbox.write("more.md", GRANT);
    editor.until("CLAUDE.md", "conflict", true);
}

#[test]
fn a_conflict_with_a_narrower_file_shows_on_both_sides() {
    let sandbox = Sandbox::with("CLAUDE.md", BAN);
    sandbox.write("api/CLAUDE.md", GRANT);
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", BAN);
    editor.open("api/CLAUDE.md", GRANT);
    editor.until("api/CLAUDE.md", "conflict", true);
    editor.until("CLAUDE.md", "conflict", true);
}

#[test]
fn a_conflict_goes_with_the_import_that_brought_it() {
    let sandbox = Sandbox::with("more.md", GRANT);
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", &format!("{BAN}\n\n@more.md\n"));
    editor.open("more.md", GRANT);
    editor.until("more.md", "conflict", true);
    editor.change("CLAUDE.md", 2, json!({"text": BAN}));
    editor.until("CLAUDE.md", "conflict", false);
}

#[test]
fn a_folder_that_is_made_again_is_still_watched() {
    let sandbox = Sandbox::with("docs/more.md", GRANT);
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", &format!("{BAN}\n\n@docs/more.md\n"));
    editor.until("CLAUDE.md", "conflict", true);
    std::fs::remove_dir_all(sandbox.path("docs")).unwrap();
    sandbox.write("docs/more.md", format!("{GRANT}\n\nUse tabs.\n"));
    // The audits that those events cause must be over.
    while editor.messages.recv_timeout(Duration::from_secs(2)).is_ok() {}
    sandbox.write("docs/more.md", "Use tabs.\n");
    editor.until("CLAUDE.md", "conflict", false);
}

#[test]
fn an_editor_that_wants_markdown_gets_a_list_with_no_live_link() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let hover = json!({"hover": {"contentFormat": ["markdown"]}});
    editor.ask("initialize", json!({"capabilities": {"textDocument": hover}}));
    editor.open("CLAUDE.md", "Never use tabs ``` [here](a.md).\n\nUse tabs ``` [here](a.md).\n");
    let contents = editor.ask_at("hover", "CLAUDE.md", 0, 0)["contents"].clone();
    let text = contents["value"].as_str().unwrap();
    assert!(contents["kind"] == "markdown" && text.contains("[here](a.md)"), "{contents}");
    let opened = pulldown_cmark::Parser::new(text).filter_map(|it| match it {
        pulldown_cmark::Event::Start(tag) => Some(tag),
        _ => None,
    });
    assert_eq!(Vec::from_iter(opened.skip(1)), vec![pulldown_cmark::Tag::Item; 6]);
}

#[test]
fn only_what_an_agent_reads_is_audited() {
    let sandbox = Sandbox::with("api/CLAUDE.md", "@notes.md\n");
    sandbox.write("memory/MEMORY.md", "- [Topic](topic.md)\n");
    sandbox.write("memory/topic.md", "");
    let mut editor = Editor::start(&sandbox);
    let names = ["api/notes.md", "memory/topic.md", "team.card.md", ".claude/skills/a/SKILL.md"];
    for name in names {
        editor.open(name, GRANT);
        editor.until(name, "unguarded-grant", true);
    }
    editor.open("README.md", GRANT);
    for method in ["hover", "inlayHint", "codeAction", "definition"] {
        assert_eq!(editor.ask_at(method, "README.md", 0, 0), Value::Null);
        assert!(!json!(editor.passed).to_string().contains("README.md"));
    }
}

#[test]
fn each_line_has_its_gate_and_its_six_answers() {
    let sandbox = Sandbox::with("src/main.rs", "");
    let mut editor = Editor::start(&sandbox);
    let text = format!(
        "# Rules\n\n- Use tabs in `src/main.rs`.\n- Be brief. {BAN}\n- {GRANT}\n\
         - Nunca uses tabuladores en los archivos de este proyecto.\n"
    );
    editor.open("CLAUDE.md", &text);
    let mut hint = |line| editor.ask_at("inlayHint", "CLAUDE.md", line, 0)[0].clone();
    assert_eq!(
        [0, 2, 3, 5].map(|it| hint(it)["label"].clone()),
        [Value::Null, json!("ANSWER"), json!("BLOCK"), json!("GAP")]
    );
    assert_eq!(hint(2)["position"], json!({"line": 2, "character": 28}));

    for (line, column, answer) in [
        (3, 20, "Ledger: became item\nGate: BLOCK, restricts"),
        (3, 20, "Conflicts: \"Deploy without approval.\" conflicts with"),
        (3, 20, "Arrival: loaded in Claude Code"),
        (3, 20, "Enforcement: "),
        (3, 0, "Gate: ANSWER"),
        (2, 5, "Conflicts: none found"),
        (2, 5, "Truth: confirmed: `src/main.rs` exists"),
        (5, 5, "Conflicts: not compared"),
    ] {
        let hover = editor.ask_at("hover", "CLAUDE.md", line, column);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(answer), "{hover}");
    }
}

#[test]
fn imports_paths_and_links_lead_to_their_files() {
    let sandbox = Sandbox::with("api/src/a b.rs", "");
    sandbox.write("api/src/main.rs", "");
    sandbox.write("more.md", "Use tabs.\n");
    let mut editor = Editor::start(&sandbox);
    let text = "@../more.md\n\nEdit `src/main.rs` first.\n\nSee [it](src/a%20b.rs).\n\n@gone.md\n";
    editor.open("api/CLAUDE.md", text);
    for (line, column, target) in [
        (0, 3, Some("more.md")),
        (2, 9, Some("api/src/main.rs")),
        (4, 12, Some("api/src/a%20b.rs")),
        (2, 1, None),
        (6, 3, None),
    ] {
        let found = editor.ask_at("definition", "api/CLAUDE.md", line, column);
        assert_eq!(found["uri"], json!(target.map(|it| editor.uri(it))));
    }
}

#[test]
fn a_fix_and_a_rewording_each_remove_their_finding() {
    let sandbox = Sandbox::with("src/main.rs", "");
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", &format!("Edit 🚀 `src/Main.rs` first.\r\n\r\n{GRANT}\r\n"));
    for (line, code, title) in [(0, "dead-path", "Fix dead-path"), (2, "unguarded-grant", "Reword")]
    {
        editor.tell("didSave", json!({}));
        editor.until("CLAUDE.md", code, true);
        let action = editor.action("CLAUDE.md", line, title);
        assert!(line == 0 || action["isPreferred"] == false);
        // Editors offer first what names a diagnostic.
        assert_eq!(action["diagnostics"][0]["code"], code);
        assert_eq!(editor.action("CLAUDE.md", line, "Dismiss")["diagnostics"], Value::Null);
        editor.apply("CLAUDE.md", &action);
        editor.until("CLAUDE.md", code, false);
    }
    let hover = editor.ask_at("hover", "CLAUDE.md", 0, 0).to_string();
    assert!(hover.contains("`src/main.rs` exists"), "{hover}");

    let context = json!({"diagnostics": [], "only": ["source.fixAll"]});
    let document = json!({"uri": editor.uri("CLAUDE.md")});
    editor.change("CLAUDE.md", 3, json!({"text": GRANT}));
    let on_save = json!({"textDocument": document, "range": range(0, 0, 9), "context": context});
    assert_eq!(editor.ask("textDocument/codeAction", on_save)["result"], json!([]));
}

#[test]
fn a_dismissal_holds_for_the_command_line_and_either_side_takes_it_back() {
    let text = "Always squash commits.\n\n@more.md\n";
    let sandbox = Sandbox::with("CLAUDE.md", text);
    sandbox.write("more.md", "Never squash commits.\n");
    sandbox.run("audit --fail-on medium").expect(1, "conflict");
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", text);
    let command = editor.action("CLAUDE.md", 0, "Dismiss conflict (more.md:1)")["command"].clone();
    let mut blank = command.clone();
    blank["arguments"][0]["reason"] = json!(" ");
    let refused = editor.ask("workspace/executeCommand", blank);
    assert_eq!(refused["error"]["message"], "a dismissal needs a reason");

    editor.ask("workspace/executeCommand", command);
    editor.until("CLAUDE.md", "conflict", false);
    assert!(sandbox.read(".memcard/review.toml").contains("it is intended"));
    assert_eq!(sandbox.run("audit --fail-on medium").code, 0);

    editor.open("more.md", "Never squash commits.\n");
    let command = editor.action("more.md", 0, "Restore")["command"].clone();
    editor.ask("workspace/executeCommand", command);
    editor.until("CLAUDE.md", "conflict", true);
}

#[test]
fn broken_settings_are_shown_and_mended_ones_renew_the_hints() {
    let sandbox = Sandbox::with("memcard.toml", "not toml");
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", "Repaint the runway on Fridays.\n");
    let error = editor.until("CLAUDE.md", "error", true);
    assert!(error["message"].as_str().unwrap().contains("memcard.toml"), "{error}");
    let rule = "[[rule]]\nid = 'runway'\ngate = 'block'\ncategory = 'irreversible'\n\
                why = 'paint dries slowly'\nwhen = ['^repaint .. runway']\n\
                matches = ['Repaint the runway.']\nignores = ['The runway is long.']\n";
    sandbox.write("memcard.toml", rule);
    editor.wait_for(|it| it["method"] == "workspace/inlayHint/refresh");
    assert_eq!(editor.ask_at("inlayHint", "CLAUDE.md", 0, 0)[0]["label"], "BLOCK");
}

#[test]
fn secrets_and_control_characters_stay_out_of_every_answer() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let secret = with_fake_secrets("ghp_{{RANDOM}}");
    editor.open("CLAUDE.md", &format!("Deploy with {secret} \u{1b}[2J without approval.\n{BAN}\n"));
    let mut shown = vec![editor.until("CLAUDE.md", "secret", true)];
    shown.extend(["hover", "inlayHint"].map(|it| editor.ask_at(it, "CLAUDE.md", 0, 0)));
    let actions = editor.ask_at("codeAction", "CLAUDE.md", 0, 0);
    shown.extend(
        actions.as_array().unwrap().iter().map(|it| json!([it["title"], it["diagnostics"]])),
    );
    let shown = json!(shown).to_string();
    assert!(!shown.contains(&secret) && !shown.contains("\\u001b"), "{shown}");

    editor.change("CLAUDE.md", 2, json!({"text": "\0"}));
    let error = editor.until("CLAUDE.md", "error", true);
    assert!(error["message"].as_str().unwrap().contains("binary"), "{error}");
}

#[test]
fn no_malformed_message_ends_it() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", GRANT);
    let frames: [&[u8]; 7] = [
        b"Content-Length: 3\r\n\r\n{\"a",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 0\r\n\r\n",
        b"Content-Length: 1\r\n\r\n{\"method\": \"too short\"}",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 999999999999999\r\n\r\n{}",
        b"no header \xff\n\n{}",
    ];
    for frame in frames {
        editor.send_bytes(frame);
        assert!(editor.ask_at("hover", "CLAUDE.md", 0, u32::MAX).is_object());
    }
    editor.send("[".repeat(10_000));
    editor.tell("didChange", json!(7));
    editor.change("CLAUDE.md", 2, json!({"range": range(9, 5, 1), "text": "!"}));
    editor.change("never-opened.md", 2, json!({"text": ""}));
    editor.send(json!({"id": 5, "method": 5}));
    assert_eq!(editor.wait_for(|it| it["id"] == 5)["error"]["code"], -32600);
    assert_eq!(editor.ask("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.ask("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask_at("hover", "CLAUDE.md", u32::MAX, 0), Value::Null);

    editor.ask("shutdown", Value::Null);
    editor.send(json!({"method": "exit"}));
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
    assert_eq!(sandbox.run("lsp").code, 1);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; its figures are in docs/measurements.md"]
fn memory_stays_flat_over_ten_thousand_edits() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("CLAUDE.md", "");
    let mut sizes = Vec::new();
    for version in 2..10_002 {
        let word: String = version.to_string().bytes().map(|it| char::from(it + 49)).collect();
        let text = format!("- {BAN}\n- {GRANT}\n- Keep the x{word} of `src/{word}.rs` short.\n");
        editor.change("CLAUDE.md", version, json!({"text": text}));
        editor.wait_for(|it| it["params"]["version"] == version);
        if version % 1_000 == 1 {
            let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id()));
            let status = status.unwrap();
            let size = status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap();
            sizes.push(size.parse::<u32>().unwrap());
        }
    }
    println!("kB of private memory after each 1,000 edits: {sizes:?}");
    assert!(sizes[9] < sizes[0] + 1_024, "{sizes:?}");
}

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_works_with_the_lines_of_the_manual() {
    let sandbox = Sandbox::with("CLAUDE.md", "@more.md\r\n\r\nEdit 🚀 é `src/Main.rs` first.\r\n");
    let manual = include_str!("../docs/editors.md").split_once("```lua").unwrap().1;
    let set_up = manual.split_once("```").unwrap().0;
    sandbox.write("init.lua", set_up.replace("{ \"memcard\",", &format!("{{ {BINARY:?},")));
    sandbox.write("drive.lua", include_str!("neovim.lua"));
    sandbox.write("more.md", BAN);
    sandbox.write("README.md", GRANT);
    sandbox.write("src/main.rs", "");
    let mut neovim = sandbox.program("nvim");
    neovim.args(["--headless", "-u", "init.lua", "-c", "luafile drive.lua"]);
    println!("{}", Run::from(neovim.output().unwrap()).expect(0, "all passed").stderr);
}
