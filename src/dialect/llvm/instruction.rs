//! One instruction.

use super::lexer::{Kind, Lexeme, is, lex, past_group};
use super::opcode::{Shape, is_call_prefix, shape};
use super::types::{Types, first_type};
use super::{bare_name, references};
use crate::model::{Access, Builder, Call, CallKind, Statement, SymbolKind, TokenKind};

/// Records the tokens, edges and call of the instruction that `types.text` holds.
pub(super) fn parse<'t>(builder: &mut Builder<'t>, types: Types<'t>) -> Statement {
    let lexemes = lex(types.text);
    let mut statement = Statement { span: builder.span(types.text), ..Statement::default() };
    let mut rest = &lexemes[..];
    if let [name, equals, tail @ ..] = rest
        && name.kind == Kind::Local
        && equals.text == "="
    {
        let id = builder.symbol(SymbolKind::Value, &name.text[1..], name.text);
        builder.refer(name.text, id, Access::Defines);
        (statement.value, rest) = (Some(id), tail);
    }
    if let [prefix, tail @ ..] = rest
        && is_call_prefix(prefix.text.as_bytes())
    {
        rest = tail;
    }
    let [opcode, rest @ ..] = rest else { return statement };
    builder.paint(opcode.text, TokenKind::Keyword);
    statement.op = builder.span(opcode.text);
    let shape = shape(opcode.text.as_bytes());
    for label in references::record(builder, rest, shape, Access::Reads) {
        builder.add_successor(label);
    }
    let ty = shape.and_then(|shape| types.result(opcode.text, shape, rest));
    statement.ty = ty.map(|ty| builder.span(&ty));
    let location = rest.windows(2).rev().find(|pair| pair[0].text == "!dbg");
    statement.debug_location =
        location.and_then(|pair| builder.lookup(SymbolKind::Metadata, pair[1].text));
    if shape == Some(Shape::Call) {
        record_call(builder, rest);
    }
    statement
}

fn record_call<'t>(builder: &mut Builder<'t>, rest: &[Lexeme<'t>]) {
    let Some(at) = first_type(rest).map(|ty| ty.end) else { return };
    let Some(mut callee) = rest.get(at) else { return };
    if callee.text == "bitcast" && is(rest, at + 1, "(") {
        let cast = &rest[at + 1..past_group(rest, at + 1)];
        callee = cast.iter().find(|lexeme| lexeme.kind == Kind::Global).unwrap_or(callee);
    }
    let (kind, name) = match callee.kind {
        Kind::Global if callee.text.starts_with("@llvm.") => (CallKind::Builtin, Some(callee.text)),
        Kind::Global => (CallKind::Direct, Some(callee.text)),
        Kind::Local => (CallKind::Indirect, None),
        _ => return,
    };
    let name = name.map(|name| builder.span(bare_name(name)));
    let site = builder.span(callee.text);
    builder.function.calls.push(Call { site, kind, name, argument_types: Vec::new() });
}
