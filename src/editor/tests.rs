use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn typed(text: &str) -> Editor {
    let mut editor = Editor::new(String::new());
    text.chars().for_each(|c| editor.type_char(c));
    editor
}

fn wrapped(text: &str, width: usize) -> Vec<&str> {
    rows::wrap(text, 0..text.len(), width).into_iter().map(|row| &text[row.span]).collect()
}

#[test]
fn undo_takes_back_a_word_or_a_whole_paste() {
    let mut editor = typed("use tabs");
    editor.paste("\none\ntwo");
    for expected in ["use tabs", "use", ""] {
        assert!(editor.undo());
        assert_eq!(editor.text(), expected);
    }
    assert!(!editor.undo());
    assert!(editor.redo() && editor.redo());
    assert_eq!((editor.text(), editor.cursor()), ("use tabs", 8));
}

#[test]
fn new_lines_take_the_line_end_of_the_file() {
    let mut editor = Editor::field("a\r\nb");
    editor.new_line();
    editor.paste("c\nd\re");
    assert_eq!(editor.text(), "a\r\nb\r\nc\r\nd\r\ne");
    editor.delete(Motion::Left);
    editor.delete(Motion::Left);
    assert_eq!(editor.text(), "a\r\nb\r\nc\r\nd");
}

#[test]
fn the_cursor_moves_by_grapheme_and_by_word() {
    let mut editor = Editor::field("go e\u{301}👨‍👩‍👧 now");
    editor.go(Motion::WordLeft, false);
    editor.go(Motion::Left, false);
    editor.delete(Motion::Left);
    assert_eq!(editor.text(), "go e\u{301} now");
    editor.go(Motion::Left, true);
    editor.type_char('x');
    assert_eq!(editor.text(), "go x now");
}

#[test]
fn moving_down_keeps_the_column_across_short_and_wide_rows() {
    let mut editor = Editor::new("abcdef\nx\n日本語です".into());
    editor.place_cursor(4, false);
    editor.go_by_rows(1, 20, false);
    editor.go_by_rows(1, 20, false);
    assert_eq!(&editor.text()[editor.cursor()..], "語です");
}

#[test]
fn rows_break_at_spaces_and_never_split_a_wide_character() {
    assert_eq!(wrapped("- one two three", 9), ["- one two ", "three"]);
    assert_eq!(wrapped("abcd日本", 5), ["abcd", "日本"]);
    assert_eq!(wrapped("", 5), [""]);
}

#[test]
fn search_goes_round_the_end() {
    let (editor, pattern) = (Editor::new("a b a".into()), regex::Regex::new("a").unwrap());
    assert_eq!(editor.find(&pattern, 1, false), Some(4..5));
    assert_eq!(editor.find(&pattern, 5, false), Some(0..1));
    assert_eq!(editor.find(&pattern, 0, true), Some(4..5));
}

#[test]
fn indenting_a_selection_is_one_step() {
    let mut editor = Editor::new("a\nb\nc".into());
    editor.select(0..3);
    editor.shift_lines(false);
    assert_eq!(editor.text(), "  a\n  b\nc");
    editor.shift_lines(true);
    assert_eq!(editor.text(), "a\nb\nc");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn rows_cover_the_line_and_fit(text in "(a|word| |日|\t|\u{301}|\u{1b}){0,40}", width in 0_usize..24) {
        let rows = rows::wrap(&text, 0..text.len(), width);
        prop_assert_eq!(rows.iter().map(|row| &text[row.span.clone()]).collect::<String>(), text.clone());
        for row in rows.iter().filter(|row| rows::glyphs(&text, row.span.clone()).count() > 1) {
            prop_assert!(row.column_of(&text, row.span.end) <= width + 1);
        }
    }

    #[test]
    fn undoing_everything_restores_the_text(
        start in "(a| |日|\n|\r|\r\n){0,12}",
        steps in prop::collection::vec((0_u8..8, 0_usize..30), 0..30),
    ) {
        let mut editor = Editor::new(start.clone());
        for (step, offset) in steps {
            match step {
                0 => editor.type_char('é'),
                1 => editor.new_line(),
                2 => editor.delete(Motion::Left),
                3 => editor.delete(Motion::WordRight),
                4 => editor.place_cursor(offset, offset % 2 == 0),
                5 => editor.shift_lines(offset % 2 == 0),
                6 => drop(editor.undo()),
                _ => editor.paste("x\ny"),
            }
        }
        while editor.undo() {}
        prop_assert_eq!(editor.text(), start);
    }
}
