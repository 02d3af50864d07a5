//! The listing as a chain of rows. A row is found from any place in it, and knows its neighbours,
//! so the cost of a screen never depends on the size of the file or on what is folded.

use std::ops::Range;
use std::sync::Arc;

use super::View;
use super::folding::{Fold, FoldKind};
use super::paired::OldNames;
use crate::dialect::Role;
use crate::diff::EditKind;
use crate::document::{Direction, Loaded, Place};
use crate::model::{Part, PartKind};
use crate::source::Span;

#[derive(Clone)]
pub(crate) struct Row {
    /// The second is used only in a comparison. At least one is present.
    pub(crate) sides: [Option<Cell>; 2],
    /// The fold that this row stands for.
    pub(crate) closed: Option<Fold>,
    /// The open fold that starts here.
    pub(crate) heads: Option<Fold>,
    /// The smallest open fold around it.
    pub(super) innermost: Option<Fold>,
    pub(crate) change: Option<EditKind>,
    /// Whether a closed frame must leave out scopes to have room for its source line.
    pub(super) is_cramped: bool,
    /// Orders rows. Bytes of the file, or in a comparison a pair and a range of its rows.
    pub(super) extent: (usize, Range<u64>),
}

/// One line of one file.
#[derive(Clone)]
pub(crate) struct Cell {
    pub(crate) section: Arc<Loaded>,
    pub(crate) line: u32,
    pub(super) old_names: Option<OldNames>,
}

impl Cell {
    pub(crate) fn place(&self) -> Place {
        self.section.place(self.line)
    }

    pub(super) fn part(&self) -> Option<&Part> {
        self.section.part_at(self.line).map(|index| &self.section.model.parts[index])
    }

    pub(crate) fn span(&self) -> Span {
        self.section.text.line_span(self.line)
    }
}

impl Row {
    pub(super) fn cells(&self) -> impl DoubleEndedIterator<Item = &Cell> {
        self.sides.iter().flatten()
    }

    /// That side's line, or the other's where it has none.
    pub(super) fn cell(&self, side: usize) -> &Cell {
        self.sides[side].as_ref().or(self.cells().next()).expect("a row has a side")
    }

    pub(super) fn order(&self) -> (usize, u64) {
        (self.extent.0, self.extent.1.start)
    }
}

impl View {
    pub(super) fn cell_at(&self, place: Place) -> Cell {
        let section = self.document.section_at(place);
        Cell { line: section.line_at(place), section, old_names: None }
    }

    pub(super) fn is_cramped(&self) -> bool {
        self.geometry.text_width < 100
    }

    pub(super) fn cursor_row(&self) -> Row {
        self.row_at(self.spot.cursor.place)
    }

    pub(super) fn row_at(&self, place: Place) -> Row {
        match self.comparison() {
            Some(comparison) => self.paired_row_at(comparison, place),
            None => self.plain_row_at(place),
        }
    }

    pub(super) fn next_row(&self, row: &Row, direction: Direction) -> Option<Row> {
        if let Some(comparison) = self.comparison() {
            return self.next_paired_row(comparison, row, direction);
        }
        let (file, bytes) = &row.extent;
        let offset = match direction {
            Direction::Forward => {
                Some(bytes.end).filter(|&end| end < self.document.index(*file).scanned_bytes())?
            }
            Direction::Backward => bytes.start.checked_sub(1)?,
        };
        Some(self.plain_row_at(Place { file: *file, offset }))
    }

    /// `row` and the rows beyond it.
    pub(super) fn rows_from(&self, row: Row, direction: Direction) -> impl Iterator<Item = Row> {
        let (mut first, mut latest) = (Some(row), None);
        std::iter::from_fn(move || {
            latest = first.take().or_else(|| self.next_row(latest.as_ref()?, direction));
            latest.clone()
        })
    }

    fn plain_row_at(&self, place: Place) -> Row {
        let cell = self.cell_at(place);
        let (section, file) = (&cell.section, place.file);
        let region = section.region;
        let start_of = |line: u32| {
            if line < section.text.line_count() {
                section.place(line).offset
            } else {
                section.bytes.end
            }
        };
        let is_whole = section.bytes.start == region.start;
        let region_fold = (region.line_count > 1).then(|| Fold {
            kind: FoldKind::Region,
            start: region.place(),
            head: if is_whole { section.place(section.head_line()) } else { region.place() },
            starts_closed: region.form.role == Role::Furniture,
        });
        let part = section.part_at(cell.line).map(|index| &section.model.parts[index]);
        let part =
            part.filter(|part| part.lines.len() > 1 || matches!(part.kind, PartKind::Frame(_)));
        let part_fold = part.map(|part| Fold {
            kind: FoldKind::Part,
            start: section.place(part.lines.start),
            head: section.place(section.head_of(part)),
            starts_closed: !matches!(part.kind, PartKind::Block(_)),
        });
        let is_closed = |fold: &Fold| self.spot.folds.is_closed(fold);
        let (closed, bytes) =
            match (region_fold.filter(is_closed), part_fold.filter(is_closed).zip(part)) {
                (Some(fold), _) => (Some(fold), region.start..region.end),
                (_, Some((fold, part))) => {
                    (Some(fold), fold.start.offset..start_of(part.lines.end))
                }
                _ => (None, start_of(cell.line)..start_of(cell.line + 1)),
            };
        let here = cell.place();
        Row {
            heads: [part_fold, region_fold].into_iter().flatten().find(|fold| fold.head == here),
            innermost: part_fold.or(region_fold),
            sides: [Some(closed.map_or(cell, |fold| self.cell_at(fold.head))), None],
            closed,
            change: None,
            is_cramped: self.is_cramped(),
            extent: (file, bytes),
        }
    }
}
