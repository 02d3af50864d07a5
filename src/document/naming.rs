//! Finds units by what people call them.

use super::{Document, Region};
use crate::model::demangle;

impl Document {
    /// The units that a person means by a name in any spelling, a caption, or `:N` for a line.
    pub(crate) fn units_called(&self, file: usize, wanted: &str) -> Vec<Region> {
        let index = self.index(file);
        for name in [wanted, wanted.trim_start_matches('@').trim_matches('"')] {
            let units = index.units_named(name);
            if !units.is_empty() {
                return units;
            }
        }
        let spelled_so = |name: &str| {
            name == wanted
                || name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with(['(', '#']))
        };
        let is_wanted =
            |name: &str| spelled_so(name) || demangle(name).is_some_and(|name| spelled_so(&name));
        let units: Vec<Region> =
            index.units().filter(|unit| index.name(unit).is_some_and(is_wanted)).collect();
        drop(index);
        if let Some(line) = wanted.strip_prefix(':').and_then(|number| number.parse().ok()) {
            let unit = self.region_at(self.place_of_line(file, line));
            return Vec::from_iter(unit.form.is_unit().then_some(unit));
        }
        if !units.is_empty() {
            return units;
        }
        // A caption, as the outline shows it: `twice(Int64)` or `Thread 9`.
        let named: Vec<Region> = wanted
            .split(['(', ' '])
            .take(2)
            .flat_map(|word| self.index(file).units_named(word))
            .collect();
        named.into_iter().filter(|unit| self.caption(unit).starts_with(wanted)).collect()
    }
}
