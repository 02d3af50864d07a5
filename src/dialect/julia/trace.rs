//! Julia's stack traces: `[1] f(x::Int64)` over `@ Module file:3`.

use nom::Parser;
use nom::character::complete::{char, digit1, space1};
use nom::combinator::recognize;
use nom::sequence::terminated;

use super::signature::Signature;
use crate::dialect::syntax::{Parsed, file_and_line, number, split_top_level};
use crate::dialect::{Form, Line, Opening, Role, Verdict};
use crate::model::{Builder, Frame, Location, Model, PartKind, Thread, TokenKind, Variable};
use crate::source::Text;

// The state holds the latest frame's number, and this mark once a frame had a place under it.
const PLACED: u32 = 1 << 31;

static TRACE: Form = Form {
    dialect: "julia-trace",
    role: Role::Thread,
    noun: "stack trace",
    patience: 2,
    read,
    // Footnotes are numbered the same way.
    keeps: |state| state & PLACED != 0,
    parse,
    ..Form::PLAIN
};

pub(super) fn opens(line: &[u8]) -> Option<Opening<'_>> {
    let index = if line.ends_with(b"Stacktrace:") { 0 } else { frame_number(line)? };
    Some(TRACE.opening().with_state(index & !PLACED))
}

fn frame_number(line: &[u8]) -> Option<u32> {
    let (index, rest) = number(line.strip_prefix(b"[")?)?;
    rest.starts_with(b"] ").then_some(index)
}

fn read<'a>(state: &mut u32, line: Line<'a>) -> Verdict<'a> {
    match frame_number(line.text) {
        Some(index) if index <= *state & !PLACED => return Verdict::Ends,
        Some(index) => {
            let is_first = std::mem::replace(state, *state & PLACED | index & !PLACED) == 0;
            let call = line.text.splitn(2, |&byte| byte == b' ').last().unwrap_or_default();
            let function =
                call.split(|&byte| byte == b'(').next().filter(|name| is_first && !name.is_empty());
            return function.map_or(Verdict::Body, Verdict::Stages);
        }
        None if line.text.starts_with(b"@ ") => *state |= PLACED,
        None => {
            return Verdict::body_if(
                line.text.starts_with(b"--- the ") || line.text.starts_with("⋮".as_bytes()),
            );
        }
    }
    Verdict::Body
}

fn parse(text: &Text, _: &[Text]) -> Model {
    let mut builder = Builder::new(text);
    let mut thread = Thread::default();
    for (line, whole) in text.lines() {
        let content = whole.trim_start();
        if let Ok((call, label)) = label(content) {
            builder.open_part(PartKind::Frame(thread.frames.len() as u32), line, whole);
            builder.paint(label, TokenKind::Label);
            let frame = frame(&mut builder, &mut thread.variables, call);
            thread.frames.push(Frame {
                index: label[1..label.len() - 1].parse().unwrap_or(u32::MAX),
                line,
                label: builder.span(label),
                ..frame
            });
        } else if let (Some(place), Some(frame)) =
            (content.strip_prefix("@ "), thread.frames.last_mut())
        {
            builder.paint(content, TokenKind::Location);
            builder.extend_part(line..line + 1);
            // Only frames that were not inlined have a module, and paths can hold blanks.
            let (place, inlined) =
                place.strip_suffix(" [inlined]").map_or((place, false), |place| (place, true));
            let module = place
                .split_once(' ')
                .filter(|(module, _)| !inlined && !module.contains(['/', '\\']));
            let located = file_and_line(module.map_or(place, |(_, place)| place));
            frame.location =
                located.map(|(file, line)| Location { file: builder.span(file), line });
        } else {
            builder.paint(
                content,
                if thread.frames.is_empty() { TokenKind::Heading } else { TokenKind::Faint },
            );
        }
    }
    builder.finish_thread(thread)
}

fn label(input: &str) -> Parsed<'_, &str> {
    terminated(recognize((char('['), digit1, char(']'))), space1).parse(input)
}

fn frame<'t>(builder: &mut Builder<'t>, variables: &mut Vec<Variable>, line: &'t str) -> Frame {
    let call = line.rsplit_once(" (repeats ").map_or(line, |(call, _)| call);
    let signature = Signature::parse(call);
    let function = signature.as_ref().map_or(call, |signature| signature.head);
    builder.paint(function, TokenKind::Callee);
    let first = variables.len() as u32;
    for argument in split_top_level(signature.map_or("", |signature| signature.arguments), b",;") {
        let (name, ty) = argument.split_at(argument.find("::").unwrap_or(argument.len()));
        builder.paint(name, TokenKind::Variable);
        builder.paint(ty, TokenKind::Type);
        variables.push(Variable { name: builder.span(name), value: builder.span(ty) });
    }
    Frame {
        function: Some(builder.span(function)),
        argument_list: Some(builder.span(&line[function.len()..])),
        arguments: first..variables.len() as u32,
        ..Frame::default()
    }
}
