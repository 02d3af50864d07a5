//! A statement as the things in it that count.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::context::{Context, Numbered, hash};
use super::words::words;
use crate::dialect::Aspect;
use crate::document::{Document, Loaded, Meter, Region};
use crate::model::{Access, Annotations, Flag, Statement, SymbolId, SymbolKind};
use crate::source::Span;

#[derive(Clone, Copy)]
pub(super) struct Atom {
    pub(super) span: Span,
    pub(super) meaning: Meaning,
    /// Atoms of one unordered stretch share a number above 0.
    pub(super) group: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// The hash of a word, or of what a global name stands for.
    Fixed(u64),
    /// Whether it is the same depends on how the two functions pair up.
    Local(SymbolId),
}

/// Reads the atoms of one side.
pub(super) struct Reader<'a> {
    document: &'a Document,
    context: &'a Context,
    side: usize,
    numbered: [Arc<Numbered>; 2],
    annotations: OnceCell<Annotations>,
}

impl<'a> Reader<'a> {
    pub(super) fn pair(
        document: &'a Document,
        context: &'a Context,
        regions: [&Region; 2],
    ) -> [Self; 2] {
        let numbered = regions.map(|region| context.numbered(document, region));
        [0, 1].map(|side| Self {
            document,
            context,
            side,
            numbered: numbered.clone(),
            annotations: OnceCell::new(),
        })
    }

    fn both_have(&self, kind: SymbolKind) -> bool {
        self.numbered.iter().all(|table| table.has(kind))
    }

    /// None for a statement that does not count at all.
    pub(super) fn statement(&self, section: &Loaded, statement: &Statement) -> Vec<Atom> {
        let mut atoms = self.text(section, statement.span);
        if atoms.is_empty() {
            return atoms;
        }
        let unspelled = |fact: u64| Atom {
            span: Span { end: statement.span.start, ..statement.span },
            meaning: Meaning::Fixed(fact),
            group: 0,
        };
        atoms.extend(statement.flags.has(Flag::DynamicDispatch).then(|| unspelled(1)));
        if self.context.options.debug_locations {
            let read =
                || self.document.annotations(section, &Meter::unlimited()).unwrap_or_default();
            let index = section.statement_index_on(section.text.line_at(statement.span.start));
            let source =
                index.and_then(|index| self.annotations.get_or_init(read).source_of(index));
            let spelling = section
                .tokens_in(statement.span)
                .iter()
                .find(|token| token.symbol.is_some() && token.symbol == statement.debug_location);
            let atom = unspelled(hash(source.map(|source| (&source.file, source.line))));
            atoms.push(Atom { span: spelling.map_or(atom.span, |token| token.span), ..atom });
        }
        atoms
    }

    pub(super) fn text(&self, section: &Loaded, span: Span) -> Vec<Atom> {
        let (mut ignored, mut groups) = (Vec::new(), Vec::new());
        for (range, aspect) in (section.region.form.rules.aspects)(section.str(span)) {
            let stretch =
                Span { start: span.start + range.start as u32, end: span.start + range.end as u32 };
            match aspect {
                Aspect::Unordered => groups.push(stretch),
                Aspect::DebugLocation if self.context.options.debug_locations => {}
                Aspect::Attributes if !self.both_have(SymbolKind::Attributes) => {}
                Aspect::Noise | Aspect::DebugLocation | Aspect::Attributes => ignored.push(stretch),
            }
        }
        ignored.sort_unstable();
        let mut atoms = Vec::with_capacity(16);
        let mut start = span.start;
        for gap in ignored.into_iter().chain([Span { start: span.end, ..span }]) {
            if start < gap.start {
                self.read_stretch(section, Span { start, end: gap.start }, &mut atoms);
            }
            start = start.max(gap.end);
        }
        for atom in &mut atoms {
            let group = groups.partition_point(|group| group.end <= atom.span.start);
            atom.group = if groups.get(group).is_some_and(|group| group.contains(atom.span.start)) {
                group as u32 + 1
            } else {
                0
            };
        }
        atoms
    }

    fn read_stretch(&self, section: &Loaded, stretch: Span, atoms: &mut Vec<Atom>) {
        let mut start = stretch.start;
        let names =
            section.tokens_in(stretch).iter().filter_map(|token| Some((token, token.symbol?)));
        for name in names.map(Some).chain([None]) {
            let end = name.map_or(stretch.end, |(token, _)| token.span.start.max(start));
            let text = section.str(Span { start, end });
            atoms.extend(words(text).into_iter().map(|word| Atom {
                span: Span { start: start + word.start as u32, end: start + word.end as u32 },
                meaning: Meaning::Fixed(FxBuildHasher.hash_one(&text[word])),
                group: 0,
            }));
            let Some((token, id)) = name else { return };
            start = token.span.end.min(stretch.end);
            let meaning = self.meaning(section, id).filter(|_| token.access != Access::Defines);
            atoms.extend(meaning.map(|meaning| Atom { span: token.span, meaning, group: 0 }));
        }
    }

