//! What the two sides' global names stand for.

use std::borrow::Cow;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::dialect::{Role, Rules, Skimmed};
use crate::document::{Document, Region};
use crate::model::SymbolKind;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Options {
    /// Compare text, not structure.
    pub(crate) by_lines: bool,
    pub(crate) debug_locations: bool,
}

#[derive(Default)]
pub(super) struct Context {
    pub(super) options: Options,
    /// For each side, the identity of each defined name that has a counter or hash in it.
    identities: [FxHashMap<String, u64>; 2],
    ignores_numbered: bool,
    /// By file and scope.
    tables: Mutex<FxHashMap<(usize, usize), Arc<TableSlot>>>,
}

/// Filled outside the map's lock, by the first thread to need it.
type TableSlot = OnceLock<Arc<Numbered>>;

pub(super) fn hash(value: impl Hash) -> u64 {
    std::hash::BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Context {
    pub(super) fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Only some prints of a log have their metadata, so none is looked into.
    pub(super) fn for_log(options: Options) -> Self {
        Self { ignores_numbered: true, ..Self::new(options) }
    }

    /// Records that these two names, or this one alone, are one thing.
    pub(super) fn identify(&mut self, names: [Option<&str>; 2]) {
        let identity = hash(names);
        for (identities, name) in self.identities.iter_mut().zip(names) {
            if let Some(name) = name {
                identities.entry(name.to_owned()).or_insert(identity);
            }
        }
    }

    /// Equal for two names that are the same thing. A name that neither side defines goes by its stem.
    pub(super) fn identity(&self, side: usize, rules: &Rules, name: &str) -> u64 {
        self.identities[side].get(name).copied().unwrap_or_else(|| hash((rules.stem)(name)))
    }

    /// The metadata and attribute groups that a region can see.
    pub(super) fn numbered(&self, document: &Document, region: &Region) -> Arc<Numbered> {
        if self.ignores_numbered {
            return Arc::default();
        }
        let scope = document.index(region.file).scope_of(region);
        let mut tables = self.tables.lock();
        let slot = Arc::clone(tables.entry((region.file, scope.start)).or_default());
        drop(tables);
        Arc::clone(slot.get_or_init(|| Arc::new(Numbered::read(document, region.file, scope))))
    }
}

/// Hashes of what `!N` and `#N` hold, whatever their numbers. Debug information is left out.
#[derive(Default)]
pub(super) struct Numbered {
    contents: FxHashMap<Box<[u8]>, u64>,
    kinds: Vec<SymbolKind>,
}

struct Node {
    name: Box<[u8]>,
    /// The hash of its text, less the other nodes that it names.
    own: u64,
    named: Vec<Box<[u8]>>,
}

impl Numbered {
    fn read(document: &Document, file: usize, scope: std::ops::Range<usize>) -> Self {
        /// How far a node's hash looks into the nodes that it names. They can form cycles.
        const DEPTH: usize = 6;
        let index = document.index(file);
        let regions: Vec<Region> =
            index.declarations_in(scope).iter().map(|&id| index.region(id)).collect();
        drop(index);
        let mut table = Self::default();
        let mut nodes: Vec<Node> = Vec::new();
        for region in regions {
            let Role::Declarations(&[kind]) = region.form.role else { continue };
            table.kinds.push(kind);
            let rules = region.form.rules;
            for page in document.page_ranges(&region) {
                for (name, body) in document
                    .text_of(&region, page)
                    .lines()
                    .filter_map(|(_, line)| (rules.numbered)(line))
                {
                    let (mut own, mut named) = (DefaultHasher::new(), Vec::new());
                    (rules.skim)(body.as_bytes(), &mut |piece| match piece {
                        Skimmed::Name(kind, name) if kind.is_numbered() => named.push(name.into()),
                        Skimmed::Name(_, name) => {
                            own.write((rules.stem)(&String::from_utf8_lossy(&name[1..])).as_bytes())
                        }
                        Skimmed::Text(text) => own.write(text),
                    });
                    nodes.push(Node { name: name.as_bytes().into(), own: own.finish(), named });
                }
            }
        }
        let position: FxHashMap<&[u8], usize> =
            nodes.iter().enumerate().map(|(at, node)| (&*node.name, at)).collect();
        let links: Vec<Vec<usize>> = nodes
            .iter()
            .map(|node| {
                node.named.iter().filter_map(|name| position.get(&**name).copied()).collect()
            })
            .collect();
        let mut hashes: Vec<u64> = nodes.iter().map(|node| node.own).collect();
        for _ in 0..DEPTH {
            let deeper = nodes.iter().zip(&links).map(|(node, links)| {
                links.iter().fold(node.own, |sum, &link| hash((sum, hashes[link])))
            });
            hashes = deeper.collect();
        }
        table.contents = nodes.into_iter().map(|node| node.name).zip(hashes).collect();
        table
    }

    /// A function's print in a pass log has neither kind.
    pub(super) fn has(&self, kind: SymbolKind) -> bool {
        self.kinds.contains(&kind)
    }

    pub(super) fn content(&self, name: &[u8]) -> u64 {
        self.contents.get(name).copied().unwrap_or(0)
    }
}

/// What a unit's or declaration's saved text shows without a parse.
pub(super) struct Fingerprint {
    /// Of the text, with what numbered names hold, and with other names as their stems.
    pub(super) content: u64,
    /// The names whose stems are not all of them.
    counted_names: Vec<String>,
}

impl Fingerprint {
    pub(super) fn of(text: &[u8], region: &Region, numbered: &Numbered) -> Self {
        let form = region.form;
        let (mut plain, mut counted_names) = (Vec::with_capacity(text.len()), Vec::new());
        (form.rules.skim)(text, &mut |piece| match piece {
            Skimmed::Text(text) => plain.extend_from_slice(text),
            Skimmed::Name(kind, name) if kind.is_numbered() => {
                plain.extend(numbered.content(name).to_le_bytes())
            }
            Skimmed::Name(_, spelling) => {
                let spelling = String::from_utf8_lossy(spelling);
                let name = (form.unit_name)(&spelling);
                let stem = if name.bytes().any(|byte| byte.is_ascii_digit()) {
                    (form.rules.stem)(name)
                } else {
                    Cow::Borrowed(name)
                };
                plain.extend_from_slice(stem.as_bytes());
                counted_names.extend((stem != name).then(|| name.to_owned()));
            }
        });
        Self { content: hash(plain), counted_names }
    }

    pub(super) fn verbatim(text: &[u8]) -> Self {
        Self { content: hash(text), counted_names: Vec::new() }
    }

    /// If true, the two are the same. If false, only a parse can tell.
    pub(super) fn proves_same([old, new]: [&Self; 2], rules: &Rules, context: &Context) -> bool {
        let same_thing = |(old, new): (&String, &String)| {
            context.identity(0, rules, old) == context.identity(1, rules, new)
        };
        old.content == new.content
            && old.counted_names.len() == new.counted_names.len()
            && old.counted_names.iter().zip(&new.counted_names).all(same_thing)
    }
}
