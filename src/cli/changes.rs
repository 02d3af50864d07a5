//! `irdive diff` with its output piped.

use std::io::Write;

use anyhow::Result;

use crate::diff::Comparison;
use crate::document::Document;

/// Each changed unit, then its changed lines with their numbers.
pub(super) fn write(
    document: &Document,
    comparison: &Comparison,
    out: &mut impl Write,
) -> Result<()> {
    if !comparison.is_same() {
        writeln!(
            out,
            "--- {}\n+++ {}",
            super::printable(document.source(0).name()),
            super::printable(document.source(1).name())
        )?;
    }
    for pair in comparison.pairs.iter().filter(|pair| !pair.is_same()) {
        writeln!(out, "@@ {}: {}", document.caption(pair.region()), pair.summary())?;
        let texts = pair.sides.map(|side| {
            side.map(|region| (region, document.text_of(&region, region.start..region.end)))
        });
        for run in pair.alignment(document).rows.split(|row| !row.changed) {
            for (side, sign) in ['-', '+'].into_iter().enumerate() {
                let Some((region, text)) = &texts[side] else { continue };
                for offset in run.iter().filter_map(|row| row.offsets[side]) {
                    let line = text.line_at_raw_offset(offset - region.start);
                    writeln!(
                        out,
                        "{sign}{:>6}  {}",
                        region.first_line + text.raw_index(line) + 1,
                        text.line(line)
                    )?;
                }
            }
        }
    }
    Ok(())
}
