//! The colours of `irdive diff` with its output piped, and `irdive passes`.

use std::io::Write;

use anyhow::{Result, bail};
use crossterm::style::Stylize;

use crate::diff::{Histories, Options, Paint, Timeline};
use crate::document::{Document, Meter, Region};
use crate::model::readable;

pub(super) const COLOURS: Paint =
    Paint { heading: |heading| heading.cyan().to_string(), line: coloured };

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