    fn meaning(&self, section: &Loaded, id: SymbolId) -> Option<Meaning> {
        let (kind, spelling, form) =
            (section.symbol(id).kind, section.name_of(id), section.region.form);
        Some(match kind {
            _ if kind.is_numbered() => Meaning::Fixed(
                self.both_have(kind)
                    .then(|| self.numbered[self.side].content(spelling.as_bytes()))?,
            ),
            _ if kind.is_global() => Meaning::Fixed(self.context.identity(
                self.side,
                form.rules,
                (form.unit_name)(spelling),
            )),
            _ => Meaning::Local(id),
        })
    }
}

/// Combines hashes in order. Quick, and good enough to steer the matching; edits are then decided
/// on the atoms themselves.
pub(super) fn mix(so_far: u64, next: u64) -> u64 {
    (so_far.rotate_left(23) ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

/// The atoms with their values, the unordered stretches sorted among themselves.
pub(super) fn in_canonical_order(atoms: &[Atom], value: impl Fn(&Atom) -> u64) -> Vec<(u64, Span)> {
    let valued = |atom: &Atom| (value(atom), atom.span);
    let mut ordered: Vec<(u64, Span)> =
        atoms.iter().filter(|atom| atom.group == 0).map(valued).collect();
    let stretches =
        atoms.chunk_by(|one, next| one.group == next.group).filter(|stretch| stretch[0].group > 0);
    let mut stretches: Vec<Vec<(u64, Span)>> =
        stretches.map(|stretch| stretch.iter().map(valued).collect()).collect();
    stretches
        .sort_by_cached_key(|values| values.iter().map(|&(value, _)| value).collect::<Vec<_>>());
    ordered.extend(stretches.into_iter().flatten());
    ordered
}

/// For each side, the spans of the atoms that the other lacks. `None` where they are the same.
pub(super) fn differences(
    atoms: [&[Atom]; 2],
    value: impl Fn(usize, &Atom) -> u64,
) -> Option<[Vec<Span>; 2]> {
    let sorted = [0, 1].map(|side| in_canonical_order(atoms[side], |atom| value(side, atom)));
    let values = |side: usize| sorted[side].iter().map(|&(value, _)| value);
    if values(0).eq(values(1)) {
        return None;
    }
    let stretch_values = |side: usize| -> Vec<(u32, u64)> {
        let stretches = atoms[side]
            .chunk_by(|one, next| one.group == next.group)
            .filter(|stretch| stretch[0].group > 0);
        stretches
            .map(|stretch| {
                (stretch[0].group, stretch.iter().fold(0, |sum, atom| mix(sum, value(side, atom))))
            })
            .collect()
    };
    let stretches = [stretch_values(0), stretch_values(1)];
    // Stretches that both sides have are set aside, wherever they stand.
    let rest = [0, 1].map(|side| {
        let theirs: rustc_hash::FxHashSet<u64> =
            stretches[1 - side].iter().map(|&(_, value)| value).collect();
        let shared: rustc_hash::FxHashSet<u32> = stretches[side]
            .iter()
            .filter(|(_, value)| theirs.contains(value))
            .map(|&(group, _)| group)
            .collect();
        atoms[side]
            .iter()
            .filter(|atom| !shared.contains(&atom.group))
            .map(|atom| (value(side, atom), atom.span))
            .collect::<Vec<_>>()
    });
    let is_like_for_like = rest[0].len() == rest[1].len()
        && rest[0].iter().zip(&rest[1]).filter(|(old, new)| old.0 != new.0).count() <= 2;
    if is_like_for_like {
        return Some([0, 1].map(|side| {
            rest[side]
                .iter()
                .zip(&rest[1 - side])
                .filter(|(own, other)| own.0 != other.0)
                .map(|(own, _)| own.1)
                .collect()
        }));
    }
    let runs =
        super::lines::runs(rest.each_ref().map(|atoms| atoms.iter().map(|&(value, _)| value)));
    let changed = |side: usize| {
        runs.iter()
            .filter(|(_, same)| !same)
            .flat_map(|(ranges, _)| &rest[side][ranges[side].clone()])
            .map(|&(_, span)| span)
            .collect()
    };
    Some([changed(0), changed(1)])
}
