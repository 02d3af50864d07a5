//! Parsing on demand, behind a bounded cache.
//!
//! A unit is parsed whole. Any other region is read a page at a time, and so is a large unit
//! until its parse, which runs in the background, is done.

use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Document, Meter, Place, Position, Region, Stopped, unwrapping};
use crate::dialect::Role;
use crate::model::{Access, Content, Elision, Model, Noises, Section, SymbolId, cuts, readable};
use crate::source::{MAX_LINE_BYTES, Margin, Source, Text, may_need_cleaning};

/// Parses in a few milliseconds.
const QUICK_UNIT_BYTES: u64 = 512 << 10;
/// Keeps spans within 32 bits.
const MAX_UNIT_BYTES: u64 = 1 << 30;
const CACHE_BYTES: u64 = 16 << 20;
const LARGE_UNITS_KEPT: usize = 4;

/// A section, and where it lies in its file.
pub(crate) struct Loaded {
    section: Section,
    pub(crate) region: Region,
    pub(crate) bytes: Range<u64>,
    first_line: u64,
    /// Which limit left this as plain text.
    pub(crate) note: Option<&'static str>,
    definitions: OnceLock<FxHashMap<Box<str>, SymbolId>>,
}

impl Deref for Loaded {
    type Target = Section;

    fn deref(&self) -> &Section {
        &self.section
    }
}

impl Loaded {
    pub(crate) fn place(&self, line: u32) -> Place {
        Place { file: self.region.file, offset: self.bytes.start + self.text.raw_offset(line) }
    }

    pub(crate) fn line_at(&self, place: Place) -> u32 {
        self.text.line_at_raw_offset(place.offset.saturating_sub(self.bytes.start))
    }

    /// Counted from 1, in the file as it was saved.
    pub(crate) fn line_number(&self, line: u32) -> u64 {
        self.first_line + self.text.raw_index(line) + 1
    }

    pub(crate) fn line_with_number(&self, number: u64) -> u32 {
        self.text.line_at_raw_index(number.saturating_sub(self.first_line + 1))
    }

    /// The unit's own first line, below any banner.
    pub(crate) fn head_line(&self) -> u32 {
        self.line_with_number(self.region.line_number())
    }

    pub(crate) fn position(&self, in_text: u32) -> Position {
        let line = self.text.line_at(in_text);
        Position { place: self.place(line), column: in_text - self.text.line_span(line).start }
    }

    /// Whether this is a plain page of a large unit whose parse is under way.
    pub(crate) fn awaits_parse(&self) -> bool {
        self.region.form.is_unit()
            && self.note.is_none()
            && matches!(self.model.content, Content::Plain)
    }

    /// What to leave out of one of its lines.
    pub(crate) fn cuts(
        &self,
        line: &str,
        hidden: Noises,
        depth: u8,
        is_opened: &dyn Fn(usize) -> bool,
    ) -> Vec<Elision> {
        /// A longer line is shown as it is, since this runs for every frame.
        const LONGEST_TRIMMED: usize = 64 << 10;
        let trims =
            if line.len() <= LONGEST_TRIMMED { (self.region.form.trims)(line) } else { Vec::new() };
        cuts(line, trims, hidden, depth, is_opened)
    }

    /// The global with this spelling, if it is defined here.
    pub(super) fn definition(&self, name: &str) -> Option<SymbolId> {
        let definitions = self.definitions.get_or_init(|| {
            let defined = self.tokens().iter().filter(|token| token.access == Access::Defines);
            defined
                .rev()
                .filter_map(|token| token.symbol)
                .map(|id| (self.name_of(id).into(), id))
                .collect()
        });
        definitions.get(name).copied()
    }
}

/// The same bytes are read anew when the scan has learnt more about them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    file: usize,
    bytes: Range<u64>,
    region: Range<u64>,
    role: std::mem::Discriminant<Role>,
    /// For a unit, how many annexes it has.
    annexes: Option<usize>,
}

impl Key {
    fn new(region: &Region, bytes: Range<u64>, annexes: Option<usize>) -> Self {
        let role = std::mem::discriminant(&region.form.role);
        Self { file: region.file, bytes, region: region.start..region.end, role, annexes }
    }
}

