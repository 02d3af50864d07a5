//! Which unit or declaration of one file stands for which of the other.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::context::{Context, Fingerprint};
use super::lines::runs;
use crate::dialect::Role;
use crate::document::{Document, Region};

pub(super) struct Named {
    pub(super) region: Region,
    pub(super) name: Option<String>,
    pub(super) stem: Option<String>,
    pub(super) fingerprint: Fingerprint,
    pub(super) partner: Option<usize>,
    /// Whether it was paired, or left single, by rules of its own.
    pub(super) is_settled: bool,
}

impl Named {
    pub(super) fn new(region: &Region, name: Option<String>, fingerprint: Fingerprint) -> Self {
        let stem = name.as_deref().map(|name| (region.form.rules.stem)(name).into_owned());
        Self { region: *region, name, stem, fingerprint, partner: None, is_settled: false }
    }

    fn kind(&self) -> (&'static str, &'static str) {
        let form = self.region.form;
        (form.dialect, if form.is_unit() && !form.partial { "" } else { form.noun })
    }
}

/// Returns whether both files are logs of passes.
pub(super) fn pair_regions(document: &Document, sides: &mut [Vec<Named>; 2]) -> bool {
    let stage = |each: &Named| {
        document.stage_of(&each.region).filter(|_| each.region.form.role == Role::Function)
    };
    let are_logs =
        sides.iter().all(|side| side.iter().filter(|each| stage(each).is_some()).nth(1).is_some());
    if are_logs {
        // Copies of a function have one name and often one text, so only their order pairs them.
        let keys = sides
            .each_ref()
            .map(|side| side.iter().map(|each| (each.kind(), each.stem.clone(), stage(each))));
        for ([old, new], _) in runs(keys).into_iter().filter(|&(_, same)| same) {
            old.zip(new).for_each(|pair| join(sides, pair.into()));
        }
        pair_by(sides, |each| Some((each.kind(), each.stem.clone(), stage(each))));
        return true;
    }
    pair_named(sides, |each| {
        each.region.form.is_unit().then(|| (document.caption(&each.region), stage(each)))
    });
    if sides.iter().all(|side| side.iter().filter(|each| each.region.form.is_unit()).count() == 1) {
        pair_by(sides, |each| each.region.form.is_unit().then_some(()));
    }
    false
}

/// Names decide. Where they repeat or carry a counter, content does, then `detail`, then order.
pub(super) fn pair_named<Detail: Eq + Hash>(
    sides: &mut [Vec<Named>; 2],
    detail: impl Fn(&Named) -> Option<Detail>,
) {
    pair_by(sides, |each| Some((each.kind(), each.name.clone(), each.fingerprint.content)));
    pair_by(sides, |each| Some((each.kind(), each.stem.clone(), each.fingerprint.content)));
    pair_by(sides, |each| Some((each.kind(), each.name.clone()?, detail(each)?)));
    pair_by(sides, |each| Some((each.kind(), each.name.clone())));
    pair_by(sides, |each| Some((each.kind(), each.stem.clone())));
}

/// Tells the context which counted names are one thing, and which have no counterpart.
pub(super) fn identify(sides: &[Vec<Named>; 2], context: &mut Context) {
    for (side, each) in (0..2).flat_map(|side| sides[side].iter().map(move |each| (side, each))) {
        let partner = each.partner.map(|partner| &sides[1 - side][partner]);
        let [own, other] =
            [Some(each), partner].map(|named| named.and_then(|named| named.name.as_deref()));
        if each.name != each.stem || other.is_some_and(|other| Some(other) != own) {
            context.identify(if side == 0 { [own, other] } else { [other, own] });
        }
    }
}

fn pair_by<Key: Eq + Hash>(sides: &mut [Vec<Named>; 2], key: impl Fn(&Named) -> Option<Key>) {
    let is_single = |each: &Named| each.partner.is_none() && !each.is_settled;
    let keys = sides
        .each_ref()
        .map(|side| side.iter().map(|each| key(Some(each).filter(|each| is_single(each))?)));
    with_equal_keys(keys).into_iter().for_each(|pair| join(sides, pair));
}

pub(super) fn join(sides: &mut [Vec<Named>; 2], [old, new]: [usize; 2]) {
    (sides[0][old].partner, sides[1][new].partner) = (Some(new), Some(old));
}

/// Pairs, in order, the positions that have equal keys.
pub(super) fn with_equal_keys<Key: Eq + Hash>(
    [old, new]: [impl Iterator<Item = Option<Key>>; 2],
) -> Vec<[usize; 2]> {
    let mut waiting: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
    for (at, key) in old.enumerate().filter_map(|(at, key)| Some((at, key?))) {
        waiting.entry(key).or_default().push_back(at);
    }
    new.enumerate()
        .filter_map(|(at, key)| Some([waiting.get_mut(&key?)?.pop_front()?, at]))
        .collect()
}
