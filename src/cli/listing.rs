//! `irdive list` and `irdive show`.

use std::io::Write;

use anyhow::Result;

use crate::document::{Document, Region};
use crate::model::readable;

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

pub(super) fn show(document: &Document, units: &[Region], out: &mut impl Write) -> Result<()> {
    for (position, unit) in units.iter().enumerate() {
        let text = document.text_of(unit, unit.start..unit.end);
        writeln!(out, "{}{}", if position > 0 { "\n" } else { "" }, text.as_str().trim_end())?;
    }
    Ok(())
}
