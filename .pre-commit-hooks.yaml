# It runs on every commit, since deleting a source file can make a memory file untrue.
- id: memcard
  name: memcard
  description: Audit CLAUDE.md, AGENTS.md and the other files that coding agents obey
  entry: memcard audit --quiet --allow-empty
  language: rust
  pass_filenames: false
  always_run: true
