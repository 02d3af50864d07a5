//! The help screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Clear;

use super::keymap::{Command, GROUPS};
use super::panel::draw_rule;
use super::text::{clipped, draw_line, wrapped};
use super::theme::{Element, Theme};

const INTRODUCTION: &str = include_str!("../../assets/help-intro.txt");
pub(super) const MOUSE: &str = "The wheel scrolls. A click selects a name and a second click follows it; a click in the gutter folds, and the right button goes back. Hold Shift to select text.";
const GUTTER: &str = "! marks a problem, ? a lesser one, and $ a cost. In a comparison ~ is changed, + added, - removed, and < and > are the two ends of a move. ▾ is an open fold and ▸ a closed one. Lines join branches to their blocks, and ↓ or ↑ is a branch to a block out of sight.";
const KEYS_WIDTH: usize = 27;

/// What stands in the left column, in what style, and the rest of the line.
type HelpLine = (String, Element, String);

fn lines(width: u16) -> Vec<HelpLine> {
    let width = usize::from(width).saturating_sub(2);
    let mut lines = Vec::new();
    let mut add = |lead: &str, lead_width: usize, element: Element, text: &str| {
        for (position, line) in
            wrapped(text, width.saturating_sub(lead_width)).into_iter().enumerate()
        {
            lines.push((
                format!(" {:lead_width$}", if position == 0 { lead } else { "" }),
                element,
                line,
            ));
        }
    };
    for (source, difference) in INTRODUCTION.lines().filter_map(|line| line.split_once(": ")) {
        add(source, 14, Element::Bar, difference);
    }
    for group in GROUPS {
        add("", 0, Element::Bar, "");
        add(group.title, 0, Element::Bar, "");
        for command in group.commands {
            add(
                &command.keys().collect::<Vec<_>>().join(" "),
                KEYS_WIDTH,
                Element::Key,
                command.help,
            );
        }
    }
    add("", 0, Element::Bar, "");
    add("Gutter", 14, Element::Bar, GUTTER);
    add("Mouse", 14, Element::Bar, MOUSE);
    lines
}

pub(super) fn line_count(width: u16) -> usize {
    lines(width).len()
}

pub(super) fn draw(frame: &mut Frame, area: Rect, scroll: usize, theme: &Theme) {
    for (row, (lead, element, text)) in lines(area.width).into_iter().skip(scroll).enumerate() {
        draw_line(frame, area, row, vec![Span::styled(lead, theme.of(element)), Span::raw(text)]);
    }
}

/// How a half-typed sequence of keys can go on, over the bottom of `area`.
pub(super) fn draw_continuations(frame: &mut Frame, area: Rect, prefix: &str, theme: &Theme) {
    let line = |command: &Command| {
        let keys: Vec<&str> =
            command.keys().filter(|keys| keys.len() == 2 && keys.starts_with(prefix)).collect();
        let lead = Span::styled(format!(" {:7}", keys.join(" ")), theme.of(Element::Key));
        (!keys.is_empty()).then(|| clipped(vec![lead, Span::raw(command.help)], area.width.into()))
    };
    let lines: Vec<_> = GROUPS.iter().flat_map(|group| group.commands).filter_map(line).collect();
    let height = area.height.min(lines.len() as u16 + 1);
    let area = Rect { y: area.bottom() - height, height, ..area };
    frame.render_widget(Clear, area);
    draw_rule(frame, area, "", "", theme);
    lines.into_iter().enumerate().for_each(|(row, line)| draw_line(frame, area, row + 1, line));
}
