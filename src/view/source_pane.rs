//! The source lines around the cursor's frame or statement. Files are found, read and coloured in
//! the background.

use std::path::Path;
use std::sync::Arc;

use super::View;
use super::highlight::highlight;
use super::job::Task;
use super::summary::Phrase;
use crate::document::Meter;
use crate::model::SourceLine;
use crate::source::{Locator, printable};
use crate::words::cut_to;

/// On each side of the line. It is more than is shown, so that a comment's start is seen.
const LINES_AROUND: usize = 30;
/// syntect is slow on long lines.
const LONGEST_LINE: usize = 300;

#[derive(Default)]
pub(super) struct SourcePane {
    locator: Arc<Locator>,
    /// Until the user chooses, it opens when a frame's file is found.
    is_open: Option<bool>,
    has_found_a_file: bool,
    task: Option<Task<Excerpt>>,
    excerpt: Excerpt,
}

#[derive(Default)]
pub(crate) struct Excerpt {
    source: Option<SourceLine>,
    /// The file and line, or why there are no lines.
    pub(crate) title: String,
    pub(crate) lines: Vec<(usize, Phrase)>,
    /// An index into `lines`.
    pub(crate) focus: usize,
}

impl SourcePane {
    pub(super) fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}

impl View {
    pub(crate) fn with_sources(mut self, locator: Locator) -> Self {
        self.source.locator = Arc::new(locator);
        self
    }

    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        let has_threads = || self.document.index(self.spot.cursor.place.file).thread_count() > 0;
        let is_open = self.source.is_open.unwrap_or_else(|| {
            self.source.has_found_a_file && has_threads() && self.comparison().is_none()
        });
        is_open.then_some(&self.source.excerpt)
    }

    pub(super) fn toggle_source(&mut self) {
        self.source.is_open = Some(self.excerpt().is_none());
    }

    /// One file is read at a time, and then the place that the cursor has reached meanwhile.
    pub(super) fn poll_source(&mut self) {
        if let Some(done) = self.source.task.as_ref().and_then(Task::poll) {
            let failed = || Excerpt { source: self.source_here(), ..Excerpt::default() };
            (self.source.excerpt, self.source.task) = (done.unwrap_or_else(|_| failed()), None);
            self.source.has_found_a_file |= !self.source.excerpt.lines.is_empty();
        }
        if self.source.task.is_some() || self.source.is_open == Some(false) {
            return;
        }
        match self.source_here() {
            None => {
                self.source.excerpt = Excerpt {
                    title: "No source line is known here".to_owned(),
                    ..Excerpt::default()
                }
            }
            Some(source) if self.source.excerpt.source.as_ref() == Some(&source) => {}
            Some(source) => {
                let (locator, file) =
                    (Arc::clone(&self.source.locator), self.spot.cursor.place.file);
                self.source.task = Some(Task::start(&self.document, move |document, _| {
                    Ok(excerpt(&locator, source, Path::new(document.source(file).name())))
                }));
            }
        }
    }

    fn source_here(&self) -> Option<SourceLine> {
        let here = self.here();
        match here.frame() {
            Some(frame) => Some(here.section.source_line(frame.location?)),
            None => {
                let statement =
                    here.section.statement_on(here.line).filter(|_| self.excerpt().is_some())?;
                self.document.source_of(&here.section, statement, &Meter::quick())
            }
        }
    }
}

fn excerpt(locator: &Locator, source: SourceLine, dump: &Path) -> Excerpt {
    let line = source.line as usize;
    let found =
        locator.find(&source.file, dump).and_then(|path| Some((std::fs::read(&path).ok()?, path)));
    let Some((bytes, path)) = found else {
        let title = format!("Not found, see --source-dir and --source-map: {}", source.file);
        return Excerpt { source: Some(source), title, ..Excerpt::default() };
    };
    let first = line.saturating_sub(LINES_AROUND).max(1);
    let lines =
        bytes.split(|&byte| byte == b'\n').skip(first - 1).take(line + LINES_AROUND + 1 - first);
    let clean = |line: &[u8]| {
        let line = cut_to(String::from_utf8_lossy(line).trim_end(), LONGEST_LINE);
        printable(&line.replace('\t', "    ")).into_owned()
    };
    let lines: Vec<String> = lines.map(clean).collect();
    let (name, focus) =
        (printable(&path.to_string_lossy()).into_owned(), line.saturating_sub(first));
    if focus >= lines.len() {
        let title = format!("No line {line}, so not the file that was built: {name}");
        return Excerpt { source: Some(source), title, ..Excerpt::default() };
    }
    let lines = (first..).zip(highlight(&path, &lines)).collect();
    Excerpt { source: Some(source), title: format!("{name}:{line}"), lines, focus }
}
