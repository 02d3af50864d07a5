//! Which folds are closed, and the keys that change that.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::View;
use crate::document::{Direction, Place, Position};

/// A stretch of lines that can close into one row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fold {
    pub(crate) kind: FoldKind,
    pub(super) start: Place,
    /// The line that stands for it.
    pub(super) head: Place,
    pub(super) starts_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FoldKind {
    Region,
    /// A block, frame or table.
    Part,
    /// Frames that are a recursion, a library's, or without symbols.
    Run,
    /// This many threads that the filter hides.
    Filtered(usize),
    /// This many rows of a comparison that are the same on both sides.
    Unchanged(usize),
}

impl Fold {
    pub(super) fn is_part_or_run(&self) -> bool {
        matches!(self.kind, FoldKind::Part | FoldKind::Run)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Level {
    #[default]
    AsOpened,
    AllOpen,
    PartsClosed,
    AllClosed,
}

/// A level for the whole document, and the exceptions made since it was chosen.
#[derive(Clone, Default)]
pub(super) struct Folds {
    level: Level,
    exceptions: FxHashMap<(Place, FoldKind), bool>,
    /// The ellipses within lines that were opened.
    pub(super) opened: Rc<FxHashSet<Position>>,
}

impl Folds {
    pub(super) fn is_closed(&self, fold: &Fold) -> bool {
        self.exceptions.get(&(fold.start, fold.kind)).copied().unwrap_or(match self.level {
            Level::AsOpened => fold.starts_closed,
            Level::AllOpen => false,
            Level::PartsClosed => fold.kind != FoldKind::Region || fold.starts_closed,
            Level::AllClosed => true,
        })
    }
}

impl View {
    pub(super) fn set_fold(&mut self, fold: &Fold, closed: bool) {
        if self.spot.folds.is_closed(fold) != closed {
            Rc::make_mut(&mut self.spot.folds).exceptions.insert((fold.start, fold.kind), closed);
        }
    }

    /// Opens the folds that hide a byte.
    pub(super) fn reveal(&mut self, place: Place, column: u32) {
        let cell = self.cell_at(place);
        self.hides_absent &= !super::rows::is_absent_local(&cell.section, cell.line);
        // Folds nest no deeper: a pair, a run of blocks, a block and a stretch of it.
        for _ in 0..4 {
            let row = self.row_at(place);
            let Some(fold) = row.closed else { return };
            let shows_it = |cell: &super::Cell| {
                let section = &cell.section;
                let position = section.text.line_span(section.line_at(place)).start + column;
                section.region.file == place.file
                    && section.bytes.contains(&place.offset)
                    && row.shown(cell).spans().any(|span| span.contains(position))
            };
            if row.cells().any(shows_it) {
                return;
            }
            self.set_fold(&fold, false);
        }
    }

    pub(super) fn toggle_fold(&mut self) {
        let row = self.cursor_row();
        match row.closed.or(row.heads).or(row.innermost) {
            Some(fold) => self.set_fold(&fold, row.closed.is_none()),
            None => self.say("Nothing to fold here."),
        }
        self.settle_in_folds();
    }

    /// Closes the open fold around the cursor's row, which may itself be closed.
    pub(super) fn close_around(&mut self) {
        match self.cursor_row().innermost {
            Some(fold) => self.set_fold(&fold, true),
            None => self.say("Nothing around this can close."),
        }
        self.settle_in_folds();
    }

    pub(super) fn open_ellipsis(&mut self) {
        let folds = Rc::make_mut(&mut self.spot.folds);
        Rc::make_mut(&mut folds.opened).insert(self.spot.cursor);
    }

    /// Goes round from the shortest names to the whole ones.
    pub(super) fn change_depth(&mut self, direction: Direction) {
        const DEPTHS: [u8; 5] = [0, 1, 2, 3, u8::MAX];
        let step = if direction == Direction::Forward { 1 } else { DEPTHS.len() - 1 };
        let at = DEPTHS.iter().position(|&depth| depth == self.depth).unwrap_or(0);
        self.depth = DEPTHS[(at + step) % DEPTHS.len()];
        Rc::make_mut(&mut self.spot.folds).opened = Rc::default();
        self.settle_in_folds();
    }

    pub(super) fn toggle_absent(&mut self) {
        self.hides_absent = !self.hides_absent;
        self.land_on(&self.cursor_row());
        self.keep_cursor_in_sight();
    }

    pub(super) fn close_folds(&mut self) {
        let folds = &self.spot.folds;
        let parts_are_closed =
            folds.exceptions.iter().all(|(&(_, kind), &closed)| closed || kind == FoldKind::Region);
        let again =
            matches!(folds.level, Level::PartsClosed | Level::AllClosed) && parts_are_closed;
        self.set_level(if again { Level::AllClosed } else { Level::PartsClosed });
        if !again {
            self.say("Blocks and frames are closed; zM again closes the units.");
        }
    }

    pub(super) fn open_folds(&mut self) {
        self.set_level(Level::AllOpen);
    }

    fn set_level(&mut self, level: Level) {
        self.spot.folds = Rc::new(Folds { level, ..Folds::default() });
        self.settle_in_folds();
        self.fill_screen();
    }

    pub(super) fn settle_in_folds(&mut self) {
        let row = self.cursor_row();
        if row.closed.is_some() {
            self.land_on(&row);
        }
        self.keep_cursor_in_sight();
    }
}
