//! `irdive problems`.

use std::io::Write;

use anyhow::Result;

use crate::analysis::{Complaints, Survey};
use crate::document::{Document, Meter, Place};
use crate::source::printable;

/// Returns whether there were any.
pub(crate) fn write(document: &Document, with_costs: bool, out: &mut impl Write) -> Result<bool> {
    let meter = &Meter::unlimited();
    let complaints = Complaints::of(document, meter)?;
    let survey =
        Survey::of(document, &complaints, Place::default(), with_costs, usize::MAX, meter)?;
    for finding in &survey.findings {
        let (site, problem) = (&finding.site, &finding.problem);
        let file = printable(document.source(site.region.file).name());
        writeln!(out, "{file}:{}: {}: {}", site.line_number, problem.kind.name(), problem.message)?;
    }
    survey.excuses.iter().for_each(|excuse| super::note(excuse));
    Ok(!survey.findings.is_empty())
}
