//! Splits a line into commands and words, as a POSIX shell does.

use std::mem::take;

use super::command::{Command, PREFIXES, Word, program_name};
use super::powershell::from_powershell;

const MAX_DEPTH: usize = 16;

/// In the order in which they would start.
pub(crate) fn commands(line: &str) -> Vec<Command> {
    list(&mut Cursor { line, at: 0 }, None, 0)
}

/// The line that runs a program which is given as its separate words.
pub(crate) fn quote_all<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|it| format!("'{}'", it.replace('\'', "'\\''"))).collect::<Vec<_>>().join(" ")
}

struct Cursor<'a> {
    line: &'a str,
    at: usize,
}

impl Cursor<'_> {
    fn peek(&self) -> Option<char> {
        self.line[self.at..].chars().next()
    }

    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.peek().filter(|&c| is_wanted(c)).inspect(|c| self.at += c.len_utf8())
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    /// The next character and its offset. `None` at the end, or once it has passed `closer`.
    fn next_before(&mut self, closer: Option<char>) -> Option<(usize, char)> {
        let start = self.at;
        self.next_if(|_| true).filter(|&c| Some(c) != closer).map(|c| (start, c))
    }

    fn skip_here_document(&mut self, delimiter: &str) {
        for line in self.line[self.at..].split_inclusive('\n') {
            self.at += line.len();
            if line.trim() == delimiter {
                break;
            }
        }
    }
}

/// What the next word is.
#[derive(Default)]
enum Expected {
    #[default]
    Argument,
    Input,
    Output,
    /// The other end of a redirection that writes no file.
    Other,
    /// The word that will end a here-document.
    Delimiter,
}

struct Parser<'p, 'a> {
    input: &'p mut Cursor<'a>,
    depth: usize,
    /// Each with whether a failure of the one before prevents it, as after `&&`.
    done: Vec<(Command, bool)>,
    chained: bool,
    command: Command,
    word: Option<Word>,
    expected: Expected,
    delimiters: Vec<String>,
}

fn list(input: &mut Cursor, closer: Option<char>, depth: usize) -> Vec<Command> {
    if depth > MAX_DEPTH {
        input.at = input.line.len();
        return Vec::new();
    }
    let (done, chained, command, word, expected, delimiters) = Default::default();
    let mut parser = Parser { input, depth, done, chained, command, word, expected, delimiters };
    while let Some((start, c)) = parser.input.next_before(closer) {
        parser.step(start, c);
    }
    parser.end_command();
    let (mut masked, mut followed) = (false, false);
    for (command, chained) in parser.done.iter_mut().rev() {
        command.masked |= masked;
        command.followed |= followed;
        (masked, followed) = (masked || !*chained, true);
    }
    parser.done.into_iter().map(|(command, _)| command).collect()
}

impl Parser<'_, '_> {
    fn step(&mut self, start: usize, c: char) {
        match c {
            ' ' | '\t' | '\r' => self.end_word(),
            '\n' => {
                self.end_command();
                for delimiter in take(&mut self.delimiters) {
                    self.input.skip_here_document(&delimiter);
                }
            }
            '#' if self.word.is_none() => while self.input.next_if(|c| c != '\n').is_some() {},
            '\\' => {
                if let Some((_, escaped)) = self.input.next_before(Some('\n')) {
                    self.push(start, escaped);
                }
            }
            '\'' => {
                self.word.get_or_insert_default();
                while let Some((start, c)) = self.input.next_before(Some('\'')) {
                    self.push(start, c);
                }
            }
            '$' if self.input.eat('\'') => self.quoted('\''),
            '"' => self.quoted('"'),
            '$' if self.input.eat('(') => self.substitution(start, ')'),
            '`' => self.substitution(start, '`'),
            // An array's members are not a command.
            '(' if self.word.as_ref().is_some_and(|it| it.text.ends_with('=')) => {
                list(self.input, Some(')'), self.depth + 1);
            }
            '(' => {
                self.end_command();
                let subshell = list(self.input, Some(')'), self.depth + 1);
                self.add(subshell);
            }
            '&' if self.input.peek() == Some('>') => self.end_word(),
            '&' | '|' | ';' | ')' => {
                self.end_command();
                self.chained = self.input.eat(c) && c == '&';
                if let (Some((last, _)), '&', false) = (self.done.last_mut(), c, self.chained) {
                    (last.masked, last.followed) = (true, true);
                }
            }
            '<' | '>' => self.redirection(start),
            _ => self.push(start, c),
        }
    }

    /// Adds `c`, which is written from `start` up to the cursor.
    fn push(&mut self, start: usize, c: char) {
        let word = self.word.get_or_insert_default();
        if word.text.is_empty() {
            word.span.start = start;
        }
        word.span.end = self.input.at;
        word.text.push(c);
    }

    fn quoted(&mut self, quote: char) {
        self.word.get_or_insert_default();
        while let Some((start, c)) = self.input.next_before(Some(quote)) {
            match c {
                '\\' => {
                    let escaped = self.input.next_if(|it| it == quote || "\\$`".contains(it));
                    self.push(start, escaped.unwrap_or(c));
                }
                '$' if quote == '"' && self.input.eat('(') => self.substitution(start, ')'),
                '`' if quote == '"' => self.substitution(start, '`'),
                _ => self.push(start, c),
            }
        }
    }

