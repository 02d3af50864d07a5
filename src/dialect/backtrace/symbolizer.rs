//! A frame as llvm-symbolizer completes it, for the sanitizers and LLVM's own crashes:
//! `#0 0x… in f(int) a.c:1:2 (module+0x…) (BuildId: …)`. Any piece but the number may be absent.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::combinator::{opt, recognize};

use super::stack::{address, hash_label};
use super::{FrameText, SourceText};
use crate::dialect::syntax::top_level;

pub(super) fn frame(line: &str) -> Option<FrameText<'_>> {
    let (rest, (label, address)) =
        (hash_label, opt(recognize((address, opt(tag("in ")))))).parse(line).ok()?;
    let rest = rest.rsplit_once(" (BuildId: ").map_or(rest, |(rest, _)| rest);
    let (rest, library) = without_module(rest);
    let (function, source) = without_source(rest, library.is_some());
    Some(FrameText {
        label,
        address: address.unwrap_or(""),
        function: Some(function).filter(|&name| !matches!(name, "" | "<null>")),
        source,
        library: library.filter(|library| !library.starts_with('<')),
        ..FrameText::default()
    })
}

fn without_module(text: &str) -> (&str, Option<&str>) {
    let last = top_level(text).filter(|&(_, byte)| byte == b'(').last();
    let module = last.and_then(|(open, _)| {
        let inside = text[open + 1..].strip_suffix(')')?;
        let module = inside.rsplit_once("+0x").map(|(module, _)| module);
        Some((
            text[..open].trim_end(),
            module.or((inside == "<unknown module>").then_some(inside))?,
        ))
    });
    module.map_or((text, None), |(rest, module)| (rest, Some(module)))
}

/// Names hold blanks, and so may a path that starts at the root.
fn without_source(text: &str, has_module: bool) -> (&str, Option<SourceText<'_>>) {
    let start = text.find(" /").or(text.rfind(' ')).map_or(0, |blank| blank + 1);
    let (name, place) = (text[..start].trim_end(), &text[start..]);
    let source = SourceText::parse(place);
    let is_bare_file =
        start > 0 && !has_module && place.contains(['.', '/']) && !place.ends_with([')', '>', ']']);
    if source.is_some() || is_bare_file || place == "<null>" {
        (name, source)
    } else {
        (text, None)
    }
}
