//! A body: its header, its variables and its blocks.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{self, Expression, type_len};
use super::gutter::{self, Gutter};
use super::names::{bare_name, function_of_type, is_name_character};
use super::signature::Signature;
use super::{operands, problems, purpose, scan};
use crate::dialect::inlining::InliningStack;
use crate::dialect::syntax::{depth_after, through, top_level};
use crate::model::{
    Access, Builder, Call, CallKind, Flag, Model, Noise, Statement, StatementKind, SymbolId,
    SymbolKind, TokenKind,
};
use crate::source::{Span, Text};

pub(super) fn parse(text: &Text, _: &[Text]) -> Model {
    let mut body = Body {
        builder: Builder::new(text),
        inlining: InliningStack::default(),
        declaring: None,
        falls_through: false,
        first_note: None,
        optimised: None,
        generic_calls: Vec::new(),
        globals: FxHashMap::default(),
        unchecked: FxHashSet::default(),
        has_gap: false,
    };
    let mut line = 0;
    while line < text.line_count() {
        let content = text.line(line);
        let mut gutter = gutter::split(content);
        let mut lines = line..line + 1;
        if gutter.rest.starts_with("@ ") || gutter.rest.is_empty() {
            body.note(line, content, &gutter);
        } else if gutter.railed {
            lines.end = statement_end(text, line, gutter.rest);
            gutter.rest = through(text.as_str(), gutter.rest, text.line(lines.end - 1));
            body.statement(lines.clone(), &gutter);
        } else {
            let is_end = content.trim_start().starts_with([')', '=']) || content.contains(" => ");
            body.has_gap |= !is_end && !body.builder.function.blocks.is_empty();
            body.header(content.trim_start());
        }
        line = lines.end;
    }
    body.flag_dispatch();
    body.mark_noise();
    body.judge_wholeness();
    body.builder.finish_function()
}

/// The line after a statement, which goes on while a constant's brackets are open.
fn statement_end(text: &Text, first: u32, code: &str) -> u32 {
    let mut depth = depth_after(0, code);
    for line in first + 1..text.line_count() {
        if depth == 0
            || gutter::split(text.line(line)).railed
            || text.line(line).starts_with(") =>")
        {
            return if depth == 0 { line } else { first + 1 };
        }
        depth = depth_after(depth, text.line(line));
    }
    if depth == 0 { text.line_count() } else { first + 1 }
}

struct Body<'t> {
    builder: Builder<'t>,
    inlining: InliningStack,
    /// What the lines under the latest heading declare.
    declaring: Option<SymbolKind>,
    falls_through: bool,
    /// The first of the inlining notes that lead up to the next statement.
    first_note: Option<u32>,
    optimised: Option<bool>,
    /// Statements that dispatch at run time if the body is optimised.
    generic_calls: Vec<usize>,
    /// Values that are just a global, as in `%3 = Main.f`.
    globals: FxHashMap<SymbolId, &'t str>,
    /// Values that say not to check bounds.
    unchecked: FxHashSet<&'t str>,
    /// Whether a line among the blocks may stand for others that were left out.
    has_gap: bool,
}

impl<'t> Body<'t> {
    fn note(&mut self, line: u32, content: &'t str, gutter: &Gutter<'t>) {
        self.builder.paint(content, TokenKind::Faint);
        self.inlining.read(&mut self.builder, gutter.inlining, line);
        if gutter.rest.is_empty() && self.first_note.is_none() && !content.is_empty() {
            self.builder.extend_part(line..line + 1);
        } else if !content.is_empty() {
            self.first_note.get_or_insert(line);
        }
    }