type LargeParse = Arc<OnceLock<Arc<Loaded>>>;

/// Two generations: when the young one is full, the old one is dropped.
#[derive(Default)]
pub(super) struct Cache {
    young: FxHashMap<Key, Arc<Loaded>>,
    old: FxHashMap<Key, Arc<Loaded>>,
    young_bytes: u64,
    /// The most recently used is last.
    large: Vec<((Place, u64), LargeParse)>,
}

impl Cache {
    fn get(&mut self, key: &Key) -> Option<Arc<Loaded>> {
        if let Some(found) = self.young.get(key) {
            return Some(Arc::clone(found));
        }
        let found = self.old.remove(key)?;
        self.insert(key.clone(), Arc::clone(&found));
        Some(found)
    }

    fn insert(&mut self, key: Key, loaded: Arc<Loaded>) {
        if self.young_bytes > CACHE_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += key.bytes.end - key.bytes.start + 512;
        self.young.insert(key, loaded);
    }

    /// The slot for a large unit's parse, and whether it is new.
    fn large(&mut self, unit: &Region) -> (LargeParse, bool) {
        let place = (unit.place(), unit.end);
        let known = self
            .large
            .iter()
            .position(|(other, _)| *other == place)
            .map(|at| self.large.remove(at).1);
        let slot = known.clone().unwrap_or_default();
        self.large.push((place, Arc::clone(&slot)));
        if self.large.len() > LARGE_UNITS_KEPT {
            self.large.remove(0);
        }
        (slot, known.is_none())
    }
}

