//! Bytes to clean lines. Nothing here knows what a dump is.

mod binary;
mod escapes;
mod input;
mod locator;
mod margin;
mod text;

pub(crate) use escapes::{may_need_cleaning, printable, strip_escapes};
pub(crate) use input::Source;
pub(crate) use locator::Locator;
pub(crate) use margin::Margin;
pub(crate) use text::{Span, Text, ends_in_pager_prompt};

/// Longer lines are shown up to this length, as plain text.
pub(crate) const MAX_LINE_BYTES: usize = 64 << 20;
