//! Compares two files or two units on the model, and follows a function through a log of passes.

mod alignment;
mod atoms;
mod context;
mod declarations;
mod frames;
mod functions;
mod histories;
mod lines;
mod matching;
mod pair;
mod pairing;
mod report;
mod search;
#[cfg(test)]
mod tests;
mod threads;
mod timeline;
mod words;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

pub(crate) use alignment::BLOCK_FOLDS;
pub(crate) use context::Options;
pub(crate) use histories::Histories;
pub(crate) use matching::EditKind;
pub(crate) use pair::{Compared, LineEdit, Pair};
pub(crate) use report::{Paint, Report};
pub(crate) use timeline::{Step, Timeline};
pub(crate) use words::changed_words;

use crate::analysis::Census;
use crate::dialect::Role;
use crate::document::{Document, Meter, Place, Region, Stopped};
use context::{Context, Fingerprint};
use declarations::Declarations;
use pairing::Named;

pub(crate) struct Comparison {
    /// In the new side's order, with what it lacks where the old side had it.
    pub(crate) pairs: Vec<Pair>,
    pub(crate) subject: Subject,
    /// How many units changed, were added and were removed.
    pub(crate) unit_counts: [usize; 3],
    /// For two backtraces, what became of their threads, in sentences.
    pub(crate) story: Vec<String>,
    context: Context,
    /// The pair and side of each region, by its start.
    members: FxHashMap<Place, (usize, usize)>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Subject {
    Files,
    /// Two files that are both logs of passes.
    Logs,
    Units,
    /// A function before and after this pass.
    Pass(String),
}

impl Comparison {
    /// Compares a document's first two files.
    pub(crate) fn of_files(
        document: &Document,
        options: Options,
        meter: &Meter,
    ) -> Result<Self, Stopped> {
        for file in 0..2 {
            document.wait_until(file, meter, |_| false)?;
            meter.expect(document.index(file).scanned_bytes());
        }
        let mut context = Context::new(options);
        let all =
            [0, 1].map(|file| document.index(file).regions(0..usize::MAX).collect::<Vec<_>>());
        let is_gathered = |region: &Region| {
            !options.by_lines && matches!(region.form.role, Role::Declarations(_))
        };
        let singles = all.each_ref().map(|regions| {
            regions.iter().filter(|region| !is_gathered(region)).collect::<Vec<_>>()
        });
        let censuses =
            [0, 1].map(|file| (!options.by_lines).then(|| Census::take(document, file, meter)));
        let censuses = match censuses {
            [Some(old), Some(new)] => Some([old?, new?]),
            _ => None,
        };
        let skim = |side: usize| {
            let census = censuses.as_ref().map(|censuses| &censuses[side]);
            singles[side]
                .iter()
                .map(|region| named(document, &context, census, region, meter))
                .collect::<Result<Vec<_>, _>>()
        };
        let (old, new) = std::thread::scope(|scope| {
            let old = scope.spawn(|| skim(0));
            let new = skim(1);
            (old.join().unwrap_or(Err(Stopped)), new)
        });
        let mut sides = [old?, new?];
        let story = censuses.map(|censuses| threads::pair(document, &censuses, &mut sides));
        let are_logs = pairing::pair_regions(document, &mut sides);
        pairing::identify(&sides, &mut context);
        // A log prints its module many times over, and its functions tell the story.
        let has_names = |region: &Region| {
            !are_logs
                && matches!(region.form.role, Role::Declarations(kinds) if !kinds[0].is_numbered())
        };
        let gather = |named: bool| {
            all.each_ref().map(|regions| {
                regions
                    .iter()
                    .filter(|region| is_gathered(region) && has_names(region) == named)
                    .copied()
                    .collect()
            })
        };
        let globals = gather(true);
        let declarations = Declarations::pair(document, &mut context, &globals);
        let mut pairs = Vec::from_iter(Pair::gather(globals));
        if let Some(pair) = pairs.first() {
            pair.compared.get_or_init(|| Box::new(declarations.compare(document, &context)));
        }
        let mut suspects = Vec::new();
        for indices in
            in_new_order(sides.each_ref().map(Vec::len), |side, index| sides[side][index].partner)
        {
            let each = [0, 1].map(|side| indices[side].map(|index| &sides[side][index]));
            let is_same = matches!(each, [Some(old), Some(new)] if !options.debug_locations
                && Fingerprint::proves_same([&old.fingerprint, &new.fingerprint], old.region.form.rules, &context));
            suspects.extend((!is_same).then_some(pairs.len()));
            pairs.push(Pair::new(each.map(|side| side.map(|named| named.region))));
        }
        pairs.extend(Pair::gather(gather(false)));
        compare_on_all_cores(
            document,
            &context,
            suspects.iter().map(|&index| &pairs[index]).collect(),
            meter,
        )?;
        let subject = if are_logs { Subject::Logs } else { Subject::Files };
        Ok(Self { story: story.unwrap_or_default(), ..Self::new(pairs, subject, context) })
    }

    /// Compares two units, of one file or not.
    pub(crate) fn of_units(document: &Document, units: [Region; 2], options: Options) -> Self {
        let mut context = Context::new(options);
        let names = units.map(|unit| document.name_of(&unit));
        context.identify(names.each_ref().map(Option::as_deref));
        let pair = Pair::new(units.map(Some));
        pair.compared.get_or_init(|| Box::new(pair.compare(document, &context)));
        Self::new(vec![pair], Subject::Units, context)
    }