fn lock(cache: &Mutex<Cache>) -> MutexGuard<'_, Cache> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Document {
    /// The section that holds a place. It never waits for a large unit's parse, but starts it.
    pub(crate) fn section_at(&self, place: Place) -> Arc<Loaded> {
        let region = self.region_at(place);
        if !region.form.is_unit() || region.bytes() > MAX_UNIT_BYTES {
            return self.page(&region, place.offset);
        }
        if region.bytes() <= QUICK_UNIT_BYTES {
            return self.unit(&region);
        }
        let (slot, is_new) = lock(&self.cache).large(&region);
        if let Some(parsed) = slot.get() {
            return Arc::clone(parsed);
        }
        if is_new {
            let (source, annexes) =
                (Arc::clone(&self.files[region.file].source), self.annexes(&region));
            std::thread::spawn(move || {
                slot.get_or_init(|| parse_unit(&source, region, &annexes));
            });
        }
        self.page(&region, place.offset)
    }

    /// As [`Self::section_at`], but parsed if it can be, however long that takes.
    pub(crate) fn parsed_at(&self, place: Place, meter: &Meter) -> Result<Arc<Loaded>, Stopped> {
        let region = self.region_at(place);
        if !region.form.is_unit() || region.bytes() > MAX_UNIT_BYTES {
            return Ok(self.page(&region, place.offset));
        }
        if region.bytes() > QUICK_UNIT_BYTES {
            meter.may_wait()?;
        }
        Ok(self.unit(&region))
    }

    /// A unit, parsed however long that takes. One over the limit gives only its first page.
    pub(crate) fn unit(&self, region: &Region) -> Arc<Loaded> {
        if region.bytes() > MAX_UNIT_BYTES {
            return self.page(region, region.start);
        }
        let parse = |annexes: &[Region]| parse_unit(self.source(region.file), *region, annexes);
        let annexes = self.annexes(region);
        if region.bytes() > QUICK_UNIT_BYTES {
            let (slot, _) = lock(&self.cache).large(region);
            return Arc::clone(slot.get_or_init(|| parse(&annexes)));
        }
        self.cached(Key::new(region, region.start..region.end, Some(annexes.len())), || {
            parse(&annexes)
        })
    }

    pub(super) fn page(&self, region: &Region, offset: u64) -> Arc<Loaded> {
        let (bytes, first_line) = self.index(region.file).page_at(region, offset);
        self.cached(Key::new(region, bytes.clone(), None), || {
            let too_long = bytes.end - bytes.start > MAX_LINE_BYTES as u64;
            let kept = bytes.start..bytes.end.min(bytes.start + MAX_LINE_BYTES as u64);
            let text = read_text(self.source(region.file), region, kept);
            let model = if region.form.is_unit() || too_long {
                Default::default()
            } else {
                (region.form.parse)(&text, &[])
            };
            let note = match region.form.is_unit() && region.bytes() > MAX_UNIT_BYTES {
                true => Some("plain text: this unit is over the limit of 1 GiB"),
                false => too_long.then_some("a line over the limit of 64 MiB is cut short here"),
            };
            Arc::new(Loaded {
                section: Section { text, model },
                region: *region,
                bytes: bytes.clone(),
                first_line,
                note,
                definitions: OnceLock::new(),
            })
        })
    }

    fn cached(&self, key: Key, load: impl FnOnce() -> Arc<Loaded>) -> Arc<Loaded> {
        let found = lock(&self.cache).get(&key);
        found.unwrap_or_else(|| {
            let loaded = load();
            lock(&self.cache).insert(key, Arc::clone(&loaded));
            loaded
        })
    }

    pub(super) fn is_parsing(&self) -> bool {
        lock(&self.cache).large.iter().any(|(_, slot)| slot.get().is_none())
    }

    /// The regions that annotate a function.
    fn annexes(&self, unit: &Region) -> Vec<Region> {
        let index = self.index(unit.file);
        let resumes = |id: usize| {
            index.regions(id..id + 1).any(|next| next.form.role == Role::Annex { resumes: true })
        };
        let mut annexes = Vec::new();
        if unit.form.role != Role::Function || resumes(unit.id + 1) {
            return annexes;
        }
        for region in index.regions(unit.id + 1..usize::MAX) {
            match region.form.role {
                Role::Annex { .. }
                    if region.form.dialect == unit.form.dialect
                        && region.bytes() <= MAX_UNIT_BYTES =>
                {
                    annexes.push(region)
                }
                Role::Function if !resumes(region.id + 1) => break,
                _ => {}
            }
        }
        annexes
    }

    /// The line with this number, or the last one that the scan has passed.
    pub(crate) fn place_of_line(&self, file: usize, number: u64) -> Place {
        let index = self.index(file);
        let line = number.min(index.line_count()).saturating_sub(1);
        let region = index.region_at_line(line);
        let pages = index.page_starts();
        let page = pages[..pages.partition_point(|&(_, first)| first <= line)]
            .last()
            .map_or(0, |&(start, _)| start);
        drop(index);
        let section = self.section_at(Place { file, offset: page.max(region.start) });
        section.place(section.line_with_number(line + 1))
    }

    /// The line that stands for a region.
    pub(crate) fn head_of(&self, region: &Region) -> Place {
        if region.head == 0 {
            region.place()
        } else {
            self.place_of_line(region.file, region.line_number())
        }
    }

    /// Bytes of a file as they were saved.
    pub(crate) fn bytes(&self, file: usize, bytes: Range<u64>) -> Vec<u8> {
        read(self.source(file), bytes)
    }

    /// A region's text, for a quick look. Its lines may keep blanks and control characters.
    pub(crate) fn clean_bytes(&self, region: &Region) -> Vec<u8> {
        let raw = self.bytes(region.file, region.start..region.end);
        let is_clean = region.margin == Margin::NONE && !may_need_cleaning(&raw);
        if is_clean { raw } else { region.clean(&raw).as_str().into() }
    }

    /// The clean text of some of a region's lines.
    pub(crate) fn text_of(&self, region: &Region, bytes: Range<u64>) -> Text {
        read_text(
            self.source(region.file),
            region,
            bytes.start..bytes.end.min(bytes.start + MAX_UNIT_BYTES),
        )
    }

    /// As [`Self::text_of`], less anything that looks like a margin.
    pub(crate) fn bare_text_of(&self, region: &Region, bytes: Range<u64>) -> Text {
        Text::bare(
            &self.bytes(
                region.file,
                bytes.start..bytes.end.min(bytes.start + MAX_LINE_BYTES as u64),
            ),
        )
    }

    /// The first lines of a region, as far as they are quick to read.
    pub(crate) fn head_text(&self, region: &Region) -> Text {
        const HEAD_BYTES: u64 = 2 << 10;
        self.text_of(region, region.start..region.end.min(region.start + HEAD_BYTES))
    }

    /// The pages of a region, in order.
    pub(crate) fn page_ranges(&self, region: &Region) -> impl Iterator<Item = Range<u64>> {
        let page_from = move |offset: u64| {
            (offset < region.end).then(|| self.index(region.file).page_at(region, offset).0)
        };
        std::iter::successors(page_from(region.start), move |page| page_from(page.end))
    }

    /// The bytes of a region, or of a long one only its two ends, where messages stand.
    pub(crate) fn ends_of(&self, region: &Region) -> Vec<Range<u64>> {
        const END_BYTES: u64 = 128 << 10;
        if region.bytes() <= 4 * END_BYTES {
            return Vec::from_iter(Some(region.start..region.end));
        }
        let page_start = |offset: u64| self.index(region.file).page_at(region, offset).0.start;
        let tail = page_start(region.end - END_BYTES)..region.end;
        vec![region.start..page_start(region.start + END_BYTES), tail]
    }

    /// What to call a region on the screen.
    pub(crate) fn caption(&self, region: &Region) -> String {
        let name = self.name_of(region);
        let head = region.form.is_unit().then(|| self.head_text(region));
        let caption = head.and_then(|head| (region.form.caption)(name.as_deref(), &head));
        caption.or_else(|| name.map(|name| readable(&name).into_owned())).unwrap_or_else(|| {
            match region.form.is_unit() {
                true => format!("{} at line {}", region.form.noun, region.line_number()),
                false => region.form.noun.to_owned(),
            }
        })
    }

    /// A line's bytes as they were saved.
    pub(crate) fn original(&self, loaded: &Loaded, line: u32) -> Vec<u8> {
        let start = loaded.place(line).offset;
        let end = if line + 1 < loaded.text.line_count() {
            loaded.place(line + 1).offset
        } else {
            loaded.bytes.end
        };
        self.bytes(loaded.region.file, start..end.min(start + MAX_LINE_BYTES as u64))
    }
}

