//! Globals, declarations and named types: paired one by one, wherever in their files they stand.

use std::sync::Arc;

use super::alignment::{Alignment, side_by_side};
use super::atoms::{Meaning, Reader, differences};
use super::context::{Context, Fingerprint};
use super::pairing::{Named, pair_named};
use super::{Compared, EditKind, LineEdit, in_new_order};
use crate::document::{Document, Loaded, Place, Region};
use crate::model::{Access, TokenKind};

/// One line.
pub(super) struct Declaration {
    section: Arc<Loaded>,
    line: u32,
    /// As spelled. A line that defines nothing, such as `target triple`, goes by its first words.
    spelling: String,
    /// Lines of comments and blanks above it, which go where it goes.
    above: Vec<u64>,
}

pub(super) struct Declarations {
    sides: [Vec<Declaration>; 2],
    named: [Vec<Named>; 2],
    /// Lines below the last declaration.
    rest: [Vec<u64>; 2],
}

impl Declarations {
    pub(super) fn pair(
        document: &Document,
        context: &mut Context,
        regions: &[Vec<Region>; 2],
    ) -> Self {
        let [(old, old_rest), (new, new_rest)] =
            regions.each_ref().map(|regions| read(document, regions));
        let sides = [old, new];
        let mut named = sides.each_ref().map(|side| {
            let named = side.iter().map(|declaration| {
                let region = &declaration.section.region;
                let text = declaration.section.text.line(declaration.line).trim_start();
                let fingerprint =
                    Fingerprint::of(text.as_bytes(), region, &context.numbered(document, region));
                Named::new(
                    region,
                    Some((region.form.unit_name)(&declaration.spelling).to_owned()),
                    fingerprint,
                )
            });
            named.collect::<Vec<_>>()
        });
        pair_named(&mut named, |_| None::<()>);
        super::pairing::identify(&named, context);
        Self { sides, named, rest: [old_rest, new_rest] }
    }

    pub(super) fn compare(&self, document: &Document, context: &Context) -> Compared {
        let (mut alignment, mut edits) = (Alignment::default(), Vec::new());
        for indices in in_new_order(self.sides.each_ref().map(Vec::len), |side, index| {
            self.named[side][index].partner
        }) {
            let each = [0, 1].map(|side| indices[side].map(|index| &self.sides[side][index]));
            for offsets in side_by_side(each.map(|side| {
                side.into_iter().flat_map(|declaration| declaration.above.iter().copied())
            })) {
                alignment.push(offsets, None);
            }
            let marks = self.marks(document, context, indices);
            let change = marks.is_some().then(|| EditKind::between(&each));
            alignment.marks.extend(marks.map(|marks| (alignment.rows.len(), marks)));
            alignment.push(
                each.map(|side| {
                    side.map(|declaration| declaration.section.place(declaration.line).offset)
                }),
                change,
            );
            edits.extend(change.map(|kind| {
                LineEdit {
                    name: each
                        .iter()
                        .flatten()
                        .next_back()
                        .map(|declaration| declaration.spelling.clone()),
                    ..LineEdit::new(
                        kind,
                        each.map(|side| {
                            side.map(|declaration| {
                                declaration.section.line_number(declaration.line)
                            })
                        }),
                    )
                }
            }));
        }
        side_by_side(self.rest.each_ref().map(|rest| rest.iter().copied()))
            .for_each(|offsets| alignment.push(offsets, None));
        Compared { alignment: alignment.finish(), edits, matching: None, note: None }
    }

    /// The bytes of each line that differ, or `None` where there is no change.
    fn marks(
        &self,
        document: &Document,
        context: &Context,
        indices: [Option<usize>; 2],
    ) -> Option<[Vec<std::ops::Range<usize>>; 2]> {
        let each = [0, 1].map(|side| indices[side].map(|index| &self.sides[side][index]));
        let any = each.iter().flatten().next()?;
        if let [Some(old), Some(new)] = indices
            && Fingerprint::proves_same(
                [&self.named[0][old].fingerprint, &self.named[1][new].fingerprint],
                any.section.region.form.rules,
                context,
            )
        {
            return None;
        }
        let readers =
            Reader::pair(document, context, each.map(|side| &side.unwrap_or(any).section.region));
        let spans = each.map(|side| {
            side.map(|declaration| declaration.section.text.line_span(declaration.line))
                .unwrap_or_default()
        });
        let atoms = [0, 1].map(|side| {
            each[side]
                .map(|declaration| readers[side].text(&declaration.section, spans[side]))
                .unwrap_or_default()
        });
        let marks = differences([&atoms[0], &atoms[1]], |_, atom| match atom.meaning {
            Meaning::Fixed(word) => word,
            Meaning::Local(_) => 0,
        })?;
        let is_one_sided = indices.contains(&None);
        let within_line = |side: usize| {
            marks[side]
                .iter()
                .filter(|_| !is_one_sided)
                .map(|mark| {
                    (mark.start - spans[side].start) as usize
                        ..(mark.end - spans[side].start) as usize
                })
                .collect()
        };
        Some([within_line(0), within_line(1)])
    }
}

fn read(document: &Document, regions: &[Region]) -> (Vec<Declaration>, Vec<u64>) {
    let (mut declarations, mut above) = (Vec::new(), Vec::new());
    for (region, page) in regions
        .iter()
        .flat_map(|region| document.page_ranges(region).map(move |page| (region, page)))
    {
        let section = document.section_at(Place { file: region.file, offset: page.start });
        for (line, text) in section.text.lines() {
            let tokens = section.tokens_in(section.text.line_span(line));
            let defined = tokens
                .iter()
                .find(|token| token.access == Access::Defines)
                .map(|token| section.str(token.span));
            let is_setting = tokens.first().is_some_and(|token| token.kind == TokenKind::Keyword);
            match defined.or(is_setting.then(|| text.split('=').next().unwrap_or(text).trim())) {
                Some(spelling) => declarations.push(Declaration {
                    section: Arc::clone(&section),
                    line,
                    spelling: spelling.to_owned(),
                    above: std::mem::take(&mut above),
                }),
                None => above.push(section.place(line).offset),
            }
        }
    }
    (declarations, above)
}

/// Regions that count only through what refers to them, side by side as they come.
pub(super) fn uncompared(document: &Document, regions: &[Vec<Region>; 2]) -> Compared {
    let offsets = regions.each_ref().map(|regions| {
        let pages = regions.iter().flat_map(|region| {
            document
                .page_ranges(region)
                .map(move |page| (page.start, document.text_of(region, page)))
        });
        pages.flat_map(|(start, text)| {
            (0..text.line_count()).map(move |line| start + text.raw_offset(line))
        })
    });
    let mut alignment = Alignment::default();
    side_by_side(offsets).for_each(|offsets| alignment.push(offsets, None));
    Compared { alignment: alignment.finish(), edits: Vec::new(), matching: None, note: None }
}