    fn new(pairs: Vec<Pair>, subject: Subject, context: Context) -> Self {
        let mut members = FxHashMap::default();
        for (index, pair) in pairs.iter().enumerate() {
            members.extend((0..2).flat_map(|side| {
                pair.regions(side).iter().map(move |region| (region.place(), (index, side)))
            }));
        }
        let changed_units =
            || pairs.iter().filter(|pair| pair.region().form.is_unit() && !pair.is_same());
        let count = |present: [bool; 2]| {
            changed_units().filter(|pair| pair.sides.map(|side| side.is_some()) == present).count()
        };
        Self {
            unit_counts: [[true, true], [false, true], [true, false]].map(count),
            pairs,
            subject,
            story: Vec::new(),
            context,
            members,
        }
    }

    /// The same things, compared in another way.
    pub(crate) fn again(
        &self,
        document: &Document,
        options: Options,
        meter: &Meter,
    ) -> Result<Self, Stopped> {
        match self.pairs[0].sides {
            [Some(old), Some(new)] if !self.is_of_files() => Ok(Self {
                subject: self.subject.clone(),
                ..Self::of_units(document, [old, new], options)
            }),
            _ => Self::of_files(document, options, meter),
        }
    }

    pub(crate) fn is_of_files(&self) -> bool {
        matches!(self.subject, Subject::Files | Subject::Logs)
    }

    /// The pair and side that a region is in, if it is compared at all.
    pub(crate) fn locate(&self, region: &Region) -> Option<(usize, usize)> {
        self.members.get(&region.place()).copied()
    }

    pub(crate) fn pair_of(&self, region: &Region) -> Option<&Pair> {
        self.locate(region).map(|(pair, _)| &self.pairs[pair])
    }

    /// A pair in full, which for one that is the same is worked out only now.
    pub(crate) fn compared(&self, document: &Document, pair: usize) -> &Compared {
        let pair = &self.pairs[pair];
        pair.compared.get_or_init(|| Box::new(pair.compare(document, &self.context)))
    }

    pub(crate) fn is_same(&self) -> bool {
        self.pairs.iter().all(Pair::is_same)
    }

    /// In two logs, that is where they part.
    pub(crate) fn first_changed_unit(&self) -> Option<usize> {
        self.pairs.iter().position(|pair| !pair.is_same() && pair.region().form.is_unit())
    }

    /// For two logs, the unit at which they part and the pass that made it differ.
    pub(crate) fn parting(&self, document: &Document) -> Option<(Region, Option<String>)> {
        let unit = *self.pairs
            [self.first_changed_unit().filter(|_| self.subject == Subject::Logs)?]
        .region();
        let histories = Histories::of(document, unit.file);
        let copies = histories.copies(document, histories.history_of(&unit)?);
        let previous = copies.iter().take_while(|&&copy| copy != unit).last();
        Some((unit, previous.map(|previous| timeline::credit(document, previous, &unit))))
    }
}

fn named(
    document: &Document,
    context: &Context,
    census: Option<&Census>,
    region: &Region,
    meter: &Meter,
) -> Result<Named, Stopped> {
    meter.spend(region.bytes())?;
    if let Some((census, thread)) =
        census.and_then(|census| Some((census, census.thread_in(region)?)))
    {
        let position = census.threads[thread].position.to_le_bytes();
        return Ok(Named {
            is_settled: true,
            ..Named::new(region, None, Fingerprint::verbatim(&position))
        });
    }
    let text = document.bytes(region.file, region.start..region.end);
    let fingerprint = match context.options.by_lines {
        true => Fingerprint::verbatim(&text),
        false => Fingerprint::of(&text, region, &context.numbered(document, region)),
    };
    Ok(Named::new(region, document.name_of(region), fingerprint))
}

/// Keeps the result only for pairs that differ, since most do not and nobody will open them.
fn compare_on_all_cores(
    document: &Document,
    context: &Context,
    pairs: Vec<&Pair>,
    meter: &Meter,
) -> Result<(), Stopped> {
    let next = AtomicUsize::new(0);
    let bytes = |pair: &Pair| pair.sides.iter().flatten().map(Region::bytes).sum::<u64>();
    meter.expect(8 * pairs.iter().map(|pair| bytes(pair)).sum::<u64>());
    let work = || {
        while let Some(pair) = pairs
            .get(next.fetch_add(1, Relaxed))
            .filter(|pair| meter.spend(8 * bytes(pair)).is_ok())
        {
            let compared = pair.compare(document, context);
            if !compared.edits.is_empty() {
                pair.compared.get_or_init(|| Box::new(compared));
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    meter.spend(0)
}

/// The items of the new side with their partners, and each item that only the old side has after
/// the one that it followed there.
fn in_new_order(
    counts: [usize; 2],
    partner: impl Fn(usize, usize) -> Option<usize>,
) -> Vec<[Option<usize>; 2]> {
    let removed_from = |first: usize| {
        (first..counts[0]).take_while(|&old| partner(0, old).is_none()).map(|old| [Some(old), None])
    };
    let mut order: Vec<[Option<usize>; 2]> = removed_from(0).collect();
    for new in 0..counts[1] {
        order.push([partner(1, new), Some(new)]);
        order.extend(partner(1, new).into_iter().flat_map(|old| removed_from(old + 1)));
    }
    order
}