    fn substitution(&mut self, start: usize, closer: char) {
        let inner = list(self.input, Some(closer), self.depth + 1);
        "$…".chars().for_each(|c| self.push(start, c));
        self.add(inner.into_iter().map(|it| Command { masked: true, followed: true, ..it }));
    }

    fn redirection(&mut self, start: usize) {
        // A number just before is the stream that is redirected.
        self.word.take_if(|word| word.text.parse::<u8>().is_ok());
        self.end_word();
        while self.input.next_if(|it| "<>&".contains(it)).is_some() {}
        self.expected = match &self.input.line[start..self.input.at] {
            "<<" => {
                self.input.eat('-');
                Expected::Delimiter
            }
            "<" => Expected::Input,
            ">" | ">>" => Expected::Output,
            _ => Expected::Other,
        };
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match take(&mut self.expected) {
            Expected::Argument => self.command.words.push(word),
            Expected::Input => self.command.reads.push(word.text),
            Expected::Output => self.command.writes.push(word.text),
            Expected::Delimiter => self.delimiters.push(word.text),
            Expected::Other => {}
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.expected = Expected::Argument;
        let commands = unwrapped(take(&mut self.command), self.input.line, self.depth);
        self.add(commands);
    }

    /// Commands of one group, which already know how they bear on each other.
    fn add(&mut self, group: impl IntoIterator<Item = Command>) {
        for (index, command) in group.into_iter().enumerate() {
            self.done.push((command, take(&mut self.chained) || index > 0));
        }
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// The command that is really run, or those of the script that it hands to a shell.
fn unwrapped(mut command: Command, line: &str, depth: usize) -> Vec<Command> {
    let mut words = take(&mut command.words);
    let mut start = 0;
    while let Some(word) = words.get(start) {
        let name = word.file_name();
        let is_shell = PREFIXES.shells.iter().any(|it| it == name);
        let valued = PREFIXES.wrappers.get(name).or(is_shell.then_some(&PREFIXES.shell_options));
        if is_assignment(&word.text) {
            command.assignments.push(word.text.clone());
        } else if name == "eval" {
            return script(&words[start + 1..], &command, line, depth);
        } else if let Some(given) = foreign_script(&words[start..]) {
            return script(&given, &command, line, depth);
        } else if let Some(valued) = valued {
            let mut letters = String::new();
            while let Some(option) = words.get(start + 1).filter(|it| it.text.starts_with('-')) {
                start += 1 + usize::from(valued.contains(&option.text));
                letters.extend(Some(&*option.text).filter(|it| !it.starts_with("--")));
            }
            // These only look the command up, or check its syntax.
            if (name == "command" && letters.contains(['v', 'V']))
                || (is_shell && letters.contains('n'))
            {
                return Vec::new();
            }
            if is_shell && letters.contains('c') {
                let given = words.get(start + 1..start + 2).unwrap_or_default();
                return script(given, &command, line, depth);
            }
            // Its time limit.
            start += usize::from(name == "timeout");
        } else if !PREFIXES.keywords.contains(&word.text) {
            command.words = words.split_off(start);
            command.prefix = words;
            if command.program() == "export" {
                command.assignments.extend(command.words[1..].iter().map(|it| it.text.clone()));
            }
            return vec![command];
        }
        start += 1;
    }
    Vec::new()
}

/// The words after `powershell -Command` or `cmd /c`, for a POSIX shell.
fn foreign_script(words: &[Word]) -> Option<Vec<Word>> {
    let is_among =
        |list: &[String], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let (shell, rest) = words.split_first()?;
    // As a client gives it, the shell has its whole Windows path.
    let name = program_name(shell.text.rsplit('\\').next()?);
    let rest = is_among(&PREFIXES.other_shells, name).then_some(rest)?;
    let option = rest.iter().position(|it| is_among(&PREFIXES.line_options, &it.text))?;
    let translated = |it: &Word| Word { text: from_powershell(&it.text), span: it.span.clone() };
    Some(rest[option + 1..].iter().map(translated).collect())
}

/// The commands of the script that `words` of `line` make up, and that `outer` runs.
fn script(words: &[Word], outer: &Command, line: &str, depth: usize) -> Vec<Command> {
    let text = words.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" ");
    let start = words.first().map_or(0, |it| it.span.start);
    let is_verbatim = line[start..].starts_with(&text);
    // Only memcard's own variables are of interest, and copying all could take quadratic time.
    let inherited =
        outer.assignments.iter().rfind(|it| it.starts_with("MEMCARD_ALLOW") && it.len() < 64);
    let mut commands = list(&mut Cursor { line: &text, at: 0 }, None, depth + 1);
    for command in &mut commands {
        command.assignments.extend(inherited.cloned());
        for Word { span, .. } in command.prefix.iter_mut().chain(&mut command.words) {
            *span = if is_verbatim { start + span.start..start + span.end } else { start..start };
        }
    }
    commands
}
