//! A stack of frames, innermost first.

use std::ops::Range;

use super::Location;
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Thread {
    pub(crate) frames: Vec<Frame>,
    /// In text order.
    pub(crate) variables: Vec<Variable>,
}

#[derive(Default)]
pub(crate) struct Frame {
    /// As printed.
    pub(crate) index: u32,
    pub(crate) line: u32,
    /// The number as printed: `#3`, `[3]`.
    pub(crate) label: Span,
    /// With its parentheses, and any count of repeats.
    pub(crate) argument_list: Option<Span>,
    pub(crate) function: Option<Span>,
    pub(crate) location: Option<Location>,
    pub(crate) library: Option<Span>,
    pub(crate) arguments: Range<u32>,
    pub(crate) locals: Range<u32>,
}

pub(crate) struct Variable {
    pub(crate) name: Span,
    pub(crate) value: Span,
}

impl Thread {
    pub(crate) fn variables_in(&self, range: &Range<u32>) -> &[Variable] {
        &self.variables[range.start as usize..range.end as usize]
    }
}
