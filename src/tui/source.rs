//! The pane of source code.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::panel::draw_rule;
use super::text::{clipped, draw_line, spans};
use super::theme::{Element, Theme};
use crate::view::Excerpt;

pub(super) fn draw(frame: &mut Frame, area: Rect, excerpt: &Excerpt, theme: &Theme) {
    let Some(rows) = usize::from(area.height).checked_sub(1) else { return };
    draw_rule(frame, area, &excerpt.title, "", theme);
    let digits = excerpt.lines.last().map_or(0, |(number, _)| number.to_string().len());
    let lines = excerpt.lines.iter().enumerate().skip(excerpt.focus.saturating_sub(rows / 2));
    for (row, (at, (number, code))) in lines.take(rows).enumerate() {
        let (sign, style) = if at == excerpt.focus {
            ("→", theme.of(Element::Focus))
        } else {
            (" ", theme.faint())
        };
        let gutter = Span::styled(format!(" {number:>digits$} {sign} "), style);
        let line = [gutter].into_iter().chain(spans(code.clone(), theme)).collect();
        draw_line(frame, area, row + 1, clipped(line, area.width.into()));
    }
}
