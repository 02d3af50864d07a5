//! What a row shows of its text. A closed frame shows its number, a short name and its arguments.

use super::folding::FoldKind;
use super::paired::OldNames;
use super::rows::{Cell, Row};
use crate::model::{Frame, Part, PartKind, Section, TokenKind, bulky_groups};
use crate::source::Span;

pub(crate) struct Shown<'a> {
    pub(super) section: &'a Section,
    pub(super) segments: Vec<Segment>,
    pub(super) old_names: Option<&'a OldNames>,
}

#[derive(Clone, Copy)]
pub(super) enum Segment {
    Text(Span),
    /// Words of our own, which stand for the text from this position on.
    StandIn(&'static str, u32),
}

impl<'a> Shown<'a> {
    pub(super) fn line(section: &'a Section, line: u32) -> Self {
        let span = section.text.line_span(line);
        let indent = lost_indentation(section, line).then_some(Segment::StandIn("  ", span.start));
        Self {
            section,
            old_names: None,
            segments: indent.into_iter().chain([Segment::Text(span)]).collect(),
        }
    }

    /// The stretches of the section's own text.
    pub(super) fn spans(&self) -> impl DoubleEndedIterator<Item = Span> {
        self.segments.iter().filter_map(|segment| match *segment {
            Segment::Text(span) => Some(span),
            Segment::StandIn(..) => None,
        })
    }

    fn frame(section: &'a Section, frame: &Frame, is_cramped: bool) -> Self {
        const LONGEST_CRAMPED_NAME: usize = 34;
        const NUMBER_COLUMNS: &str = "     ";
        let mut shown =
            Self { section, old_names: None, segments: vec![Segment::Text(frame.label)] };
        let padding = &NUMBER_COLUMNS[frame.label.range().len().min(NUMBER_COLUMNS.len() - 1)..];
        shown.segments.push(Segment::StandIn(padding, frame.label.end));
        let Some(name) = frame.function else {
            shown.segments.push(Segment::StandIn("??", frame.label.end));
            return shown;
        };
        let name = match section.tokens_in(name).first() {
            Some(own)
                if is_cramped
                    && own.span.start > name.start
                    && name.range().len() > LONGEST_CRAMPED_NAME =>
            {
                shown.segments.push(Segment::StandIn("…", name.start));
                Span { start: own.span.start, ..name }
            }
            _ => name,
        };
        let mut start = name.start;
        for inside in bulky_groups(section.str(name)) {
            shown.add_joined(Span { start, end: name.start + inside.start as u32 });
            shown.segments.push(Segment::StandIn("…", name.start + inside.start as u32));
            start = name.start + inside.end as u32;
        }
        shown.add_joined(Span { start, ..name });
        if let Some(arguments) = frame.argument_list.filter(|&list| section.str(list) != "()") {
            shown
                .segments
                .extend((arguments.start > name.end).then_some(Segment::StandIn(" ", name.end)));
            shown.add_joined(arguments);
        }
        shown
    }

    /// Adds text that may be wrapped over several lines.
    fn add_joined(&mut self, span: Span) {
        let mut start = span.start as usize;
        for line in self.section.str(span).split('\n') {
            let is_later = start > span.start as usize;
            let indent = if is_later { line.len() - line.trim_start().len() } else { 0 };
            let follows_comma = self.section.text.as_str()[..start].ends_with(",\n");
            self.segments.extend(
                (is_later && follows_comma).then_some(Segment::StandIn(" ", start as u32 - 1)),
            );
            self.segments.push(Segment::Text(Span::new(start + indent, start + line.len())));
            start += line.len() + 1;
        }
    }
}

impl Row {
    pub(crate) fn shown<'a>(&self, cell: &'a Cell) -> Shown<'a> {
        let section: &Section = &cell.section;
        let only =
            |span: Span| Shown { section, old_names: None, segments: vec![Segment::Text(span)] };
        let shown = match self.closed.map(|fold| fold.kind) {
            None => Shown::line(section, cell.line),
            Some(FoldKind::Part) => match (cell.part(), section.thread()) {
                (Some(Part { kind: PartKind::Frame(frame), .. }), Some(thread)) => {
                    Shown::frame(section, &thread.frames[*frame as usize], self.is_cramped)
                }
                (part, _) => only(part.map_or(cell.span(), |part| part.title)),
            },
            Some(_) => only(Span { end: cell.span().start, ..cell.span() }),
        };
        Shown { old_names: cell.old_names.as_ref(), ..shown }
    }
}

/// Pastes lose indentation, and without it a block's first line does not stand out.
fn lost_indentation(section: &Section, line: u32) -> bool {
    let Some(part) = section.part_at(line).map(|part| &section.model.parts[part]) else {
        return false;
    };
    let is_inside = line != section.head_of(part) || part.title.range().is_empty();
    let first_token = section.token_at(section.text.line_span(line).start);
    let has_own_margin = first_token.is_some_and(|token| {
        token.kind == TokenKind::Faint && section.str(token.span).ends_with(' ')
    });
    is_inside
        && section.text.line(line).starts_with(|first: char| first.is_ascii_graphic())
        && !has_own_margin
}
