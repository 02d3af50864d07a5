//! Text that is no dump.

use super::{Form, Opening, Role, Verdict};

pub(crate) static TEXT: Form = Form::PLAIN;

/// Copying a web page's code listing can put all its line numbers first. The state is the latest
/// number, and the column must start at 1.
static NUMBER_COLUMN: Form = Form {
    role: Role::Furniture,
    noun: "line numbers",
    read: |latest, line| match super::syntax::number(line.text) {
        Some((number, [])) if number == latest.wrapping_add(1) => {
            *latest = number;
            Verdict::Body
        }
        _ => Verdict::Ends,
    },
    keeps: |latest| latest >= 5,
    ..Form::PLAIN
};

pub(super) fn opens(line: &[u8]) -> Option<Opening<'_>> {
    (line == b"1").then(|| NUMBER_COLUMN.opening().with_state(1))
}
