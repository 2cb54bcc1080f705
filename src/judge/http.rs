//! Asks a server that speaks OpenAI's chat completions, as Ollama and llama.cpp do.

use std::net::IpAddr;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::Uri;
use ureq::tls::TlsConfig;

use super::client::Reply;
use super::error::JudgeError;
use super::wait::{MAX_REPLY_BYTES, Patience};
use crate::lints::quoted;
use crate::rules::judge::JUDGE_RULES;

#[derive(Clone)]
pub(super) struct Server {
    endpoint: Uri,
    pub model: String,
    key_variable: Option<String>,
}

impl Server {
    /// `None` unless `url` is an HTTP one.
    pub fn new(url: &str, model: &str, key_variable: Option<String>) -> Option<Self> {
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let base = base.trim_end_matches('/').trim_end_matches("/chat/completions");
        let endpoint: Uri = format!("{base}/chat/completions{query}").parse().ok()?;
        let is_http = matches!(endpoint.scheme_str(), Some("http" | "https"));
        is_http.then(|| Self { endpoint, model: model.into(), key_variable })
    }

    /// Without any password or query.
    pub fn describe(&self) -> String {
        let (scheme, host) = (self.endpoint.scheme_str(), self.endpoint.authority());
        let host = host.and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default();
        format!("{} at {}://{host}", self.model, scheme.unwrap_or_default())
    }

    pub fn ask(&self, request: &str, patience: Patience) -> Result<Reply, JudgeError> {
        let (sender, replies) = mpsc::channel();
        let (server, request) = (self.clone(), request.to_owned());
        // The wait below times out first. This limit only ends the thread.
        let limit = patience.timeout + Duration::from_secs(5);
        std::thread::spawn(move || sender.send(server.post(&request, limit)));
        patience.until(|| replies.try_recv().ok())?
    }

    fn key(&self) -> Result<Option<String>, JudgeError> {
        let read = |name: &String| {
            let key = std::env::var(name).ok().map(|it| it.trim().to_owned());
            key.filter(|it| !it.is_empty()).ok_or_else(|| {
                JudgeError::Failed(format!("the variable {name}, the `key_variable`, is not set"))
            })
        };
        self.key_variable.as_ref().map(read).transpose()
    }

    fn agent(&self, limit: Duration) -> ureq::Agent {
        #[allow(deprecated, reason = "the provider with post-quantum keys takes minutes to build")]
        let provider = rustls::crypto::ring::default_provider().into();
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .timeout_global(Some(limit))
            .http_status_as_error(false)
            // The files go where the user was told, and nowhere else.
            .max_redirects(0);
        let host = self.endpoint.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        if is_local { config.proxy(None) } else { config }.build().into()
    }

    fn post(&self, request: &str, limit: Duration) -> Result<Reply, JudgeError> {
        let failed = |error| JudgeError::Failed(format!("cannot ask {}: {error}", self.describe()));
        let body = json!({"model": self.model, "stream": false, "messages": [
            {"role": "system", "content": JUDGE_RULES.prompt.system},
            {"role": "user", "content": request},
        ]});
        let key = self.key()?;
        let mut call = self.agent(limit).post(&self.endpoint).content_type("application/json");
        if let Some(key) = &key {
            call = call.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = call.send(body.to_string()).map_err(failed)?;
        let reader = response.body_mut().with_config().limit(MAX_REPLY_BYTES).lossy_utf8(true);
        let text = reader.read_to_string().map_err(failed)?;
        let status = response.status();
        let text = without_key(text, key.as_deref());
        if status.is_success() {
            return reply_in(&text, request.len());
        }
        let printed: Value = serde_json::from_str(&text).unwrap_or_default();
        let said = quoted(printed["error"]["message"].as_str().unwrap_or(text.trim()));
        let why = format!("{} answered {status}: {said}", self.describe());
        let wait =
            response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        Err(match status.as_u16() {
            408 | 429 | 500.. => JudgeError::Busy(why, wait.map(Duration::from_secs)),
            _ => JudgeError::Failed(why),
        })
    }
}

/// A server may repeat a key that it refuses, under any status and with escapes of its own.
fn without_key(body: String, key: Option<&str>) -> String {
    /// A local server takes any word for a key, and its answer may well hold that word.
    const LONGEST_WORD: usize = 10;
    let printed: Value = serde_json::from_str(&body).unwrap_or_default();
    match key.filter(|it| it.len() > LONGEST_WORD || printed["choices"][0].is_null()) {
        Some(key) if printed.is_null() => body.replace(key, "***"),
        Some(key) => printed.to_string().replace(key, "***"),
        None => body,
    }
}

fn reply_in(body: &str, sent_bytes: usize) -> Result<Reply, JudgeError> {
    /// No tokenizer packs this many bytes into a token, on average.
    const BYTES_PER_TOKEN: u64 = 8;
    /// No context is smaller, so a lower count is not of the whole prompt.
    const SMALLEST_CONTEXT: u64 = 500;
    let printed: Value = serde_json::from_str(body).unwrap_or_default();
    // Ollama cuts a prompt down to its context without a word.
    if let Some(tokens @ SMALLEST_CONTEXT..) = printed["usage"]["prompt_tokens"].as_u64()
        && tokens < sent_bytes as u64 / BYTES_PER_TOKEN
    {
        return Err(JudgeError::Failed(format!(
            "the server read only {tokens} tokens of {sent_bytes} bytes; give the model a larger \
             context, or lower `request_bytes` under [judge]"
        )));
    }
    let choice = &printed["choices"][0];
    let [content, refusal] = ["content", "refusal"].map(|it| choice["message"][it].as_str());
    match (choice["finish_reason"].as_str(), content.or(refusal)) {
        (Some("length"), _) => Err(JudgeError::CutOff),
        (Some("content_filter"), _) => Err(JudgeError::NoAnswer("the server filtered it".into())),
        (_, None) => Err(JudgeError::NoAnswer(format!("it says {}", quoted(body.trim())))),
        (_, Some(text)) => {
            Ok(Reply { text: text.into(), model: printed["model"].as_str().map(String::from) })
        }
    }
}
