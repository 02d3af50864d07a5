//! Julia's typed and lowered IR as versions 1.10 and 1.12 and Cthulhu print it, and its stack traces.

mod body;
mod expression;
mod gutter;
mod names;
mod operands;
mod problems;
mod purpose;
mod rules;
mod scan;
mod signature;
mod trace;
mod trims;

pub(super) use scan::opens;
