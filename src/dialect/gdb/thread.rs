//! A thread's frames and their locals.

use std::ops::Range;

use super::frame::{self, is_name_byte};
use super::scan::{frame_start, thread_number};
use crate::dialect::syntax::{depth_after, through};
use crate::model::{
    Builder, Frame, Location, Model, PartKind, Thread, TokenKind, Variable, own_name,
};
use crate::source::Text;

pub(super) fn parse(text: &Text, _: &[Text]) -> Model {
    let mut reader = Reader { builder: Builder::new(text), thread: Thread::default() };
    let starts: Vec<u32> = frame_lines(text).collect();
    for line in 0..starts.first().copied().unwrap_or(text.line_count()) {
        let is_header = thread_number(text.line(line).as_bytes()).is_some();
        reader
            .builder
            .paint(text.line(line), if is_header { TokenKind::Heading } else { TokenKind::Faint });
    }
    for (&start, end) in
        starts.iter().zip(starts.iter().skip(1).copied().chain([text.line_count()]))
    {
        reader.frame(start..end);
    }
    reader.builder.finish_thread(reader.thread)
}

/// `Thread 4 worker`
pub(super) fn caption(number: Option<&str>, head: &Text) -> Option<String> {
    let header = head.line(0);
    let name = header
        .split_once('"')
        .and_then(|(_, rest)| rest.rsplit_once('"'))
        .map_or("", |(name, _)| name);
    Some(format!("Thread {} {name}", number?).trim_end().to_owned())
}

fn frame_lines(text: &Text) -> impl Iterator<Item = u32> {
    text.lines()
        .filter(|(_, line)| frame_start(line.trim_start().as_bytes()).is_some())
        .map(|(at, _)| at)
}

struct Reader<'t> {
    builder: Builder<'t>,
    thread: Thread,
}

impl<'t> Reader<'t> {
    fn frame(&mut self, lines: Range<u32>) {
        let text = self.builder.text;
        let header_end = header_end(text, lines.clone());
        let Some(parsed) = frame::parse(text.joined(lines.start..header_end).trim_start()) else {
            return;
        };
        let builder = &mut self.builder;
        builder.open_part(
            PartKind::Frame(self.thread.frames.len() as u32),
            lines.start,
            text.line(lines.start),
        );
        let last = lines.clone().rfind(|&line| !text.line(line).is_empty()).unwrap_or(lines.start);
        builder.extend_part(lines.start..last + 1);
        builder.paint(parsed.number, TokenKind::Label);
        builder.paint(parsed.address.unwrap_or(""), TokenKind::Faint);
        let named = !matches!(parsed.function, "??" | "");
        builder.paint(
            own_name(parsed.function),
            if named { TokenKind::Callee } else { TokenKind::Faint },
        );
        builder.paint(
            parsed.source.map(|(place, ..)| place).or(parsed.library).unwrap_or(""),
            TokenKind::Location,
        );
        let mut frame = Frame {
            index: parsed.number[1..].parse().unwrap_or(u32::MAX),
            line: lines.start,
            label: builder.span(parsed.number),
            argument_list: parsed.argument_list.map(|list| builder.span(list)),
            function: named.then(|| builder.span(parsed.function)),
            location: parsed
                .source
                .map(|(_, file, line)| Location { file: builder.span(file), line }),
            library: parsed.library.map(|library| builder.span(library)),
            ..Frame::default()
        };
        frame.arguments = self.add_variables(parsed.arguments);
        let locals = self.locals(header_end..lines.end);
        frame.locals = self.add_variables(locals);
        self.thread.frames.push(frame);
    }

    fn add_variables(&mut self, variables: Vec<(&'t str, &'t str)>) -> Range<u32> {
        let first = self.thread.variables.len() as u32;
        for (name, value) in variables {
            self.builder.paint(name, TokenKind::Variable);
            if value == "<optimized out>" {
                self.builder.paint(value, TokenKind::Faint);
            }
            let variable =
                Variable { name: self.builder.span(name), value: self.builder.span(value) };
            self.thread.variables.push(variable);
        }
        first..self.thread.variables.len() as u32
    }

    /// A local starts where no bracket is open. Where indentation survives, it settles what
    /// unbalanced printer text would not.
    fn locals(&mut self, lines: Range<u32>) -> Vec<(&'t str, &'t str)> {
        let text = self.builder.text;
        let mut locals: Vec<(&str, &str)> = Vec::new();
        let (mut depth, mut first_indent) = (0, None);
        for line in lines.map(|line| text.line(line)).filter(|line| !line.is_empty()) {
            let content = line.trim_start();
            let indent = line.len() - content.len();
            if content.starts_with("warning: ") {
                self.builder.paint(content, TokenKind::Faint);
                continue;
            }
            let at_top = match first_indent {
                Some(first) if first > 1 => indent == first,
                _ => depth == 0,
            };
            if let Some(local) = local(content).filter(|_| at_top) {
                first_indent.get_or_insert(indent);
                locals.push(local);
                depth = 0;
            } else if let Some((_, value)) =
                locals.last_mut().filter(|_| !at_top && (depth > 0 || indent > 0))
            {
                *value = through(text.as_str(), value, content).trim_start();
            } else {
                self.builder.paint(content, TokenKind::Faint);
            }
            depth = depth_after(depth, content);
        }
        locals
    }
}

/// The name and value of `name = value`.
fn local(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_at(line.bytes().take_while(|&byte| is_name_byte(byte)).count());
    let value =
        rest.strip_prefix(" =").filter(|value| value.is_empty() || value.starts_with(' '))?;
    (!name.is_empty()).then(|| (name, value.trim_start()))
}

/// The line after a frame's own text, which a set width spreads over several.
fn header_end(text: &Text, lines: Range<u32>) -> u32 {
    let mut depth = 0;
    for line in lines.start + 1..lines.end {
        let previous = text.line(line - 1);
        depth = depth_after(depth, previous);
        let next = text.line(line).trim_start();
        let is_local = local(next).is_some() && depth <= 1 || next.starts_with("No ");
        let starts_piece = next.starts_with("at ")
            || next.starts_with("from ")
            || next.starts_with('(') && frame::starts_arguments(&next.as_bytes()[1..]);
        if is_local || next.is_empty() || !(depth > 0 || starts_piece || previous.ends_with(" in"))
        {
            return line;
        }
    }
    lines.end
}
