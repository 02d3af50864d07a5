//! The fuzzy finder over units.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use tui_input::Input;

use super::picker::{Choice, Picker};
use super::{Overlay, View};
use crate::dialect::Role;
use crate::document::{Document, Meter, Region, Stopped};
use crate::model::demangle;

const MOST_SHOWN: usize = 200;

impl View {
    pub(super) fn open_finder(&mut self) {
        self.open_picker(Picker {
            filter: Some(Input::default()),
            is_finder: true,
            ..Picker::new("Find a unit".to_owned(), Vec::new())
        });
        self.find(String::new());
    }

    pub(super) fn find(&mut self, query: String) {
        self.spawn(
            "finding",
            move |document, meter| best_units(document, &query, meter),
            |view, (units, matched)| {
                let items =
                    units.iter().map(|unit| view.unit_item(unit, Choice::Unit(*unit))).collect();
                let title = match matched > units.len() {
                    true => format!("Find a unit: the best {} of {matched}", units.len()),
                    false => format!("Find a unit: {matched} found"),
                };
                if let Some(Overlay::Picker(picker)) = &mut view.overlay {
                    *picker = Picker {
                        filter: picker.filter.take(),
                        is_finder: true,
                        ..Picker::new(title, items)
                    };
                }
            },
        );
    }
}

/// The best matches in either spelling of each name, and how many there were in all.
fn best_units(
    document: &Document,
    query: &str,
    meter: &Meter,
) -> Result<(Vec<Region>, usize), Stopped> {
    const BATCH: usize = 4096;
    let pattern = Pattern::parse(query, CaseMatching::Smart, Normalization::Smart);
    let (mut matcher, mut buffer) = (Matcher::default(), Vec::new());
    let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher);
    let (mut best, mut matched) = (Vec::new(), 0);
    for file in 0..document.file_count() {
        if !query.is_empty() {
            document.wait_for_scan(file, meter)?;
        }
        let count = document.index(file).region_count();
        for first in (0..count).step_by(BATCH) {
            meter.spend(0)?;
            let index = document.index(file);
            for unit in index.regions(first..first + BATCH).filter(|region| region.form.is_unit()) {
                let (name, stage) =
                    (index.name(&unit).unwrap_or(unit.form.noun), index.stage(&unit).unwrap_or(""));
                let noun = if unit.form.role == Role::Thread { "thread " } else { "" };
                let spellings = (!query.is_empty()).then(|| demangle(name)).flatten();
                let spellings = spellings.as_deref().into_iter().chain([name]);
                let scores = spellings.filter_map(|name| match (noun, stage) {
                    _ if query.is_empty() => Some((0, Reverse(0))),
                    ("", "") => Some((score(name)?, Reverse(name.len()))),
                    _ => Some((score(&format!("{noun}{name} {stage}"))?, Reverse(name.len()))),
                });
                if let Some(rank) = scores.max() {
                    best.push((Reverse(rank), unit));
                    matched += 1;
                }
            }
            best.sort_by_key(|&(rank, _)| rank);
            best.truncate(MOST_SHOWN);
        }
    }
    Ok((best.into_iter().map(|(_, unit)| unit).collect(), matched))
}