/// What cannot be read is missing, and the source remembers why.
fn read(source: &Source, bytes: Range<u64>) -> Vec<u8> {
    let mut raw = Vec::new();
    let wanted = (bytes.end - bytes.start) as usize;
    match source.read_into(&mut raw, bytes.start, wanted) {
        Err(error) => source.record_fault(&error),
        Ok(()) if raw.len() < wanted => {
            source.record_fault(&std::io::Error::other("the file has become shorter"))
        }
        Ok(()) => {}
    }
    raw
}

fn read_text(source: &Source, region: &Region, bytes: Range<u64>) -> Text {
    let raw = read(source, bytes.clone());
    let text = region.clean(&raw);
    let may_be_wrapped = region.has_strays && region.form.is_unit() && bytes.start == region.start;
    match may_be_wrapped
        .then(|| unwrapping::joins(region.form, &text))
        .filter(|joins| !joins.is_empty())
    {
        Some(joins) => Text::of_dump(&raw, region.margin, &joins),
        None => text,
    }
}

fn parse_unit(source: &Source, region: Region, annexes: &[Region]) -> Arc<Loaded> {
    let whole = |region: &Region| read_text(source, region, region.start..region.end);
    let text = whole(&region);
    let too_long = region.bytes() > MAX_LINE_BYTES as u64
        && text.lines().any(|(_, line)| line.len() > MAX_LINE_BYTES);
    let annexes: Vec<Text> = annexes.iter().map(whole).collect();
    let mut model: Model =
        if too_long { Default::default() } else { (region.form.parse)(&text, &annexes) };
    let is_too_deep = model.forget_deep_tokens(&text);
    Arc::new(Loaded {
        section: Section { text, model },
        region,
        bytes: region.start..region.end,
        first_line: region.first_line,
        note: too_long
            .then_some("plain text: this unit has a line over the limit of 64 MiB")
            .or(is_too_deep
                .then_some("brackets nested over the limit of 1,000 deep are plain text")),
        definitions: OnceLock::new(),
    })
}
