//! Which region of one file stands for which of the other.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use rustc_hash::FxHashMap;

use crate::document::{Document, Meter, Region, Stopped};

/// The two sides, and whether their bytes are the same.
type Paired = ([Option<Region>; 2], bool);

struct Candidate {
    region: Region,
    name: Option<String>,
    content: u64,
    partner: Option<usize>,
}

/// Names decide. Among the copies of one name, equal text goes first, then equal signatures and
/// stages, then order.
pub(super) fn pair_regions(document: &Document, meter: &Meter) -> Result<Vec<Paired>, Stopped> {
    let hasher = RandomState::new();
    let mut sides =
        [candidates(document, 0, &hasher, meter)?, candidates(document, 1, &hasher, meter)?];
    let kind = |region: &Region| {
        (region.form.dialect, if region.form.is_unit() { "" } else { region.form.noun })
    };
    pair_by(&mut sides, |each| Some((kind(&each.region), each.name.clone(), each.content)));
    pair_by(&mut sides, |each| {
        let region = &each.region;
        region.form.is_unit().then(|| {
            (kind(region), each.name.clone(), document.caption(region), document.stage_of(region))
        })
    });
    pair_by(&mut sides, |each| Some((kind(&each.region), each.name.clone())));
    if (0..2).all(|file| document.index(file).units().nth(1).is_none()) {
        pair_by(&mut sides, |each| each.region.form.is_unit().then_some(()));
    }
    Ok(in_display_order(&sides))
}

fn candidates(
    document: &Document,
    file: usize,
    hasher: &RandomState,
    meter: &Meter,
) -> Result<Vec<Candidate>, Stopped> {
    const STEP: u64 = 256 << 10;
    let regions: Vec<Region> = document.index(file).regions(0..usize::MAX).collect();
    let candidate = |region: Region| {
        let mut content = hasher.build_hasher();
        for start in (region.start..region.end).step_by(STEP as usize) {
            let bytes = document.bytes(file, start..region.end.min(start + STEP));
            meter.spend(bytes.len() as u64)?;
            content.write(&bytes);
        }
        Ok(Candidate {
            region,
            name: document.name_of(&region),
            content: content.finish(),
            partner: None,
        })
    };
    regions.into_iter().map(candidate).collect()
}

/// Pairs, in order, the regions that are still single and have equal keys.
fn pair_by<Key: Eq + Hash>(
    [old, new]: &mut [Vec<Candidate>; 2],
    key: impl Fn(&Candidate) -> Option<Key>,
) {
    let single_key = |each: &Candidate| if each.partner.is_none() { key(each) } else { None };
    let mut waiting: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
    for (id, each) in old.iter().enumerate() {
        if let Some(key) = single_key(each) {
            waiting.entry(key).or_default().push_back(id);
        }
    }
    for (id, each) in new.iter_mut().enumerate() {
        if let Some(partner) = single_key(each).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
            (each.partner, old[partner].partner) = (Some(partner), Some(id));
        }
    }
}

fn in_display_order([old, new]: &[Vec<Candidate>; 2]) -> Vec<Paired> {
    let removed_from = |id: usize| {
        old[id..]
            .iter()
            .take_while(|each| each.partner.is_none())
            .map(|each| ([Some(each.region), None], false))
    };
    let mut pairs: Vec<Paired> = removed_from(0).collect();
    for each in new {
        let partner = each.partner.map(|id| &old[id]);
        pairs.push((
            [partner.map(|partner| partner.region), Some(each.region)],
            partner.is_some_and(|partner| partner.content == each.content),
        ));
        pairs.extend(each.partner.into_iter().flat_map(|id| removed_from(id + 1)));
    }
    pairs
}
