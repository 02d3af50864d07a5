//! A frame's own line: `#1  0x55… in f (n=3) at a.c:12`.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, hex_digit1, multispace0, multispace1};
use nom::combinator::{opt, recognize};
use nom::sequence::terminated;

use crate::dialect::syntax::{Parsed, file_and_line, group_len, top_level};

pub(super) const SIGNAL_HANDLER: &str = "<signal handler called>";

#[derive(Default)]
pub(super) struct FrameLine<'t> {
    pub(super) number: &'t str,
    pub(super) address: Option<&'t str>,
    pub(super) function: &'t str,
    pub(super) argument_list: Option<&'t str>,
    /// Names and values.
    pub(super) arguments: Vec<(&'t str, &'t str)>,
    /// The whole place, then its file and line.
    pub(super) source: Option<(&'t str, &'t str, u32)>,
    pub(super) library: Option<&'t str>,
}

pub(super) fn parse(text: &str) -> Option<FrameLine<'_>> {
    let (call, (number, address)) = number_and_address(text).ok()?;
    let mut frame =
        FrameLine { number, address, function: call.trim_end(), ..FrameLine::default() };
    let Some((open, len)) = argument_list(call) else { return Some(frame) };
    frame.function = call[..open].trim_end();
    let (list, place) = call[open..].split_at(len);
    frame.argument_list = Some(list);
    frame.arguments = arguments(list[1..].strip_suffix(')').unwrap_or(&list[1..]));
    let place = place.trim_start();
    if let Some(source) = place.strip_prefix("at ") {
        let source = source.lines().next().unwrap_or(source).trim();
        let located = |end: usize| {
            let place = source[..end].trim_end_matches(|glued: char| !glued.is_ascii_digit());
            file_and_line(place).map(|(file, line)| (place, file, line))
        };
        // A remark or other output may follow the place.
        frame.source =
            source.match_indices(' ').map(|(at, _)| at).chain([source.len()]).find_map(located);
    } else {
        frame.library =
            place.strip_prefix("from ").and_then(|rest| rest.lines().next()).map(str::trim);
    }
    Some(frame)
}

fn number_and_address(input: &str) -> Parsed<'_, (&str, Option<&str>)> {
    let number = terminated(recognize((char('#'), digit1)), multispace0);
    let address = recognize((tag("0x"), hex_digit1, multispace1, tag("in")));
    (number, opt(terminated(address, multispace1))).parse(input)
}

/// Where the list of argument values starts, and its length. Names hold parentheses too, but those
/// neither follow a blank nor start with `name=`.
fn argument_list(call: &str) -> Option<(usize, usize)> {
    let bytes = call.as_bytes();
    let opens = top_level(call)
        .filter(|&(at, byte)| byte == b'(' && at > 0 && bytes[at - 1].is_ascii_whitespace());
    let mut lists = opens
        .filter(|&(at, _)| starts_arguments(&bytes[at + 1..]))
        .map(|(at, _)| (at, group_len(&call[at..]).unwrap_or(call.len() - at)));
    let first = lists.next()?;
    let is_last = |&(at, len): &(usize, usize)| {
        let rest = call[at + len..].trim_start();
        rest.is_empty() || rest.starts_with("at ") || rest.starts_with("from ")
    };
    Some([first].into_iter().chain(lists).find(is_last).unwrap_or(first))
}

/// Whether an argument list goes on like this after its parenthesis.
pub(super) fn starts_arguments(rest: &[u8]) -> bool {
    let rest = rest.trim_ascii_start();
    rest.starts_with(b")") || rest.starts_with(b"...)") || argument_name_len(rest).is_some()
}

fn argument_name_len(text: &[u8]) -> Option<usize> {
    let len = text.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'@').count();
    (len > 0 && text.get(len) == Some(&b'=')).then_some(len)
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || !byte.is_ascii()
        || matches!(byte, b'_' | b'#' | b'$' | b'.' | b'~' | b'&')
}

/// Values hold commas outside brackets too, so an argument starts only at `name=`.
fn arguments(list: &str) -> Vec<(&str, &str)> {
    let after_commas = top_level(list).filter(|&(_, byte)| byte == b',').map(|(at, _)| at + 1);
    let mut starts: Vec<(usize, &str)> = Vec::new();
    for start in [0].into_iter().chain(after_commas) {
        let rest = list[start..].trim_start();
        let Some(len) = argument_name_len(rest.as_bytes()) else { continue };
        let at_entry = rest[..len].strip_suffix("@entry");
        if at_entry.is_none() || at_entry != starts.last().map(|&(_, name)| name) {
            starts.push((list.len() - rest.len(), at_entry.unwrap_or(&rest[..len])));
        }
    }
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([list.len()]);
    let named = starts.iter().zip(ends).map(|(&(start, name), end)| {
        let value = list[start..end].split_once('=').map_or("", |(_, value)| value);
        (name, value.trim_end().trim_end_matches(','))
    });
    named.collect()
}
