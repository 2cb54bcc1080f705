//! Runs the examples that each row of the gate table carries.

use super::gate::read_given;
use super::quoted;
use crate::rules::RuleSet;

/// How many examples ran, and a line for each that failed.
pub(crate) fn run(rules: &RuleSet) -> (usize, Vec<String>) {
    let (mut count, mut failures) = (0, Vec::new());
    for (index, row) in rules.rows.iter().enumerate() {
        let examples =
            row.matches.iter().map(|it| (it, true)).chain(row.ignores.iter().map(|it| (it, false)));
        for (example, must_match) in examples {
            count += 1;
            if read_given(&example, rules).rows.iter().any(|found| found.row == index) != must_match
            {
                let fault = if must_match { "does not match" } else { "wrongly matches" };
                failures.push(format!(
                    "{}: rule {} {fault} {}",
                    row.origin,
                    row.id,
                    quoted(&example)
                ));
            }
        }
    }
    (count, failures)
}
