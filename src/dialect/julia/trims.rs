//! What a line of Julia's IR can do without.

use crate::dialect::rules::pattern;
use crate::dialect::syntax::{group_len, outside_literals};
use crate::model::{Noise, Trim, Trims};

pub(super) fn trims(line: &str) -> Trims {
    let (mut trims, mut group_end, mut prefix_end) = (Vec::new(), 0, 0);
    for (at, byte, _) in outside_literals(line) {
        let before = &line.as_bytes()[..at];
        if at >= group_end && (byte == b'{' || byte == b'[' && before.ends_with(b"Any")) {
            group_end = group_len(&line[at..]).map_or(line.len(), |len| at + len);
            trims.push((at..group_end, Trim::Fold));
        }
        let starts_name = before.last().is_none_or(|last| b" ({[,:<".contains(last));
        if byte.is_ascii_uppercase()
            && starts_name
            && at >= prefix_end
            && let Some(parts) = pattern!(r"^((?:[A-Z]\w*\.)+:?)[^.\s]").captures(&line[at..])
            && !line[at + parts[1].len()..].starts_with("jl:")
        {
            prefix_end = at + parts[1].len();
            trims.push((at..prefix_end, Trim::Drop(Noise::Modules)));
        }
    }
    trims
}
