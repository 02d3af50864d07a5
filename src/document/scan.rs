//! Scans a file's chunks on all cores.
//!
//! Each chunk is first recognised on the guess that text precedes it. When its turn comes, its
//! start is read again in the true state, until that state meets the guessed one: usually at the
//! first unit that starts in the chunk. So the index never depends on where chunks were cut.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::File;
use super::assembler::Assembler;
use super::index::{Index, Mark};
use super::recogniser::{Recogniser, State};
use crate::source::{MAX_LINE_BYTES, Source, find_line_ends};

/// Small enough to stay in a core's cache between the read and the scan.
pub(super) const CHUNK_BYTES: usize = 256 << 10;
const PAGE_BYTES: usize = 32 << 10;
const LINES_BETWEEN_PROBES: i64 = 16;
const MOST_THREADS: usize = 8;
/// A pipe that is silent for so long is taken to have ended, until it goes on.
const LULL: Duration = Duration::from_millis(300);

/// The state before a file's last chunk, from which the scan goes on if the file grows.
#[derive(Default)]
pub(super) struct Paused {
    merge: Merge,
    mark: Mark,
}

/// Scans what is new of a file. `paused` is the file's, and holding it keeps other scans out.
pub(super) fn run(file: &File, paused: &mut Paused) {
    let (start, chunk_bytes) = (paused.merge.next, file.chunk_bytes);
    let scan = Scan {
        file,
        claimed: Mutex::new(Some(start)),
        merge: Mutex::new(Merge { rewinds_to: Some(paused.mark.clone()), ..paused.merge.clone() }),
        paused: Mutex::new(paused),
        turn: Condvar::new(),
    };
    let is_small = file.source.final_len().is_some_and(|len| len <= start + chunk_bytes as u64);
    let threads =
        if is_small { 1 } else { std::thread::available_parallelism().map_or(1, usize::from) };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(MOST_THREADS) {
            scope.spawn(|| scan.work());
        }
        scan.work();
    });
    let mut merge = scan.merge.into_inner();
    let paused = scan.paused.into_inner();
    file.update_index(|index| {
        if !index.is_complete() {
            *paused = Paused { merge: merge.clone(), mark: index.mark() };
        }
        merge.finish(index);
    });
}

/// Scans a source for as long as it fills.
pub(super) fn run_to_end(file: &File) {
    loop {
        let is_last_run = file.source.final_len().is_some();
        run(file, &mut file.paused.lock());
        let scanned = file.index.read().scanned_bytes();
        if is_last_run || file.source.wait_for_more_than(scanned, Duration::MAX) <= scanned {
            return file.update_index(|_| file.has_ended.store(true, Relaxed));
        }
    }
}

impl Merge {
    fn finish(&mut self, index: &mut Index) {
        if !index.is_complete() {
            let mut last = Recogniser::new(self.state);
            last.end_region();
            self.assembler.add(index, &last.events, &last.labels);
            self.assembler.finish(index);
        }
    }
}

impl File {
    fn update_index(&self, change: impl FnOnce(&mut Index)) {
        change(&mut self.index.write());
        let _waiters_are_asleep = self.advanced.0.lock();
        self.advanced.1.notify_all();
    }
}

struct Scan<'a> {
    file: &'a File,
    paused: Mutex<&'a mut Paused>,
    /// The end of the latest chunk that a thread took, until there is no more.
    claimed: Mutex<Option<u64>>,
    merge: Mutex<Merge>,
    turn: Condvar,
}

#[derive(Clone)]
struct Merge {
    /// The start of the chunk whose turn it is.
    next: u64,
    state: State,
    assembler: Assembler,
    /// Left until the first chunk is merged, so that readers never see the index shrink.
    rewinds_to: Option<Mark>,
}

impl Default for Merge {
    fn default() -> Self {
        Self { next: 0, state: State::START, assembler: Assembler::default(), rewinds_to: None }
    }
}

/// The lines that start within a range of the file.
#[derive(Default)]
struct Chunk {
    buffer: Vec<u8>,
    lines: Range<usize>,
    /// Of each line, from the start of `lines`.
    ends: Vec<u32>,
    damaged: bool,
    /// In the file. It is longer than `lines` if the last line is over the limit.
    extent: Range<u64>,
}

/// What was found in a chunk on the guess that text precedes it.
struct Guess {
    recogniser: Recogniser,
    /// The state and the number of events before every sixteenth line.
    probes: Vec<(State, usize)>,
    /// Offsets and lines at which pages start.
    pages: Vec<(u64, u64)>,
}

