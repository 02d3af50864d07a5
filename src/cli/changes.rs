//! `irdive diff` with its output piped, and `irdive passes`.

use std::io::Write;

use anyhow::{Result, bail};
use crossterm::style::Stylize;
use serde::Serialize;

use crate::dialect::Role;
use crate::diff::{
    Comparison, EditKind, Histories, LineEdit, Options, Pair, Timeline, changed_words,
};
use crate::document::{Document, Meter, Place, Region};
use crate::model::readable;
use crate::source::printable;

const SCHEMA: u32 = 1;
/// Unchanged rows printed around a change.
const CONTEXT: usize = 2;

/// The changes that are asked for.
pub(super) struct Report<'a> {
    document: &'a Document,
    comparison: &'a Comparison,
    /// Indices of pairs that differ.
    changed: Vec<usize>,
}

impl<'a> Report<'a> {
    /// With `only`, just the pairs that hold one of those units.
    pub(super) fn new(
        document: &'a Document,
        comparison: &'a Comparison,
        only: Option<&[Region]>,
    ) -> Self {
        let is_wanted = |pair: &Pair| {
            only.is_none_or(|units| pair.sides.iter().flatten().any(|side| units.contains(side)))
        };
        let changed = comparison
            .pairs
            .iter()
            .enumerate()
            .filter(|(_, pair)| !pair.is_same() && is_wanted(pair));
        Self { document, comparison, changed: changed.map(|(index, _)| index).collect() }
    }

    pub(super) fn is_same(&self) -> bool {
        self.changed.is_empty()
    }

    pub(super) fn write_json(&self, out: &mut impl Write) -> Result<()> {
        #[derive(Serialize)]
        struct Changed<'a> {
            name: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            stage: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            note: Option<&'a str>,
            edits: &'a [LineEdit],
        }
        #[derive(Serialize)]
        struct Parting {
            name: Option<String>,
            pass: Option<String>,
        }
        #[derive(Default, Serialize)]
        struct Json<'a> {
            schema: u32,
            same: bool,
            added: Vec<Option<String>>,
            removed: Vec<Option<String>>,
            changed: Vec<Changed<'a>>,
            declarations: Vec<&'a LineEdit>,
            text: Vec<&'a LineEdit>,
            #[serde(skip_serializing_if = "Option::is_none")]
            parting: Option<Parting>,
            #[serde(skip_serializing_if = "<[String]>::is_empty")]
            findings: &'a [String],
        }
        let document = self.document;
        let parting = self
            .comparison
            .parting(document)
            .map(|(unit, pass)| Parting { name: document.name_of(&unit), pass });
        let mut json = Json {
            schema: SCHEMA,
            same: self.is_same(),
            parting,
            findings: &self.comparison.story,
            ..Json::default()
        };
        for pair in self.changed.iter().map(|&index| &self.comparison.pairs[index]) {
            let (region, name) = (pair.region(), document.name_of(pair.region()));
            match (region.form.role, pair.sides) {
                (Role::Function | Role::Thread, [None, _]) => json.added.push(name),
                (Role::Function | Role::Thread, [_, None]) => json.removed.push(name),
                (Role::Function | Role::Thread, _) => {
                    let stage =
                        document.stage_of(region).filter(|_| region.form.role == Role::Function);
                    json.changed.push(Changed {
                        name,
                        stage,
                        note: pair.note(),
                        edits: pair.edits(),
                    });
                }
                (Role::Declarations(_), _) => json.declarations.extend(pair.edits()),
                _ => json.text.extend(pair.edits()),
            }
        }
        serde_json::to_writer(&mut *out, &json).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    pub(super) fn write_text(&self, in_colour: bool, out: &mut impl Write) -> Result<()> {
        if self.is_same() {
            return Ok(());
        }
        let document = self.document;
        writeln!(
            out,
            "--- {}\n+++ {}",
            printable(document.source(0).name()),
            printable(document.source(1).name())
        )?;
        for sentence in &self.comparison.story {
            writeln!(out, "{sentence}")?;
        }
        if let Some((unit, pass)) = self.comparison.parting(document) {
            writeln!(
                out,
                "The logs part at {}, in {}.",
                pass.as_deref().unwrap_or("the first print"),
                document.caption(&unit)
            )?;
        }
        for &index in &self.changed {
            let pair = &self.comparison.pairs[index];
            let stage = document
                .stage_of(pair.region())
                .map(|stage| format!(" [{stage}]"))
                .unwrap_or_default();
            let note = pair.note().map(|note| format!(" ({note})")).unwrap_or_default();
            let heading =
                format!("@@ {}{stage}: {}{note}", document.caption(pair.region()), pair.summary());
            if in_colour {
                writeln!(out, "{}", heading.cyan())?
            } else {
                writeln!(out, "{heading}")?
            }
            self.write_rows(index, in_colour, out)?;
        }
        Ok(())
    }

    /// Each line has a sign, its number on each side that it is on, and its text.
    fn write_rows(&self, pair: usize, in_colour: bool, out: &mut impl Write) -> Result<()> {
        let alignment = &self.comparison.compared(self.document, pair).alignment;
        let rows = &alignment.rows;
        let is_shown = |&row: &usize| {
            rows[row.saturating_sub(CONTEXT)..rows.len().min(row + CONTEXT + 1)]
                .iter()
                .any(|near| near.change.is_some())
        };
        let mut previous = None;
        for row in (0..rows.len()).filter(is_shown) {
            if previous.replace(row).is_some_and(|previous| previous + 1 < row) {
                writeln!(out, "  {:>6} {:>6}", "⋮", "⋮")?;
            }
            let cells = [0, 1].map(|file| {
                let place = Place { file, offset: rows[row].offsets[file]? };
                let section = self.document.section_at(place);
                Some((
                    section.line_number(section.line_at(place)).to_string(),
                    section.text.line(section.line_at(place)).to_owned(),
                ))
            });
            let [old, new] = cells.each_ref().map(|cell| {
                cell.as_ref().map_or(("", ""), |(number, text)| (number.as_str(), text.as_str()))
            });
            let Some(kind) = rows[row].change else {
                writeln!(
                    out,
                    "{}",
                    format!(
                        "  {:>6} {:>6}  {}",
                        old.0,
                        new.0,
                        if cells[1].is_some() { new.1 } else { old.1 }
                    )
                    .trim_end()
                )?;
                continue;
            };
            let marks = alignment.marks.get(&row).cloned().unwrap_or_else(|| {
                if kind == EditKind::Changed {
                    changed_words([old.1, new.1])
                } else {
                    Default::default()
                }
            });
            for (side, (number, text)) in
                [old, new].into_iter().enumerate().filter(|&(side, _)| cells[side].is_some())
            {
                let sign = if kind == EditKind::Moved { ['<', '>'] } else { ['-', '+'] }[side];
                let [left, right] = if side == 0 { [number, ""] } else { ["", number] };
                let lead = format!("{sign} {left:>6} {right:>6}  ");
                match in_colour {
                    true => writeln!(out, "{}", coloured(&lead, text, &marks[side], side))?,
                    false => writeln!(out, "{lead}{text}")?,
                }
            }
        }
        Ok(())
    }
}

