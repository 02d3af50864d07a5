//! Compares two files: their regions are paired, and each pair's lines are aligned.

mod lines;
mod pairing;
mod words;

use std::sync::OnceLock;

pub(crate) use lines::Alignment;
pub(crate) use words::changed_words;

use crate::document::{Document, Meter, Region, Stopped};

/// The first two files of a document, side by side.
pub(crate) struct Comparison {
    /// In the second file's order, with what it lacks where the first file had it.
    pub(crate) pairs: Vec<Pair>,
    /// How many units changed, were added and were removed.
    pub(crate) unit_counts: [usize; 3],
    /// For each side, the pair of each region.
    pair_of: [Vec<usize>; 2],
}

pub(crate) struct Pair {
    /// At least one is present.
    pub(crate) sides: [Option<Region>; 2],
    /// How many lines differ on each side.
    pub(crate) changed_lines: [u64; 2],
    alignment: OnceLock<Alignment>,
}

impl Comparison {
    pub(crate) fn new(document: &Document, meter: &Meter) -> Result<Self, Stopped> {
        for file in 0..2 {
            document.wait_until(file, meter, |_| false)?;
            meter.expect(2 * document.index(file).scanned_bytes());
        }
        let mut pair_of = [0, 1].map(|file| vec![0; document.index(file).region_count()]);
        let mut pairs = Vec::new();
        for (sides, identical) in pairing::pair_regions(document, meter)? {
            meter.spend(sides.iter().flatten().map(Region::bytes).sum())?;
            for region in sides.iter().flatten() {
                pair_of[region.file][region.id] = pairs.len();
            }
            let mut pair = Pair { sides, changed_lines: [0; 2], alignment: OnceLock::new() };
            if !identical {
                pair.changed_lines = pair.alignment(document).changed_lines();
            }
            pairs.push(pair);
        }
        let changed_units =
            || pairs.iter().filter(|pair| pair.region().form.is_unit() && !pair.is_same());
        let count = |present: [bool; 2]| {
            changed_units().filter(|pair| pair.sides.map(|side| side.is_some()) == present).count()
        };
        Ok(Self {
            unit_counts: [[true, true], [false, true], [true, false]].map(count),
            pairs,
            pair_of,
        })
    }

    pub(crate) fn pair_index(&self, region: &Region) -> usize {
        self.pair_of[region.file][region.id]
    }

    pub(crate) fn is_same(&self) -> bool {
        self.pairs.iter().all(Pair::is_same)
    }
}

impl Pair {
    pub(crate) fn is_same(&self) -> bool {
        self.changed_lines == [0, 0]
    }

    /// The newer side where there is one.
    pub(crate) fn region(&self) -> &Region {
        self.sides.iter().flatten().next_back().expect("a pair has a side")
    }

    pub(crate) fn alignment(&self, document: &Document) -> &Alignment {
        self.alignment.get_or_init(|| Alignment::new(document, &self.sides))
    }

    /// `+3 -1`, `added`, `removed` or `same`.
    pub(crate) fn summary(&self) -> String {
        match (self.sides, self.changed_lines) {
            (_, [0, 0]) => "same".to_owned(),
            ([None, _], _) => "added".to_owned(),
            ([_, None], _) => "removed".to_owned(),
            (_, [0, added]) => format!("+{added}"),
            (_, [removed, 0]) => format!("-{removed}"),
            (_, [removed, added]) => format!("+{added} -{removed}"),
        }
    }
}
