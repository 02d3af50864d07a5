//! The diff of lines, as rows of two columns.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::document::{Document, Region};
use crate::source::Text;

/// Unchanged rows that stay in sight beside a change.
const CONTEXT: usize = 3;
/// Folding fewer rows than this saves nothing.
const SHORTEST_STRETCH: usize = 4;

pub(crate) struct Alignment {
    /// At least one.
    pub(crate) rows: Vec<AlignedRow>,
    /// Runs of unchanged rows far from any change, in order.
    pub(crate) quiet_stretches: Vec<Range<usize>>,
    /// For each side, each line's offset in its file with its row, in order.
    row_of_line: [Vec<(u64, usize)>; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct AlignedRow {
    /// Of each side's line in its file. At least one is present.
    pub(crate) offsets: [Option<u64>; 2],
    pub(crate) changed: bool,
}

impl Alignment {
    pub(super) fn new(document: &Document, sides: &[Option<Region>; 2]) -> Self {
        let texts = sides
            .map(|side| side.map(|region| document.text_of(&region, region.start..region.end)));
        let lines = texts.each_ref().map(|text| {
            text.iter().flat_map(Text::lines).map(|(_, line)| line).collect::<Vec<_>>()
        });
        let mut alignment =
            Self { rows: Vec::new(), quiet_stretches: Vec::new(), row_of_line: Default::default() };
        let mut add = |indices: [Option<usize>; 2], changed: bool| {
            let offsets = [0, 1].map(|side| {
                Some(sides[side]?.start + texts[side].as_ref()?.raw_offset(indices[side]? as u32))
            });
            for (side, offset) in offsets.iter().enumerate() {
                alignment.row_of_line[side]
                    .extend(offset.map(|offset| (offset, alignment.rows.len())));
            }
            // Blank lines come and go with a unit's neighbours.
            let is_blank =
                (0..2).all(|side| indices[side].is_none_or(|index| lines[side][index].is_empty()));
            alignment.rows.push(AlignedRow { offsets, changed: changed && !is_blank });
        };
        // Pastes lose indentation, so it is no change.
        for (ranges, same) in
            runs(lines.each_ref().map(|lines| lines.iter().map(|line| line.trim_start())))
        {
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
        alignment.quiet_stretches = quiet_stretches(&alignment.rows);
        alignment
    }

    pub(super) fn changed_lines(&self) -> [u64; 2] {
        [0, 1].map(|side| {
            self.rows.iter().filter(|row| row.changed && row.offsets[side].is_some()).count() as u64
        })
    }

    /// The row of the line that holds an offset of one side's file.
    pub(crate) fn row_at(&self, side: usize, offset: u64) -> usize {
        let lines = &self.row_of_line[side];
        lines[..lines.partition_point(|&(start, _)| start <= offset)]
            .last()
            .map_or(0, |&(_, row)| row)
    }

    /// Whether a row is the first of a run of changes.
    pub(crate) fn starts_change(&self, row: usize) -> bool {
        self.rows[row].changed && (row == 0 || !self.rows[row - 1].changed)
    }
}

/// Both sequences cut into runs that are the same and runs that differ.
pub(super) fn runs<Item: Eq + Hash>(
    [old, new]: [impl Iterator<Item = Item>; 2],
) -> Vec<([Range<usize>; 2], bool)> {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: imara_diff::Interner::new(0),
    };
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

fn side_by_side([mut old, mut new]: [Range<usize>; 2]) -> impl Iterator<Item = [Option<usize>; 2]> {
    std::iter::from_fn(move || Some([old.next(), new.next()]).filter(|row| *row != [None, None]))
}

fn shape(line: &str) -> Vec<u8> {
    line.bytes().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace()).collect()
}

/// The first row stays out of them: it names the unit.
fn quiet_stretches(rows: &[AlignedRow]) -> Vec<Range<usize>> {
    let changes: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].changed).collect();
    let starts = [CONTEXT].into_iter().chain(changes.iter().map(|row| row + 1 + CONTEXT));
    let ends = changes.iter().map(|row| row.saturating_sub(CONTEXT)).chain([rows.len()]);
    let stretches = starts.zip(ends).map(|(start, end)| start..end);
    stretches.filter(|stretch| !changes.is_empty() && stretch.len() >= SHORTEST_STRETCH).collect()
}
