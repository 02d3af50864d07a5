//! What each name on a line refers to.
//!
//! Values, labels and types share the `%` sigil, and only position tells them apart: an operand
//! starts with a type, and what follows that type is a value.

use super::lexer::{Kind, Lexeme, is};
use super::opcode::{Shape, is_type_word};
use crate::model::{Access, Builder, Noise, SymbolId, SymbolKind, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expect {
    Type,
    Value,
    Label,
}

/// The state inside one pair of brackets.
#[derive(Clone, Copy)]
struct Level {
    expect: Expect,
    after_comma: Expect,
    access: Access,
    /// The access that holds again after a comma.
    base_access: Access,
}

/// Records the tokens of `lexemes`. Values get `access`, and `shape` is the instruction's, if any.
/// Returns the labels that control can pass to.
pub(super) fn record<'t>(
    builder: &mut Builder<'t>,
    lexemes: &[Lexeme<'t>],
    shape: Option<Shape>,
    access: Access,
) -> Vec<SymbolId> {
    let untyped_second = matches!(shape, Some(Shape::Binary | Shape::Compare));
    let after_comma = if untyped_second { Expect::Value } else { Expect::Type };
    let mut level = Level { expect: Expect::Type, after_comma, access, base_access: access };
    let mut outer: Vec<Level> = Vec::new();
    let mut successors = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let text = lexeme.text;
        match lexeme.kind {
            Kind::Local => {
                let is_edge = at > 0 && is(lexemes, at - 1, "label");
                let (kind, access) = match level.expect {
                    Expect::Type => (SymbolKind::Type, Access::Reads),
                    Expect::Value => (value_kind(builder, text), level.access),
                    Expect::Label => (SymbolKind::Label, Access::Reads),
                };
                let id = builder.symbol(kind, &text[1..], text);
                builder.refer(text, id, access);
                successors.extend(is_edge.then_some(id));
                level.expect = Expect::Value;
            }
            Kind::Global => drop(builder.name(text, SymbolKind::Global, Access::Reads)),
            Kind::Metadata => drop(builder.name(text, SymbolKind::Metadata, Access::Reads)),
            Kind::Attributes => drop(builder.name(text, SymbolKind::Attributes, Access::Reads)),
            Kind::MetadataName => {
                builder.paint(text, TokenKind::Metadata);
                if shape.is_some() && lexeme.depth == 0 {
                    builder.note_noise(Noise::Attachments);
                }
            }
            Kind::Number | Kind::String => builder.paint(text, TokenKind::Literal),
            Kind::Comment => record_comment(builder, text),
            Kind::Word => match text {
                "label" => level.expect = Expect::Label,
                "within" | "from" => level.expect = Expect::Value,
                "to" => level.expect = Expect::Type,
                "metadata" => level.access = Access::Mentions,
                "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" => {
                    builder.paint(text, TokenKind::Literal);
                }
                _ if is_type_word(text.as_bytes()) => {
                    builder.paint(text, TokenKind::Type);
                    level.expect = Expect::Value;
                }
                _ => {}
            },
            Kind::Punctuation if text == "," => {
                (level.expect, level.access) = (level.after_comma, level.base_access);
            }
            Kind::Punctuation if lexeme.opens() => {
                let incoming = shape == Some(Shape::Phi)
                    && text == "["
                    && outer.is_empty()
                    && !is(lexemes, at + 2, "x");
                let block_address = at > 0 && is(lexemes, at - 1, "blockaddress");
                let (expect, after_comma) = match incoming || block_address {
                    true => (Expect::Value, Expect::Label),
                    false => (Expect::Type, Expect::Type),
                };
                // Parentheses belong to an attribute or a call; other brackets make a type or a constant.
                outer.push(Level {
                    expect: if text == "(" { level.expect } else { Expect::Value },
                    ..level
                });
                level =
                    Level { expect, after_comma, access: level.access, base_access: level.access };
            }
            Kind::Punctuation if lexeme.closes() => level = outer.pop().unwrap_or(level),
            Kind::Punctuation => {}
        }
    }
    successors
}

fn value_kind(builder: &Builder, spelling: &str) -> SymbolKind {
    match builder.lookup(SymbolKind::Argument, &spelling[1..]) {
        Some(_) => SymbolKind::Argument,
        None => SymbolKind::Value,
    }
}

pub(super) fn record_comment<'t>(builder: &mut Builder<'t>, comment: &'t str) {
    builder.paint(comment, TokenKind::Faint);
    let Some(predecessors) = comment.strip_prefix("; preds = ") else {
        // Julia has an inlining note for almost every instruction, and they would all stand out.
        return if !comment.contains("@ ") {
            crate::dialect::places::paint(builder, comment)
        };
    };
    for label in super::lexer::lex(predecessors).iter().filter(|lexeme| lexeme.kind == Kind::Local)
    {
        let id = builder.symbol(SymbolKind::Label, &label.text[1..], label.text);
        builder.token(label.text, TokenKind::Faint, Some(id), Access::Mentions);
    }
}
