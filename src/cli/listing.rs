//! `irdive list` and `irdive show`.

use std::io::Write;

use anyhow::{Result, bail};

use crate::document::{Document, Region};
use crate::model::{demangle, readable};

/// One unit a line: line number, kind, name and stage, with tabs between them.
/// Names are demangled for a person, and left alone for a program.
pub(super) fn list(document: &Document, for_person: bool, out: &mut impl Write) -> Result<()> {
    for file in 0..document.file_count() {
        let name = document.source(file).name();
        let prefix = if document.file_count() > 1 { format!("{name}:") } else { String::new() };
        let index = document.index(file);
        let mut digits = itoa::Buffer::new();
        for unit in index.units() {
            let (name, stage) =
                (index.name(&unit).unwrap_or("-"), index.stage(&unit).unwrap_or("-"));
            let name = if for_person { readable(name) } else { name.into() };
            for piece in [
                &prefix,
                digits.format(unit.line_number()),
                "\t",
                super::kind_of(&unit),
                "\t",
                &name,
                "\t",
                stage,
                "\n",
            ] {
                out.write_all(piece.as_bytes())?;
            }
        }
        if index.function_count() + index.thread_count() == 0 {
            super::note(&format!("{name}: no function or thread found"));
        }
    }
    Ok(())
}

/// Prints the units with this name, or the one that holds the line of a `:N`.
pub(super) fn show(document: &Document, wanted: &str, out: &mut impl Write) -> Result<()> {
    let units = find_units(document, wanted);
    if units.is_empty() {
        let file = document.source(0).name();
        bail!("{file}: no function or thread is named `{wanted}`; `irdive list` shows the names");
    }
    for (position, unit) in units.iter().enumerate() {
        let text = document.text_of(unit, unit.start..unit.end);
        writeln!(out, "{}{}", if position > 0 { "\n" } else { "" }, text.as_str().trim_end())?;
    }
    Ok(())
}

fn find_units(document: &Document, wanted: &str) -> Vec<Region> {
    let index = document.index(0);
    for name in [wanted, wanted.trim_start_matches('@').trim_matches('"')] {
        let units = index.units_named(name);
        if !units.is_empty() {
            return units;
        }
    }
    let spelled_so = |name: &str| {
        name == wanted || name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with(['(', '#']))
    };
    let is_wanted =
        |name: &str| spelled_so(name) || demangle(name).is_some_and(|name| spelled_so(&name));
    let units: Vec<Region> =
        index.units().filter(|unit| index.name(unit).is_some_and(is_wanted)).collect();
    drop(index);
    if let Some(line) = wanted.strip_prefix(':').and_then(|number| number.parse().ok()) {
        let unit = document.region_at(document.place_of_line(0, line));
        return Vec::from_iter(unit.form.is_unit().then_some(unit));
    }
    if !units.is_empty() {
        return units;
    }
    // A caption, as the outline shows it: `twice(Int64)` or `Thread 9`.
    let named: Vec<Region> = wanted
        .split(['(', ' '])
        .take(2)
        .flat_map(|word| document.index(0).units_named(word))
        .collect();
    named.into_iter().filter(|unit| document.caption(unit).starts_with(wanted)).collect()
}