fn coloured(lead: &str, text: &str, marks: &[std::ops::Range<usize>], side: usize) -> String {
    let tint = |piece: &'_ str| {
        if side == 0 { piece.to_owned().dark_red() } else { piece.to_owned().dark_green() }
    };
    let mut marks: Vec<_> =
        marks.iter().filter(|mark| text.get((*mark).clone()).is_some()).collect();
    marks.sort_by_key(|mark| mark.start);
    let (mut line, mut done) = (tint(lead).to_string(), 0);
    for mark in marks {
        line += &format!(
            "{}{}",
            tint(&text[done..mark.start.max(done)]),
            tint(&text[mark.start.max(done)..mark.end.max(done)]).reverse()
        );
        done = mark.end.max(done);
    }
    line + &tint(&text[done..]).to_string()
}

/// One line for each pass that changed a function: line number, name, pass and counts of edits.
pub(super) fn passes(
    document: &Document,
    only: Option<&[Region]>,
    for_person: bool,
    out: &mut impl Write,
) -> Result<()> {
    let histories = Histories::of(document, 0);
    if !histories.is_log() {
        bail!(
            "{}: no function is printed twice under the names of passes",
            document.source(0).name()
        );
    }
    for history in (0..histories.count()).filter(|&history| {
        only.is_none_or(|units| {
            units.iter().any(|unit| histories.history_of(unit) == Some(history))
        })
    }) {
        let timeline = Timeline::new(
            document,
            histories.copies(document, history),
            Options::default(),
            &Meter::unlimited(),
        )?;
        let name = document.name_of(&timeline.copies[0]).unwrap_or_else(|| "-".to_owned());
        let name = if for_person { readable(&name) } else { name.as_str().into() };
        for step in &timeline.steps {
            let summary = if step.summary.is_empty() { "-" } else { &step.summary };
            writeln!(
                out,
                "{}\t{name}\t{}\t{summary}",
                timeline.copies[step.copy].line_number(),
                step.pass
            )?;
        }
    }
    Ok(())
}
