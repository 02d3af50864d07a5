//! What is no change in LLVM IR.

use std::borrow::Cow;

use super::lexer::{Kind, is, lex, past_group};
use super::opcode::name_len;
use crate::dialect::rules::{Aspect, Aspects, Rules, Skimmed, pattern};
use crate::dialect::syntax::offset_in;
use crate::model::{SymbolKind, demangle};

pub(super) static RULES: Rules = Rules { aspects, stem, skim, numbered, ..Rules::PLAIN };

/// Attachments that only tie an instruction to its source.
const DEBUG_ATTACHMENTS: [&str; 4] = ["!dbg", "!DIAssignID", "!srcloc", "!heapallocsite"];

fn aspects(text: &str) -> Aspects {
    let whole = |aspect: Aspect| vec![(0..text.len(), aspect)];
    let lexemes = lex(text);
    if text.starts_with("; Function Attrs") {
        return whole(Aspect::Attributes);
    } else if text.starts_with("source_filename")
        || lexemes.iter().any(|lexeme| lexeme.text.starts_with("@llvm.dbg."))
    {
        return whole(Aspect::Noise);
    }
    let stretch = |first: usize, last: usize| {
        offset_in(text, lexemes[first].text)
            ..offset_in(text, lexemes[last].text) + lexemes[last].text.len()
    };
    let is_phi = is(&lexemes, 2, "phi");
    let mut aspects = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let follows = |back: usize, word: &str| at >= back && is(&lexemes, at - back, word);
        match lexeme.kind {
            Kind::Comment => aspects.push((stretch(at, at), Aspect::Noise)),
            Kind::MetadataName
                if DEBUG_ATTACHMENTS.contains(&lexeme.text) && at + 1 < lexemes.len() =>
            {
                aspects.push((stretch(at - usize::from(follows(1, ",")), at + 1), Aspect::Noise));
            }
            // A JIT writes the addresses of its objects into the code.
            Kind::Number if follows(3, "inttoptr") && lexeme.text.len() >= 9 => {
                aspects.push((stretch(at, at), Aspect::Noise))
            }
            Kind::Punctuation
                if is_phi
                    && lexeme.text == "["
                    && lexeme.depth == 0
                    && !is(&lexemes, at + 2, "x") =>
            {
                aspects.push((stretch(at, past_group(&lexemes, at) - 1), Aspect::Unordered));
            }
            _ => {}
        }
    }
    aspects
}

fn stem(name: &str) -> Cow<'_, str> {
    let is_rust = name.starts_with("_R")
        || name.starts_with("_ZN") && pattern!(r"17h[0-9a-f]{16}E").is_match(name);
    if let Some(path) = is_rust.then(|| demangle(name)).flatten() {
        return path.into();
    }
    if let Some(julia) =
        pattern!(r"^((?:\w+_)?(?:julia|j|jfptr|japi\d|jlcapi)_.*)_\d+$").captures(name)
    {
        return name[..julia[1].len()].into();
    }
    // `.str.4`, `alloc_9f…`, `jl_global#12.jit`, and names that are only a number.
    pattern!(r"(\.\d+)+$|[._][0-9a-f]{32}|#\d+|^\d+$").replace_all(name, "")
}

fn skim<'a>(text: &'a [u8], visit: &mut dyn FnMut(Skimmed<'a>)) {
    let (mut done, mut at) = (0, 0);
    while let Some(found) =
        text[at..].iter().position(|byte| matches!(byte, b'!' | b'#' | b'@' | b'"' | b'%'))
    {
        let start = at + found;
        let (before, rest) = (&text[done..start], &text[start + 1..]);
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (kind, len) = match text[start] {
            b'"' => (None, memchr::memchr2(b'"', b'\n', rest).map_or(rest.len(), |end| end + 1)),
            b'@' => (Some(SymbolKind::Global), name_len(rest)),
            // Only a named type's name can have a counter that matters, and those names are dotted.
            b'%' => {
                let name = &rest[..name_len(rest)];
                let is_type = [&b"struct."[..], b"class.", b"union.", b"\""]
                    .iter()
                    .any(|start| name.starts_with(start));
                (is_type.then_some(SymbolKind::Type), name.len())
            }
            b'!' => ((digits > 0).then_some(SymbolKind::Metadata), digits),
            _ => ((digits > 0).then_some(SymbolKind::Attributes), digits),
        };
        at = start + 1 + len;
        if let Some(kind) = kind {
            visit(Skimmed::Text(before.strip_suffix(b", ").unwrap_or(before)));
            if !before.ends_with(b"!dbg ") {
                visit(Skimmed::Name(kind, &text[start..at]));
            }
            done = at;
        }
    }
    visit(Skimmed::Text(&text[done..]));
}

fn numbered(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let (name, body) = line.strip_prefix("attributes ").unwrap_or(line).split_once(' ')?;
    let body = body.strip_prefix("= ")?;
    (!body.strip_prefix("distinct ").unwrap_or(body).starts_with("!DI")).then_some((name, body))
}