    /// Any line outside the blocks.
    fn header(&mut self, line: &'t str) {
        if let Some(command) = line.strip_prefix("julia> ") {
            self.builder.paint(command, TokenKind::Heading);
            self.optimised = self
                .optimised
                .or(command.replace(' ', "").contains("optimize=false").then_some(false));
        } else if let Some(ty) =
            ["Body", ") => ", "=> "].iter().find_map(|start| line.strip_prefix(start))
        {
            let colons = if ty.starts_with("::") { 2 } else { 0 };
            let annotation = &ty[..colons + type_len(&ty[colons..])];
            self.paint_type(annotation, true);
            let returned = self.builder.span(&annotation[colons..]);
            self.builder.function.signature.push(returned);
            self.declaring = None;
        } else if ["shown ", "effects ", "inlining costs "]
            .iter()
            .any(|start| line.starts_with(start))
        {
            // `irdive julia` writes these.
            self.builder.paint(line, TokenKind::Faint);
            let optimised = line.strip_prefix("shown ").map(|words| words.starts_with("optimised"));
            self.optimised = optimised.or(self.optimised);
        } else if matches!(line, "Arguments" | "Locals" | "Variables" | "Static Parameters") {
            self.builder.paint(line, TokenKind::Faint);
            self.declaring =
                Some(if line == "Arguments" { SymbolKind::Argument } else { SymbolKind::Slot });
        } else if let Some(method) = line.strip_prefix("from ").and_then(Signature::parse) {
            self.method(&method);
        } else if let (Some(kind), Some((name, _))) = (self.declaring, line.split_once("::")) {
            self.declare(kind, name, &line[name.len()..]);
        } else if let Some(signature) =
            scan::header(line).filter(|_| self.builder.function.blocks.is_empty())
        {
            self.builder.paint(signature.head, TokenKind::Heading);
            if signature.parameters().all(|(name, _)| name.is_empty()) {
                self.builder.paint(signature.arguments, TokenKind::Type);
                let parameters = self.builder.span(signature.arguments);
                self.builder.function.signature.push(parameters);
                let types =
                    signature.parameters().filter_map(|(_, ty)| ty).map(|ty| self.builder.span(ty));
                self.builder.function.parameter_types = Some(types.collect());
            } else {
                self.method(&signature);
            }
        }
    }

    /// The method's own signature names the arguments, and the instance's gives their types.
    fn method(&mut self, method: &Signature<'t>) {
        self.builder.paint(method.rest, TokenKind::Faint);
        let types = self.builder.function.parameter_types.clone().unwrap_or_default();
        let declares_below =
            self.builder.text.lines().take(40).any(|(_, line)| line.trim_start() == "Arguments");
        for (position, (name, _)) in
            method.parameters().enumerate().filter(|(_, (name, _))| !name.is_empty())
        {
            let id = self.builder.symbol(SymbolKind::Argument, name, name);
            self.builder.refer(
                name,
                id,
                if declares_below { Access::Mentions } else { Access::Defines },
            );
            let ty = types.get(position).copied();
            let is_unstable =
                ty.and_then(|ty| problems::instability(self.builder.str(ty))).is_some();
            let symbol = self.builder.symbol_mut(id);
            (symbol.ty, symbol.is_unstable) = (ty, is_unstable);
        }
    }

    fn declare(&mut self, kind: SymbolKind, name: &'t str, annotation: &'t str) {
        let id = self.builder.name(name, kind, Access::Defines);
        self.builder.symbol_mut(id).ty = Some(self.builder.span(&annotation[2..]));
        self.builder.symbol_mut(id).is_unstable = self.paint_type(annotation, true).is_some();
    }

    /// Paints `::T` or `T`, and returns how unstable it is, where that matters.
    fn paint_type(&mut self, annotation: &'t str, matters: bool) -> Option<Flag> {
        let start = self.builder.span(annotation).start;
        let is_red = self.builder.text.turns_red_at(start) && annotation != "::Union{}";
        let flag = is_red
            .then_some(Flag::UnstableType)
            .or_else(|| problems::instability(annotation.trim_start_matches("::")));
        let flag = flag.filter(|_| matters);
        let kind = match flag {
            Some(Flag::SmallUnion) => TokenKind::Caution,
            Some(_) => TokenKind::UnstableType,
            None => TokenKind::Type,
        };
        self.builder.paint(annotation, kind);
        flag
    }

    fn open_block(&mut self, line: u32, gutter: &Gutter<'t>) {
        let (id, name, title) = match gutter.label {
            Some((number, title)) => {
                let spelling = format!("#{number}");
                let id = self.builder.symbol(SymbolKind::Label, spelling.clone(), &spelling);
                self.builder.refer(number, id, Access::Defines);
                (id, number, title)
            }
            None => (
                self.builder.unlisted_symbol(SymbolKind::Label, "(no label)"),
                "",
                &gutter.text[..0],
            ),
        };
        if self.falls_through {
            self.builder.add_successor(id);
        }
        self.builder.open_block(id, name, line, title);
    }

