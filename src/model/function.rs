//! A function body: blocks of statements.

use std::ops::Range;

use super::{Location, SymbolId};
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Function {
    pub(crate) blocks: Vec<Block>,
    /// In text order.
    pub(crate) statements: Vec<Statement>,
    /// In text order.
    pub(crate) calls: Vec<Call>,
    pub(crate) origins: Vec<Origin>,
    /// The text outside the blocks that says how the function is called and what it returns.
    pub(crate) signature: Vec<Span>,
    /// The argument types that this body is specialised for, where the dump gives them.
    pub(crate) parameter_types: Option<Vec<Span>>,
}

pub(crate) struct Block {
    pub(crate) label: SymbolId,
    /// The label less its sigil and quotes.
    pub(crate) name: Span,
    pub(crate) line: u32,
    pub(crate) statements: Range<u32>,
    /// Labels, each once. A fragment may lack their blocks.
    pub(crate) successors: Vec<SymbolId>,
}

#[derive(Default)]
pub(crate) struct Statement {
    pub(crate) span: Span,
    pub(crate) block: u32,
    pub(crate) value: Option<SymbolId>,
    pub(crate) op: Span,
    pub(crate) ty: Option<Span>,
    /// The innermost inlined frame or source line that the text puts it under.
    pub(crate) origin: Option<u32>,
    /// Metadata that holds its source location.
    pub(crate) debug_location: Option<SymbolId>,
    pub(crate) type_tree: Option<Span>,
    pub(crate) activity: Option<Span>,
    pub(crate) flags: Flags,
}

pub(crate) struct Call {
    /// The token that stands for the callee.
    pub(crate) site: Span,
    pub(crate) kind: CallKind,
    /// Spelled like a unit's name.
    pub(crate) name: Option<Span>,
    /// Empty where the dialect does not specialise by type.
    pub(crate) argument_types: Vec<Option<Span>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CallKind {
    Direct,
    /// The callee is a value. The call has a name if that value's type tells the function.
    Indirect,
    /// Part of the compiler or runtime, with no body to descend into.
    Builtin,
    /// The callee's statements follow in this unit, under this origin.
    Inlined(u32),
}

/// One level of an inlining stack.
pub(crate) struct Origin {
    pub(crate) caller: Option<u32>,
    pub(crate) function: Option<Span>,
    pub(crate) location: Option<Location>,
}

impl Function {
    pub(crate) fn statements_of(&self, block: &Block) -> &[Statement] {
        &self.statements[block.statements.start as usize..block.statements.end as usize]
    }

    /// From a block's first statement through its last.
    pub(crate) fn span_of(&self, block: &Block) -> Span {
        let statements = self.statements_of(block);
        let ends = statements.first().zip(statements.last());
        ends.map(|(first, last)| Span { end: last.span.end, ..first.span }).unwrap_or_default()
    }

    /// The inlining stack of a statement, innermost first.
    pub(crate) fn origins_of(&self, statement: &Statement) -> impl Iterator<Item = (u32, &Origin)> {
        std::iter::successors(statement.origin, |&id| self.origins[id as usize].caller)
            .map(|id| (id, &self.origins[id as usize]))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flag {
    DynamicDispatch,
    UnstableType,
    UnknownType,
}

impl Flag {
    const ALL: [Self; 3] = [Self::DynamicDispatch, Self::UnstableType, Self::UnknownType];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::DynamicDispatch => "dynamic-dispatch",
            Self::UnstableType => "unstable-type",
            Self::UnknownType => "unknown-type",
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

impl Flags {
    pub(crate) fn set(&mut self, flag: Flag, when: bool) {
        self.0 |= u16::from(when) << flag as u16;
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.0 & (1 << flag as u16) != 0)
    }
}