impl Scan<'_> {
    fn work(&self) {
        let mut chunk = Chunk::default();
        while let Some(range) = self.claim() {
            if let Err(error) = chunk.read(&self.file.source, range.clone()) {
                self.file.source.record_fault(&error);
                (chunk.lines, chunk.ends) = (0..0, Vec::new());
            }
            let guess = chunk.guess();
            let mut merge = self.merge.lock();
            self.turn.wait_while(&mut merge, |merge| merge.next != range.start);
            if !chunk.lines.is_empty() {
                self.merge(&mut merge, &chunk, &guess);
            }
            merge.next = range.end;
            drop(merge);
            self.turn.notify_all();
        }
    }

    fn claim(&self) -> Option<Range<u64>> {
        let mut claimed = self.claimed.lock();
        let start = (*claimed)?;
        let end = self
            .file
            .source
            .wait_for_more_than(start, LULL)
            .min(start + self.file.chunk_bytes as u64);
        *claimed = (start < end).then_some(end);
        Some(start..(*claimed)?)
    }

    fn merge(&self, merge: &mut Merge, chunk: &Chunk, guess: &Guess) {
        let mut truth = Recogniser::new(merge.state);
        let mut agreed_from = None;
        for (offset, line) in chunk.lines() {
            if truth.line % LINES_BETWEEN_PROBES == 0 {
                let (guessed, events) = guess.probes[(truth.line / LINES_BETWEEN_PROBES) as usize];
                if guessed == truth.state {
                    agreed_from = Some(events);
                    break;
                }
            }
            truth.feed(line, offset, chunk.damaged);
        }
        let guessed = &guess.recogniser;
        let is_last = self.file.source.final_len().is_some_and(|len| len <= chunk.extent.end);
        self.file.update_index(|index| {
            merge.rewinds_to.take().inspect(|mark| index.rewind(mark));
            if is_last {
                **self.paused.lock() = Paused { merge: merge.clone(), mark: index.mark() };
            }
            merge.state = if agreed_from.is_some() { guessed.state } else { truth.state };
            merge.assembler.add(index, &truth.events, &truth.labels);
            merge.assembler.add(
                index,
                &guessed.events[agreed_from.unwrap_or(guessed.events.len())..],
                &guessed.labels,
            );
            index.advance(chunk.extent.end, guessed.line as u64, &guess.pages);
            if is_last {
                merge.finish(index);
            }
        });
    }
}

impl Chunk {
    fn read(&mut self, source: &Source, range: Range<u64>) -> io::Result<()> {
        const STEP: usize = 4 << 10;
        const ALIGNMENT: usize = 64;
        // The byte before the range tells whether a line starts with it.
        let before = range.start.saturating_sub(1);
        self.buffer.resize((range.end - before) as usize + STEP + ALIGNMENT, 0);
        // The kernel copies several times faster between places that are aligned alike.
        let padding = (before as usize).wrapping_sub(self.buffer.as_ptr().addr()) % ALIGNMENT;
        // The offset that the buffer's start stands for, which may lie before the file's.
        let from = before.wrapping_sub(padding as u64);
        let wanted = range.end.wrapping_sub(from) as usize;
        let mut filled = padding + source.read_at(&mut self.buffer[padding..], before)?;
        let first = match range.start {
            0 => Some(padding),
            _ => memchr::memchr(b'\n', &self.buffer[padding..filled.min(wanted - 1)])
                .map(|newline| padding + newline + 1),
        };
        let Some(first) = first.filter(|&first| first < filled) else {
            (self.lines, self.ends) = (0..0, Vec::new());
            return Ok(());
        };
        let (mut searched, mut dropped) = (wanted.min(filled) - 1, 0);
        let end = loop {
            if let Some(newline) = memchr::memchr(b'\n', &self.buffer[searched..filled]) {
                break searched + newline + 1;
            }
            searched = filled.min(wanted + MAX_LINE_BYTES);
            dropped += (filled - searched) as u64;
            self.buffer.resize(searched + searched.clamp(STEP, 8 << 20), 0);
            filled = searched
                + source.read_at(
                    &mut self.buffer[searched..],
                    from.wrapping_add(searched as u64) + dropped,
                )?;
            if filled == searched {
                break filled;
            }
        };
        self.lines = first..end;
        self.extent = from.wrapping_add(first as u64)..from.wrapping_add(end as u64) + dropped;
        self.damaged = find_line_ends(&self.buffer[first..end], &mut self.ends);
        self.ends.extend((self.buffer[end - 1] != b'\n').then_some((end - first) as u32));
        Ok(())
    }

    fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let bytes = &self.buffer[self.lines.clone()];
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let end = end as usize;
            let line = (self.extent.start + start as u64, &bytes[start..end]);
            start = end + 1;
            line
        })
    }

    fn guess(&self) -> Guess {
        let mut guess = Guess {
            recogniser: Recogniser::new(State::START),
            probes: Vec::new(),
            pages: Vec::new(),
        };
        let recogniser = &mut guess.recogniser;
        let mut next_page = 0;
        for (offset, line) in self.lines() {
            if recogniser.line % LINES_BETWEEN_PROBES == 0 {
                guess.probes.push((recogniser.state, recogniser.events.len()));
            }
            if offset >= next_page {
                guess.pages.push((offset, recogniser.line as u64));
                next_page = offset + PAGE_BYTES as u64;
            }
            recogniser.feed(line, offset, self.damaged);
        }
        guess
    }
}