    fn statement(&mut self, lines: Range<u32>, gutter: &Gutter<'t>) {
        let line = lines.start;
        self.builder.paint(gutter.text, TokenKind::Faint);
        if gutter.label.is_some() || self.builder.function.blocks.is_empty() {
            self.open_block(line, gutter);
        }
        let expression = expression::parse(gutter.rest);
        let op = expression.op;
        self.falls_through = !matches!(op, "goto" | "return" | "unreachable");
        if self.optimised != Some(false) {
            self.optimised = problems::shows_optimised(&expression).or(self.optimised);
        }
        let first_token = self.builder.token_count();
        self.record_tokens(&expression);
        if op == "phi" {
            self.builder.add_phi_inputs(first_token, true);
        }
        let mut statement = Statement {
            span: self.builder.span(gutter.rest),
            value: expression
                .value
                .map(|name| self.builder.name(name, SymbolKind::Value, Access::Defines)),
            op: self.builder.span(op),
            origin: self.inlining.top(),
            ..Statement::default()
        };
        if let Some(annotation) = expression.annotation {
            let flag =
                self.paint_type(annotation, statement.value.is_some() || expression.slot.is_some());
            flag.inspect(|&flag| statement.flags.set(flag, true));
            // In `return x::T` the type is the slot's.
            statement.ty = (!matches!(op, "return" | "gotoifnot"))
                .then(|| self.builder.span(&annotation[2..]));
        }
        if op == "pi" {
            let narrowed = expression
                .operands
                .first()
                .and_then(|list| list.trim().strip_suffix(')')?.split_once(", "));
            statement.ty = narrowed.map(|(_, ty)| self.builder.span(ty)).or(statement.ty);
        }
        if let (Some(value), "other", &[global]) = (statement.value, op, &expression.operands[..])
            && global.split_once('.').is_some_and(|(module, _)| {
                module.starts_with(char::is_uppercase) && module.chars().all(is_name_character)
            })
        {
            self.globals.insert(value, global);
        }
        statement.flags.set(Flag::DynamicDispatch, op == "invoke" && expression.marks == "dynamic");
        let callee = self.record_call(&expression).map_or("", |name| self.builder.str(name));
        statement.kind = purpose::of(&expression, gutter.rest, callee);
        self.note_skipped_code(&expression, &mut statement, gutter.rest);
        let first_line = self.first_note.take().unwrap_or(line);
        self.builder.add_statement(statement, first_line..lines.end);
    }

    fn record_tokens(&mut self, expression: &Expression<'t>) {
        let is_dynamic = expression.marks == "dynamic";
        self.builder.paint(
            expression.marks,
            if is_dynamic { TokenKind::Keyword } else { TokenKind::Faint },
        );
        self.builder.paint(expression.keyword, TokenKind::Keyword);
        self.builder.paint(expression.trailer, TokenKind::Faint);
        if let Some(slot) = expression.slot {
            let id = operands::variable(&mut self.builder, slot);
            self.builder.refer(slot, id, Access::Writes);
        }
        let branches = matches!(expression.op, "goto" | "gotoifnot" | "enter");
        for code in &expression.operands {
            for label in
                operands::record(&mut self.builder, code, branches || expression.op == "phi")
            {
                if branches {
                    self.builder.add_successor(label);
                    self.builder.set_if_false((expression.op == "gotoifnot").then_some(label));
                }
            }
        }
    }

    /// Finds the checks that `@inbounds` turned off, and the calls that never return.
    fn note_skipped_code(
        &mut self,
        expression: &Expression<'t>,
        statement: &mut Statement,
        code: &'t str,
    ) {
        if code.contains("(:boundscheck, false)") {
            self.unchecked.extend(expression.value);
        }
        let condition = code.rsplit_once(" if not ").filter(|_| expression.op == "gotoifnot");
        if condition.is_some_and(|(_, condition)| {
            condition == "false" || self.unchecked.contains(condition)
        }) {
            statement.kind = StatementKind::Bypass;
        }
        // Unoptimised code gives an unused call no type, but quotes the dead code after it.
        let function = &mut self.builder.function;
        let follows_in_block =
            function.blocks.last().is_some_and(|block| !block.statements.is_empty());
        if let Some(previous) = function.statements.last_mut()
            && code.starts_with("Core.Const(:(")
            && follows_in_block
            && previous.kind == StatementKind::Plain
        {
            previous.kind = StatementKind::Throw;
        }
    }

    /// Returns the callee's name.
    fn record_call(&mut self, expression: &Expression<'t>) -> Option<Span> {
        let callee = expression.callee?;
        let builtin = problems::is_builtin(expression);
        let (kind, name) = match self.symbol_named(callee) {
            None => {
                self.builder
                    .paint(callee, if builtin { TokenKind::Keyword } else { TokenKind::Callee });
                (CallKind::Direct, Some(self.builder.span(bare_name(callee))))
            }
            Some(id) => {
                self.builder.refer(callee, id, Access::Reads);
                self.callee_in(id)
            }
        };
        if expression.op == "call" && !builtin {
            self.generic_calls.push(self.builder.function.statements.len());
        }
        let argument_types =
            expression.arguments.iter().map(|argument| self.type_of(argument)).collect();
        let site = self.builder.span(callee);
        let kind = if builtin && kind == CallKind::Direct { CallKind::Builtin } else { kind };
        self.builder.function.calls.push(Call { site, kind, name, argument_types });
        name
    }

