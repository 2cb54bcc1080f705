//! The time from a key to its letter on screen, in the real binary, on a 2,000-line file.
//!
//! `cargo bench --bench keystroke [-- FILE]` uses generated text unless it is given a file.

#[cfg(unix)]
#[path = "../tests/common/mod.rs"]
mod common;

#[cfg(not(unix))]
fn main() {
    eprintln!("this benchmark needs a Unix pseudo-terminal");
}

#[cfg(unix)]
fn main() {
    use std::time::{Duration, Instant};

    let given = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let text = given.map_or_else(generated, |path| std::fs::read_to_string(path).unwrap());
    let sandbox = common::Sandbox::with("card.md", &text);
    let mut terminal = common::terminal::Terminal::start(&sandbox, &["card.md"], &[]);
    terminal.sees("Ledger").send(&"j".repeat(800)).send("i").sees(" EDIT ");

    let (mut to_letter, mut to_verdict) = (Vec::new(), Vec::new());
    for _ in 0..25 {
        terminal.send("\r\x1b[A");
        let mut typed = String::new();
        for key in "Zap_the_old_backups.".chars() {
            std::thread::sleep(Duration::from_millis(30));
            typed.push(key);
            let start = Instant::now();
            let on_cursor_row = |screen: &vt100::Screen| {
                let (row, column) = screen.cursor_position();
                screen.contents_between(row, 0, row, column).ends_with(&format!(" {typed}"))
            };
            terminal.send(&key.to_string()).until(&typed, on_cursor_row);
            to_letter.push(start.elapsed());
            terminal.until("a verdict", |screen| {
                !screen.contents_between(0, 0, 0, 60).contains("CHECKING")
            });
            to_verdict.push(start.elapsed());
        }
        terminal.send("\x1b[H");
    }
    for (name, mut times) in [("key to letter", to_letter), ("key to verdict", to_verdict)] {
        times.sort();
        let (median, slow) = (times[times.len() / 2], times[times.len() * 99 / 100]);
        println!(
            "{name}: median {median:.1?}, 99th percentile {slow:.1?} ({} keys, {} lines)",
            times.len(),
            text.lines().count()
        );
    }
}

#[cfg(unix)]
fn generated() -> String {
    let line = |n: usize| match n % 10 {
        0 => format!("## Service {n}"),
        1 => format!("The worker {n} reads its queue and writes the results to `out/{n}.json`."),
        2 => format!("- Never deploy service {n} without approval from the on-call engineer."),
        3 => format!(
            "- Run `make test-{n}` before you commit, and fix every warning that it prints."
        ),
        4 => format!("- Keep functions in module {n} under 40 lines. Prefer early returns."),
        5 => format!("- Use the shared logger for job {n}, not print statements."),
        6 => format!("- Ask before deleting the backups of table {n}."),
        7 => format!("- Push branch {n} when the tests pass; do not rebase it afterwards."),
        _ => String::new(),
    };
    (0..2000).map(|n| line(n) + "\n").collect()
}
