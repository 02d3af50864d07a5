//! The words beside a row: what a closed fold hides, where a statement comes from.

use super::View;
use super::folding::FoldKind;
use super::rows::{Cell, Row};
use crate::dialect::Role;
use crate::document::Meter;
use crate::model::{Block, CallKind, Frame, PartKind, Section, SourceLine, SymbolId, TokenKind};

/// Words in the colours of tokens.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Phrase(pub(crate) Vec<(String, Option<TokenKind>)>);

impl Phrase {
    pub(super) fn with(
        mut self,
        text: impl Into<String>,
        kind: impl Into<Option<TokenKind>>,
    ) -> Self {
        self.0.push((text.into(), kind.into()));
        self
    }

    pub(super) fn faint(self, text: impl Into<String>) -> Self {
        self.with(text, TokenKind::Faint)
    }
}

/// `1 use`, `2 uses`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `unroll.c:19`
pub(super) fn short_place(source: &SourceLine) -> String {
    format!("{}:{}", base_name(&source.file), source.line)
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Names, cut short after a few.
pub(super) fn name_list(section: &Section, ids: impl ExactSizeIterator<Item = SymbolId>) -> String {
    const MOST: usize = 6;
    let more =
        if ids.len() > MOST { format!(" and {} more", ids.len() - MOST) } else { String::new() };
    ids.take(MOST).map(|id| section.name_of(id)).collect::<Vec<_>>().join(" ") + &more
}

/// In text order.
pub(super) fn successors(section: &Section, block: &Block) -> String {
    let mut labels = block.successors.clone();
    labels.sort_by_key(|&label| section.symbol(label).definition);
    name_list(section, labels.into_iter())
}

impl View {
    /// What follows the shown text of a closed row.
    pub(crate) fn closed_summary(&self, row: &Row, cell: &Cell) -> Option<Phrase> {
        let section = &cell.section;
        let part = match row.closed?.kind {
            FoldKind::Region => return Some(self.region_summary(cell)),
            FoldKind::Unchanged(rows) if row.sides.iter().any(Option::is_none) => {
                return Some(Phrase::default().faint(format!(
                    "⋯ {} that the other side does not show",
                    counted(rows, "row")
                )));
            }
            FoldKind::Unchanged(rows) => {
                return Some(
                    Phrase::default().faint(format!("⋯ {}", counted(rows, "unchanged row"))),
                );
            }
            FoldKind::Part => cell.part()?,
        };
        let (PartKind::Block(index), Some(function)) = (part.kind, section.function()) else {
            return (part.kind == PartKind::Table).then(|| {
                Phrase::default()
                    .faint(format!(" … {} of tables", counted(part.lines.len(), "line")))
            });
        };
        let block = &function.blocks[index as usize];
        let statements = function.statements_of(block);
        let calls = section.calls_in(function.span_of(block));
        let calls = calls.iter().filter(|call| call.kind != CallKind::Builtin).count();
        let mut facts = vec![counted(statements.len(), "statement")];
        facts.extend((calls > 0).then(|| counted(calls, "call")));
        facts.extend(self.flow(section).is_loop_header(index).then(|| "↻ loop".to_owned()));
        let label = if part.title.range().is_empty() { section.name_of(block.label) } else { "" };
        let mut phrase = Phrase::default()
            .with(label, TokenKind::Label)
            .faint(format!("  {}", facts.join(" · ")));
        if !block.successors.is_empty() {
            phrase = phrase.faint("  → ").with(successors(section, block), TokenKind::Label);
        }
        Some(phrase)
    }

    fn region_summary(&self, cell: &Cell) -> Phrase {
        let (section, region) = (&cell.section, &cell.section.region);
        let pair = self.comparison().and_then(|comparison| {
            comparison.locate(region).map(|(pair, side)| (&comparison.pairs[pair], side))
        });
        let lines = counted(
            pair.map_or(region.line_count, |(pair, side)| pair.line_count(side)) as usize,
            "line",
        );
        let mut facts = Vec::from_iter(pair.map(|(pair, _)| pair.summary()));
        facts.extend(self.document.stage_of(region));
        facts.extend(section.function().map(|function| counted(function.blocks.len(), "block")));
        facts.push(section.thread().map_or(lines, |thread| counted(thread.frames.len(), "frame")));
        if region.form.role == Role::Text {
            facts.extend(
                section
                    .text
                    .lines()
                    .map(|(_, line)| line.trim())
                    .find(|line| !line.is_empty())
                    .map(|line| line.chars().take(200).collect()),
            );
        }
        let kind = if region.form.is_unit() { TokenKind::Heading } else { TokenKind::Faint };
        Phrase::default()
            .with(self.document.caption(region), kind)
            .faint(format!("  {}", facts.join(" · ")))
    }

    /// What may stand at the right edge of a row, the fullest first.
    pub(crate) fn margin_notes(&self, row: &Row, cell: &Cell) -> Vec<Phrase> {
        let section = &cell.section;
        let part = cell.part().map(|part| part.kind);
        match (row.closed.map(|fold| fold.kind), part, section.thread()) {
            (Some(FoldKind::Part), Some(PartKind::Frame(frame)), Some(thread)) => {
                frame_notes(section, &thread.frames[frame as usize])
            }
            (None, ..) if !self.shows_original => {
                let statement = section
                    .statement_on(cell.line)
                    .filter(|statement| statement.debug_location.is_some());
                let source = statement.and_then(|statement| {
                    self.document.source_of(section, statement, &Meter::quick())
                });
                Vec::from_iter(source.map(|source| {
                    Phrase::default().with(short_place(&source), TokenKind::Location)
                }))
            }
            _ => Vec::new(),
        }
    }

    /// Whether a row has, or hides, a statement with a problem.
    pub(crate) fn has_problem(&self, row: &Row, cell: &Cell) -> bool {
        let Some(function) = cell.section.function() else { return false };
        let statements = match row.closed.map(|fold| fold.kind) {
            None => cell.section.statement_on(cell.line).map_or(&[][..], std::slice::from_ref),
            Some(FoldKind::Region) => &function.statements,
            Some(FoldKind::Part) => match cell.part().map(|part| part.kind) {
                Some(PartKind::Block(block)) => {
                    function.statements_of(&function.blocks[block as usize])
                }
                _ => &[],
            },
            Some(FoldKind::Unchanged(_)) => &[],
        };
        statements.iter().any(|statement| !statement.flags.is_empty())
    }
}

fn frame_notes(section: &Section, frame: &Frame) -> Vec<Phrase> {
    let place = frame.location.map(|location| short_place(&section.source_line(location)));
    let place = place.or(frame.library.map(|library| base_name(section.str(library)).to_owned()));
    let locals = (!frame.locals.is_empty()).then(|| counted(frame.locals.len(), "local") + "  ");
    let note = |locals: Option<&str>, place: Option<&str>| {
        Phrase::default().faint(locals.unwrap_or("")).with(place.unwrap_or(""), TokenKind::Location)
    };
    vec![
        note(locals.as_deref(), place.as_deref()),
        note(None, place.as_deref()),
        note(locals.as_deref(), None),
    ]
}
