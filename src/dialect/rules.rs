//! What a dialect tells the diff: which of its text is no change.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::SymbolKind;
use crate::source::Text;

pub(crate) struct Rules {
    /// The stretches of a statement, signature or declaration that do not count as they stand.
    pub(crate) aspects: fn(&str) -> Aspects,
    /// A unit's or global's name less any counter or hash in it.
    pub(crate) stem: fn(&str) -> Cow<'_, str>,
    /// Splits saved text, with no parse, into what is compared as it is and the global names in
    /// it. Two units that agree in both are the same.
    pub(crate) skim: for<'a> fn(&'a [u8], &mut dyn FnMut(Skimmed<'a>)),
    /// The name and body of a line that defines a numbered global, unless it is debug information.
    pub(crate) numbered: fn(&str) -> Option<(&str, &str)>,
    /// Whether a copy of a function starts a new compilation, given its first lines and those of
    /// the copy before it.
    pub(crate) restarts: fn(previous: &Text, copy: &Text) -> bool,
}

pub(crate) type Aspects = Vec<(Range<usize>, Aspect)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aspect {
    /// Varies from run to run, or restates something else.
    Noise,
    /// Counts only on request.
    DebugLocation,
    /// Spells out an attribute group, and counts only where the group itself is not at hand.
    Attributes,
    /// One of several stretches whose order means nothing, as a phi's inputs.
    Unordered,
}

pub(crate) enum Skimmed<'a> {
    Text(&'a [u8]),
    Name(SymbolKind, &'a [u8]),
}

impl Rules {
    pub(super) const PLAIN: Self = Self {
        aspects: |_| Vec::new(),
        stem: |name| name.into(),
        skim: |text, visit| visit(Skimmed::Text(text)),
        numbered: |_| None,
        restarts: |_, _| false,
    };
}

/// The matches of a pattern as noise: its first group that took part, else all of it.
pub(super) fn noise(
    pattern: &regex::Regex,
    text: &str,
    aspect: Aspect,
) -> impl Iterator<Item = (Range<usize>, Aspect)> {
    let ranges = pattern
        .captures_iter(text)
        .filter_map(|groups| Some(groups.iter().flatten().take(2).last()?.range()));
    ranges.map(move |range| (range, aspect))
}

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(super) use pattern;
