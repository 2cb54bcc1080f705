//! What an agent may be kept from doing, in terms that no client has.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use crate::rules::enforce::AgentTool as Tool;
use crate::rules::{Named, globs, named_enum};
use crate::shell::Pattern;

named_enum! {
    /// What memcard can have a client do. There is no `allow`, so none can be written.
    pub(crate) enum Limit {
        Ask = "ask",
        Deny = "deny",
    }
}

/// One use of a tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub tool: Tool,
    /// A command line, or a path from the top of the project or from `~`.
    pub text: String,
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.tool {
            Tool::Run => write!(out, "`{}`", self.text),
            tool => write!(out, "{tool}ing `{}`", self.text),
        }
    }
}

/// It is stored as `deny run git push --force`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Restriction {
    pub limit: Limit,
    pub tool: Tool,
    /// A [`Pattern`] for commands, or a glob for the path of a [`Call`].
    pub pattern: String,
}

impl Restriction {
    pub fn command(&self) -> Option<Pattern> {
        (self.tool == Tool::Run).then(|| Pattern::parse(&self.pattern))
    }

    pub fn covers(&self, call: &Call) -> bool {
        self.tool == call.tool
            && match self.command() {
                Some(pattern) => pattern.is_in(&call.text),
                None => glob_covers(&self.pattern, &call.text),
            }
    }

    pub fn plainest_example(&self) -> Option<Call> {
        self.examples().into_iter().next()
    }

    /// Calls that do what is restricted, the plainest first.
    pub fn examples(&self) -> Vec<Call> {
        let run = |text| Call { tool: Tool::Run, text };
        if let Some(pattern) = self.command() {
            return pattern.examples().into_iter().map(run).collect();
        }
        let path = path_of(&self.pattern);
        let line = match self.tool {
            Tool::Read => format!("source {path}"),
            _ => format!("sed -i 1d {path}"),
        };
        vec![Call { tool: self.tool, text: path }, run(line)]
    }
}

impl From<Restriction> for String {
    fn from(Restriction { limit, tool, pattern }: Restriction) -> Self {
        format!("{limit} {tool} {pattern}")
    }
}

impl TryFrom<String> for Restriction {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut words = text.splitn(3, ' ');
        let mut read = || {
            let (limit, tool) = (Limit::from_name(words.next()?)?, Tool::from_name(words.next()?)?);
            Some(Self { limit, tool, pattern: words.next()?.into() })
        };
        read().ok_or("expected `deny` or `ask`, then `run`, `read` or `edit`, then a pattern")
    }
}

/// A path that `glob` matches.
pub(crate) fn path_of(glob: &str) -> String {
    glob.replace("**/", "").replace("**", "x").replace(['*', '?'], "x")
}

/// Whether `glob` matches `path`, or a folder that holds it.
pub(crate) fn glob_covers(glob: &str, path: &str) -> bool {
    // Most paths are told apart by a piece of the glob, with no need to compile it.
    let mut pieces = glob.split(['*', '?', '/']).filter(|_| !glob.contains(['{', '[', '\\']));
    pieces.all(|it| path.contains(it))
        && globs::compile([glob, &format!("{glob}/**")], true).is_ok_and(|it| it.is_match(path))
}
