//! The prompts, and moving to matches and mentions.

use tui_input::{Input, InputRequest};

use super::{Action, Overlay, View};
use crate::document::{Direction, Document, Meter, Pattern};

pub(crate) struct Prompt {
    pub(crate) input: Input,
    asking: Asking,
}

#[derive(Clone, Copy)]
pub(super) enum Asking {
    Line,
    Search(Direction),
    Filter,
    /// Which line of which file the cursor's line is.
    SourceLine,
}

impl Prompt {
    pub(crate) fn sign(&self) -> &'static str {
        match self.asking {
            Asking::Line => ":",
            Asking::Search(_) => "/",
            Asking::Filter => "threads with: ",
            Asking::SourceLine => "this line is FILE:LINE: ",
        }
    }
}

impl View {
    pub(super) fn open_prompt(&mut self, asking: Asking) {
        self.open_filled_prompt(asking, String::new());
    }

    pub(super) fn open_filled_prompt(&mut self, asking: Asking, text: String) {
        self.overlay = Some(Overlay::Prompt(Prompt { input: Input::new(text), asking }));
    }

    /// Whether keys are text, not commands.
    pub(crate) fn is_typing(&self) -> bool {
        match &self.overlay {
            Some(Overlay::Prompt(_)) => true,
            Some(Overlay::Picker(picker)) => picker.filter.is_some(),
            _ => false,
        }
    }

    pub(crate) fn edit(&mut self, request: InputRequest) {
        self.touch();
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt))
                if prompt.input.value().is_empty() && request == InputRequest::DeletePrevChar =>
            {
                self.overlay = None
            }
            Some(Overlay::Prompt(prompt)) => drop(prompt.input.handle(request)),
            Some(Overlay::Picker(picker)) => {
                let Some(filter) = &mut picker.filter else { return };
                match (
                    filter.handle(request).is_some_and(|changed| changed.value),
                    picker.is_finder,
                ) {
                    (false, _) => {}
                    (true, false) => picker.apply_filter(),
                    (true, true) => {
                        let query = filter.value().to_owned();
                        self.find(query);
                    }
                }
            }
            _ => {}
        }
    }

    /// Enter, while typing.
    pub(crate) fn submit(&mut self) {
        let Some(Overlay::Prompt(prompt)) =
            self.overlay.take_if(|overlay| matches!(overlay, Overlay::Prompt(_)))
        else {
            return self.act(Action::Follow, None);
        };
        match (prompt.asking, prompt.input.value()) {
            (Asking::Filter, text) => self.filter_threads(text),
            (Asking::SourceLine, text) => self.point_at_source(text),
            (Asking::Search(direction), "") => self.repeat_search(direction, 1),
            (Asking::Search(direction), text) => match Pattern::new(text) {
                Ok(pattern) => {
                    self.search = Some((pattern, direction));
                    self.repeat_search(Direction::Forward, 1);
                }
                Err(error) => self.say(format!("Cannot search: {error}.")),
            },
            (Asking::Line, text) => match (text.trim(), text.trim().parse()) {
                (_, Ok(number)) => self.go_to_line(number),
                ("", _) => {}
                ("$", _) => self.go_to_end(Direction::Forward),
                ("q" | "q!" | "quit", _) => self.has_quit = true,
                (other, _) => self.say(format!("`{other}` is not a line number.")),
            },
        }
    }

    /// `Forward` is the way that the search first went.
    pub(super) fn repeat_search(&mut self, way: Direction, times: usize) {
        let Some((pattern, direction)) = self.search.clone() else {
            return self.say("No search yet; / starts one.");
        };
        let direction = if way == Direction::Forward { direction } else { direction.reversed() };
        let (from, text) = (self.spot.cursor, pattern.as_str().to_owned());
        self.highlights_search = true;
        let comparison = self.comparison().cloned();
        let work = move |document: &Document, meter: &Meter| {
            let mut found = Some((from, false));
            for _ in 0..times {
                let Some((at, wrapped)) = found else { break };
                let next = match &comparison {
                    Some(comparison) => {
                        comparison.search(document, &pattern, at, direction, meter)?
                    }
                    None => document.search(&pattern, at, direction, meter)?,
                };
                found = next.map(|(next, wraps)| (next, wrapped || wraps));
            }
            Ok(found)
        };
        self.spawn("searching", work, move |view, found| match found {
            None => view.say(format!("Not found: {text}")),
            Some((position, wrapped)) => {
                view.jump_to(position);
                if wrapped {
                    view.say(format!(
                        "The search wrapped round the {}.",
                        if direction == Direction::Forward { "end" } else { "start" }
                    ));
                }
            }
        });
    }

    pub(crate) fn highlighted_search(&self) -> Option<&Pattern> {
        self.search.as_ref().filter(|_| self.highlights_search).map(|(pattern, _)| pattern)
    }

    /// A local name is followed within its unit. A global one, or a plain word, becomes the search.
    pub(super) fn step_mention(&mut self, direction: Direction, times: usize) {
        let here = self.here();
        let section = &here.section;
        let Some(id) = here
            .token()
            .and_then(|token| token.symbol)
            .filter(|&id| !section.symbol(id).kind.is_global())
        else {
            return self.search_word(direction, times);
        };
        let mentions: Vec<_> =
            section.tokens().iter().filter(|token| token.symbol == Some(id)).collect();
        let at = mentions.partition_point(|token| token.span.end <= here.in_text);
        let steps = times % mentions.len();
        let target = (at
            + if direction == Direction::Forward { steps } else { mentions.len() - steps })
            % mentions.len();
        self.jump_to(section.position(mentions[target].span.start));
        self.say(format!("{}: mention {} of {}", section.name_of(id), target + 1, mentions.len()));
    }

    fn search_word(&mut self, direction: Direction, times: usize) {
        let here = self.here();
        let line = here.section.text.line_span(here.line);
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let span =
            here.token().filter(|token| token.is_stop()).map(|token| token.span).unwrap_or_else(
                || {
                    let (before, after) = here
                        .section
                        .str(line)
                        .split_at_checked((here.in_text - line.start) as usize)
                        .unwrap_or_default();
                    let start = line.start as usize + before.trim_end_matches(is_word).len();
                    crate::source::Span::new(
                        start,
                        line.start as usize + before.len() + after.len()
                            - after.trim_start_matches(is_word).len(),
                    )
                },
            );
        let word = here.section.str(span);
        let boundary = |is_edge: bool| if is_edge { r"\b" } else { "" };
        let source = format!(
            "{}{}{}",
            boundary(word.starts_with(is_word)),
            regex::escape(word),
            boundary(word.ends_with(is_word))
        );
        let Some(pattern) = Pattern::new(&source).ok().filter(|_| !word.is_empty()) else {
            return self.say("No word under the cursor.");
        };
        self.spot.cursor = here.section.position(span.start);
        self.search = Some((pattern, direction));
        self.repeat_search(Direction::Forward, times);
    }
}
