//! The URL route, against a server on a loopback port of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};
use crate::{EMPTY, RULES, full_answer};

const KEY: &str = "open-sesame";

/// A status line with any further headers, and a body.
type Response = (&'static str, Value);

/// Gives the responses in turn, and hands back each request.
fn serve(sandbox: &Sandbox, responses: Vec<Response>) -> Receiver<String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    sandbox.configure(&format!("url = {url:?}\nmodel = \"small\"\nkey_variable = \"MODEL_KEY\""));
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for (head, body) in responses {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request).unwrap() > 0 {}
            let length = request.lines().find_map(|it| it.strip_prefix("content-length: "));
            let length = length.unwrap().parse().unwrap();
            stream.by_ref().take(length).read_to_string(&mut request).unwrap();
            let (_, body) = (sender.send(request), body.to_string());
            let length = format!("Content-Length: {}\r\nConnection: close", body.len());
            write!(stream.get_mut(), "HTTP/1.1 {head}\r\n{length}\r\n\r\n{body}").unwrap();
        }
    });
    requests
}

fn completion(text: &str, finish: &str, tokens: u32) -> Response {
    let choice = json!({"message": {"content": text}, "finish_reason": finish});
    (
        "200 OK",
        json!({"model": "small:8b", "choices": [choice], "usage": {"prompt_tokens": tokens}}),
    )
}

fn judge(sandbox: &Sandbox) -> Run {
    sandbox.command(&["judge"]).env("MODEL_KEY", KEY).output().unwrap().into()
}

#[test]
fn a_rate_limit_is_waited_out() {
    let sandbox = Sandbox::with("CLAUDE.md", RULES);
    let busy = ("429 Too Many Requests\r\nRetry-After: 0", json!({}));
    let requests =
        serve(&sandbox, vec![busy, completion(&full_answer().to_string(), "stop", 1200)]);
    sandbox.run("judge").expect(2, "MODEL_KEY, the `key_variable`, is not set");
    judge(&sandbox).expect(0, "to small at http://127.0.0.1:").expect(0, "(judged by small:8b)");
    let requests: Vec<_> = requests.try_iter().collect();
    assert!(requests.len() == 2 && requests[1].starts_with("POST /v1/chat/completions "));
    assert!(requests[1].contains(&format!("Bearer {KEY}")) && requests[1].contains("sluice"));
}

#[test]
fn a_failure_is_named_and_records_nothing() {
    let said = json!({"error": {"message": format!("{KEY} is wrong")}});
    for (response, tries, cause) in [
        (("401 Unauthorized", said.clone()), 1, "*** is wrong"),
        (("200 OK", said.clone()), 2, "*** is wrong"),
        (completion(&format!("{KEY} is wrong"), "stop", 4000), 2, "*** is wrong"),
        (("307 Temporary Redirect\r\nLocation: /elsewhere", json!({})), 1, "307"),
        (("503 Unavailable\r\nRetry-After: 0", said.clone()), 4, "503"),
        (("429 Too Many Requests\r\nRetry-After: 3600", said), 1, "429"),
        (("200 OK", json!({"choices": []})), 2, "holds no answer"),
        (completion(EMPTY, "length", 4000), 2, "cut off"),
        (completion(EMPTY, "stop", 1024), 1, "read only 1024 tokens"),
    ] {
        let sandbox = Sandbox::with("CLAUDE.md", format!("```\n{}\n```\n", "word ".repeat(2_000)));
        let requests = serve(&sandbox, vec![response; 5]);
        assert!(!judge(&sandbox).expect(2, cause).stderr.contains(KEY));
        sandbox.assert_nothing_recorded();
        assert_eq!(requests.try_iter().count(), tries, "{cause}");
    }
}
