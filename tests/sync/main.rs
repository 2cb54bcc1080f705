//! One source for many agents: drifted copies, export targets, `sync` and `move`.

#[path = "../common/mod.rs"]
mod common;
mod copies;
mod moves;
mod syncs;
mod takes;
mod targets;

use common::Sandbox;
use sha2::Digest;

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

/// Makes it the only review mark of the project.
fn reject(sandbox: &Sandbox, file: &str, sentence: &str) {
    let digest = sha2::Sha256::digest(sentence);
    let key: String = digest[..12].iter().map(|it| format!("{it:02x}")).collect();
    let review = format!("version = 1\n[files.\"{file}\".{key}]\ndecision = \"rejected\"\n");
    sandbox.write(".memcard/review.toml", review);
}
