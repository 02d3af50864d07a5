//! The rows of a comparison, and moving through its changes.

use std::sync::Arc;

use super::View;
use super::folding::{Fold, FoldKind};
use super::rows::Row;
use crate::diff::Comparison;
use crate::document::{Direction, Place};

impl View {
    pub(super) fn show_comparison(&mut self, comparison: Comparison) {
        let comparison = Arc::new(comparison);
        self.comparison = Some(Arc::clone(&comparison));
        self.history = Default::default();
        let first = self.paired_row(&comparison, 0, 0);
        self.spot = Default::default();
        self.spot.top = first.cell(0).place();
        self.land_on(&first);
        let changed = |only_units: bool| {
            comparison
                .pairs
                .iter()
                .position(|pair| !pair.is_same() && (!only_units || pair.region().form.is_unit()))
        };
        match changed(true).or(changed(false)) {
            Some(pair) => {
                let rows = &comparison.pairs[pair].alignment(&self.document).rows;
                self.spot.top = self.paired_row(&comparison, pair, 0).cell(0).place();
                self.show_change(
                    &comparison,
                    pair,
                    rows.iter().position(|row| row.changed).unwrap_or(0),
                );
                self.fill_screen();
            }
            None => self.say("The two files are the same."),
        }
    }

    pub(super) fn paired_row_at(&self, comparison: &Comparison, place: Place) -> Row {
        let region = self.document.region_at(place);
        let pair = comparison.pair_index(&region);
        let is_closed =
            self.pair_fold(comparison, pair).is_some_and(|fold| self.spot.folds.is_closed(&fold));
        let row = if is_closed {
            0
        } else {
            comparison.pairs[pair].alignment(&self.document).row_at(place.file, place.offset)
        };
        self.paired_row(comparison, pair, row)
    }

    pub(super) fn next_paired_row(
        &self,
        comparison: &Comparison,
        row: &Row,
        direction: Direction,
    ) -> Option<Row> {
        let (pair, rows) = &row.extent;
        let is_last = || {
            rows.end == u64::MAX
                || rows.end as usize >= comparison.pairs[*pair].alignment(&self.document).rows.len()
        };
        let (pair, row) = match direction {
            Direction::Forward if is_last() => {
                (Some(pair + 1).filter(|&next| next < comparison.pairs.len())?, 0)
            }
            Direction::Forward => (*pair, rows.end as usize),
            Direction::Backward if rows.start == 0 => (pair.checked_sub(1)?, usize::MAX),
            Direction::Backward => (*pair, rows.start as usize - 1),
        };
        Some(self.paired_row(comparison, pair, row))
    }

    fn pair_fold(&self, comparison: &Comparison, pair: usize) -> Option<Fold> {
        let pair = &comparison.pairs[pair];
        let region = pair.region();
        let fold = Fold {
            kind: FoldKind::Region,
            start: region.place(),
            head: self.document.head_of(region),
            starts_closed: pair.is_same(),
        };
        pair.sides.iter().flatten().any(|side| side.line_count > 1).then_some(fold)
    }

    /// A row past the pair's end stands for its last.
    pub(super) fn paired_row(&self, comparison: &Comparison, pair_index: usize, row: usize) -> Row {
        let pair = &comparison.pairs[pair_index];
        let pair_fold = self.pair_fold(comparison, pair_index);
        if let Some(fold) = pair_fold.filter(|fold| self.spot.folds.is_closed(fold)) {
            let sides = pair
                .sides
                .map(|side| side.map(|region| self.cell_at(self.document.head_of(&region))));
            let extent = (pair_index, 0..u64::MAX);
            return Row {
                sides,
                closed: Some(fold),
                heads: None,
                innermost: None,
                changed: !pair.is_same(),
                is_cramped: self.is_cramped(),
                extent,
            };
        }
        let alignment = pair.alignment(&self.document);
        let row = row.min(alignment.rows.len() - 1);
        let places = |row: usize| {
            [0, 1]
                .map(|file| alignment.rows[row].offsets[file].map(|offset| Place { file, offset }))
        };
        let stretches = &alignment.quiet_stretches;
        let stretch = stretches
            .get(stretches.partition_point(|stretch| stretch.end <= row))
            .filter(|stretch| stretch.contains(&row));
        let stretch_fold = stretch.and_then(|stretch| {
            let start = places(stretch.start).into_iter().flatten().next()?;
            Some(Fold {
                kind: FoldKind::Unchanged(stretch.len()),
                start,
                head: start,
                starts_closed: true,
            })
        });
        let closed = stretch_fold.filter(|fold| self.spot.folds.is_closed(fold));
        let rows = stretch.filter(|_| closed.is_some()).cloned().unwrap_or(row..row + 1);
        let places = places(rows.start);
        Row {
            sides: places.map(|place| place.map(|place| self.cell_at(place))),
            closed,
            heads: [stretch_fold, pair_fold]
                .into_iter()
                .flatten()
                .find(|fold| places.contains(&Some(fold.head))),
            innermost: stretch_fold.or(pair_fold),
            changed: alignment.rows[rows.start].changed,
            is_cramped: self.is_cramped(),
            extent: (pair_index, rows.start as u64..rows.end as u64),
        }
    }

    pub(super) fn step_change(&mut self, direction: Direction, times: usize) {
        let Some(comparison) = self.comparison.clone() else {
            return self.say("Nothing is being compared: `irdive diff A B` does that.");
        };
        let from = self.cursor_row();
        let (pair, row) = (from.extent.0, from.extent.1.start as usize);
        let document = Arc::clone(&self.document);
        let changes_in = |pair: usize| {
            let each = &comparison.pairs[pair];
            let alignment = (!each.is_same()).then(|| each.alignment(&document));
            let rows = alignment.into_iter().flat_map(|alignment| {
                (0..alignment.rows.len()).filter(|&row| alignment.starts_change(row))
            });
            rows.map(move |row| (pair, row))
        };
        let target = match direction {
            Direction::Forward => (pair..comparison.pairs.len())
                .flat_map(changes_in)
                .filter(|&at| at > (pair, row))
                .take(times)
                .last(),
            Direction::Backward => (0..=pair)
                .flat_map(changes_in)
                .rev()
                .filter(|&at| at < (pair, row))
                .take(times)
                .last(),
        };
        match (target, direction) {
            (Some((pair, row)), _) => {
                self.record_jump();
                self.show_change(&comparison, pair, row);
            }
            (None, _) if comparison.is_same() => self.say("The two files are the same."),
            (None, Direction::Forward) => self.say("No change below."),
            (None, Direction::Backward) => self.say("No change above."),
        }
    }

    fn show_change(&mut self, comparison: &Comparison, pair: usize, row: usize) {
        if let Some(fold) = self.pair_fold(comparison, pair) {
            self.set_fold(&fold, false);
        }
        self.land_on(&self.paired_row(comparison, pair, row));
        self.bring_cursor_into_sight();
    }
}
