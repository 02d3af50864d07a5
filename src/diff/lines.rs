//! The diff of lines: for text and backtraces, and where structure is not wanted or too large.

use std::hash::Hash;
use std::ops::Range;
use std::sync::LazyLock;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

use regex::Regex;

use super::alignment::{Alignment, side_by_side};
use super::{Compared, EditKind, LineEdit};
use crate::document::{Document, Region};
use crate::source::Text;

static ADDRESSES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("0x0*[1-7][0-9a-f]{8,11}(?-u:\\b)").expect("the pattern is valid"));

/// Addresses count only if `is_literal`.
pub(super) fn compare(
    document: &Document,
    sides: &[Option<Region>; 2],
    is_literal: bool,
) -> Compared {
    let texts = sides.map(|side| {
        side.map(|region| (region, document.text_of(&region, region.start..region.end)))
    });
    let lines = texts.each_ref().map(|side| {
        side.iter().flat_map(|(_, text)| text.lines()).map(|(_, line)| line).collect::<Vec<_>>()
    });
    let (mut alignment, mut edits) = (Alignment::default(), Vec::new());
    let mut add = |indices: [Option<usize>; 2], changed: bool| {
        let each = |read: fn(&Region, &Text, u32) -> u64| {
            [0, 1].map(|side| {
                texts[side]
                    .as_ref()
                    .zip(indices[side])
                    .map(|((region, text), line)| read(region, text, line as u32))
            })
        };
        // Blank lines come and go with a unit's neighbours.
        let is_blank =
            (0..2).all(|side| indices[side].is_none_or(|index| lines[side][index].is_empty()));
        let change = (changed && !is_blank).then(|| EditKind::between(&indices));
        alignment.push(each(|region, text, line| region.start + text.raw_offset(line)), change);
        edits.extend(change.map(|kind| {
            LineEdit::new(
                kind,
                each(|region, text, line| region.first_line + text.raw_index(line) + 1),
            )
        }));
    };
    let addresses = (!is_literal).then(|| &*ADDRESSES);
    // Pastes lose indentation, so it is no change.
    for (ranges, same) in runs(lines.each_ref().map(|lines| {
        lines.iter().map(|line| {
            addresses.map_or(line.trim_start().into(), |pattern| {
                pattern.replace_all(line.trim_start(), "0x")
            })
        })
    })) {
        if same {
            side_by_side(ranges).for_each(|indices| add(indices, false));
            continue;
        }
        // Within a change, lines that differ only in their numbers belong on one row.
        let shapes =
            [0, 1].map(|side| lines[side][ranges[side].clone()].iter().map(|line| shape(line)));
        for (inner, _) in runs(shapes) {
            let shifted = [0, 1].map(|side| {
                ranges[side].start + inner[side].start..ranges[side].start + inner[side].end
            });
            side_by_side(shifted).for_each(|indices| add(indices, true));
        }
    }
    Compared { alignment: alignment.finish(), edits, matching: None, note: None }
}

/// Both sequences cut into runs that are the same and runs that differ.
pub(super) fn runs<Item: Eq + Hash>(
    [old, new]: [impl Iterator<Item = Item>; 2],
) -> Vec<([Range<usize>; 2], bool)> {
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) };
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let mut runs = Vec::new();
    let mut done = [0, 0];
    for hunk in diff.hunks() {
        let [old, new] =
            [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize);
        runs.push(([done[0]..old.start, done[1]..new.start], true));
        done = [old.end, new.end];
        runs.push(([old, new], false));
    }
    runs.push(([done[0]..input.before.len(), done[1]..input.after.len()], true));
    runs
}

fn shape(line: &str) -> Vec<u8> {
    line.bytes().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace()).collect()
}