    /// The value or variable that `code` is, if it is one.
    fn symbol_named(&mut self, code: &'t str) -> Option<SymbolId> {
        if code.strip_prefix('%').is_some_and(|digits| digits.parse::<u32>().is_ok()) {
            return Some(self.builder.symbol(SymbolKind::Value, code, code));
        }
        let is_plain = code.chars().all(is_name_character)
            && !code
                .starts_with(|first: char| first.is_ascii_uppercase() || first.is_ascii_digit());
        let declared = self
            .builder
            .lookup(SymbolKind::Argument, code)
            .or(self.builder.lookup(SymbolKind::Slot, code));
        // Global functions print with their module, so a bare name is a variable.
        let is_word = matches!(code, "isa" | "in" | "!" | "true" | "false" | "nothing");
        declared
            .or_else(|| (is_plain && !is_word).then(|| operands::variable(&mut self.builder, code)))
    }

    /// What a call through this value or variable calls.
    fn callee_in(&mut self, id: SymbolId) -> (CallKind, Option<Span>) {
        if let Some(&global) = self.globals.get(&id) {
            return (CallKind::Direct, Some(self.builder.span(bare_name(global))));
        }
        let name = self
            .builder
            .symbol_ref(id)
            .ty
            .and_then(|ty| function_of_type(self.builder.str(ty)))
            .map(str::to_owned);
        (CallKind::Indirect, name.map(|name| self.builder.span(&name)))
    }

    fn type_of(&mut self, argument: &'t str) -> Option<Span> {
        if let Some((at, _)) = top_level(argument)
            .find(|&(at, byte)| byte == b':' && at > 0 && argument[at..].starts_with("::"))
        {
            return Some(self.builder.span(&argument[at + 2..]));
        }
        if let Some(ty) = problems::literal_type(argument) {
            return Some(self.builder.span(ty));
        }
        let kinds = [SymbolKind::Value, SymbolKind::Argument, SymbolKind::Slot];
        let ty = self
            .builder
            .symbol_ref(kinds.iter().find_map(|&kind| self.builder.lookup(kind, argument))?)
            .ty?;
        let constant = self
            .builder
            .str(ty)
            .strip_prefix("Core.Const(")
            .and_then(|rest| rest.strip_suffix(')'));
        Some(constant.and_then(problems::literal_type).map_or(ty, |ty| self.builder.span(ty)))
    }

    fn mark_noise(&mut self) {
        self.builder.note_noise(Noise::Modules);
        let text = self.builder.text;
        let is_stable = |statement: &&Statement| statement.flags == Default::default();
        let stable = self.builder.function.statements.iter().filter(is_stable);
        let spans: Vec<Span> = stable.map(|statement| statement.span).collect();
        for Span { start, end } in spans {
            self.builder.add_noise(text.line_at(start)..text.line_at(end) + 1, Noise::Stable);
        }
    }

    /// Cthulhu can leave statements out with no sign of it, and prints no `CodeInfo(`.
    fn judge_wholeness(&mut self) {
        let (builder, text) = (&self.builder, self.builder.text);
        let (blocks, statements) = (&builder.function.blocks, &builder.function.statements);
        let is_in_place = |(statement, position): (&Statement, usize)| {
            statement.value.is_none_or(|id| {
                builder.str(builder.symbol_ref(id).name)[1..].parse() == Ok(position)
            })
        };
        let mut head = text.lines().take(blocks.first().map_or(0, |first| first.line as usize));
        let is_wrapped = head.any(|(_, line)| line.ends_with("CodeInfo("));
        let last = statements.last().map_or(0, |last| text.line_at(last.span.end));
        let is_closed = text
            .lines()
            .skip(last as usize + 1)
            .any(|(_, line)| line.trim_start().starts_with(')'));
        let has_all_blocks = blocks
            .iter()
            .zip(1..)
            .all(|(block, number)| builder.str(block.name).parse() == Ok(number))
            && blocks
                .iter()
                .flat_map(|block| &block.successors)
                .all(|&label| builder.symbol_ref(label).definition.is_some());
        let is_numbered =
            has_all_blocks && !self.falls_through && statements.iter().zip(1..).all(is_in_place);
        let function = &mut self.builder.function;
        function.is_whole = !self.has_gap && (is_wrapped && is_closed || is_numbered);
        function.is_ssa = self.optimised == Some(true);
    }

    /// Where nothing shows whether the body is optimised, an unstable result tells of a dispatch.
    fn flag_dispatch(&mut self) {
        let is_typed =
            self.builder.function.statements.iter().any(|statement| statement.ty.is_some());
        for &index in &self.generic_calls {
            let flags = &mut self.builder.function.statements[index].flags;
            flags.set(
                Flag::DynamicDispatch,
                is_typed && self.optimised.unwrap_or(flags.has(Flag::UnstableType)),
            );
        }
    }
}
