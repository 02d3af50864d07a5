//! A file or a pipe, read by position.
//!
//! Files are never mapped: compilers overwrite dumps while they are open, and a mapped file would
//! then kill the process. A pipe is copied to an unnamed temporary file as it fills.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::binary;

const SNIFF_BYTES: usize = 8192;

pub(crate) struct Source {
    name: String,
    file: File,
    extent: Mutex<Extent>,
    grown: Condvar,
}

struct Extent {
    /// Ends on a line boundary while the source still grows.
    len: u64,
    complete: bool,
    fault: Option<String>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Arc<Self>> {
        if path == Path::new("-") {
            return Self::from_pipe("standard input", io::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| anyhow!("{name}: {}", without_code(&error)))?;
        let metadata = file.metadata().with_context(|| name.clone())?;
        if metadata.is_dir() {
            bail!("{name}: is a folder; name a dump inside it");
        }
        // Files under /proc report no length, so they are read like pipes.
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::from_pipe(&name, file);
        }
        let source = Self::new(name, file, metadata.len(), true);
        let mut head = Vec::new();
        source.read_into(&mut head, 0, SNIFF_BYTES).with_context(|| source.name.clone())?;
        match binary::describe(&head, &source.name) {
            Some(what) => bail!("{}: {what}", source.name),
            None => Ok(source),
        }
    }

    /// Binary data is refused here if it comes at once, and is a fault of the source if it comes late.
    pub(crate) fn from_pipe(name: &str, pipe: impl Read + Send + 'static) -> Result<Arc<Self>> {
        const AT_ONCE: Duration = Duration::from_millis(200);
        let spool = tempfile::tempfile().with_context(|| format!("{name}: no temporary file"))?;
        let source = Self::new(name.to_owned(), spool, 0, false);
        let filling = Arc::clone(&source);
        std::thread::spawn(move || filling.spool(pipe));
        let is_silent = |extent: &mut Extent| !extent.complete && extent.len == 0;
        drop(source.grown.wait_timeout_while(source.extent(), AT_ONCE, is_silent));
        match source.fault() {
            Some(fault) => bail!("{name}: {fault}"),
            None => Ok(source),
        }
    }

    /// A source that [`Self::append`] fills.
    pub(crate) fn empty(name: String) -> Result<Arc<Self>> {
        Ok(Self::new(name, tempfile::tempfile().context("no temporary file")?, 0, true))
    }

    /// Returns where the text now lies.
    pub(crate) fn append(&self, text: &str) -> io::Result<Range<u64>> {
        let mut extent = self.extent();
        let start = extent.len;
        self.file.write_all_at(text.as_bytes(), start)?;
        extent.len += text.len() as u64;
        Ok(start..extent.len)
    }

    fn new(name: String, file: File, len: u64, complete: bool) -> Arc<Self> {
        let extent = Mutex::new(Extent { len, complete, fault: None });
        Arc::new(Self { name, file, extent, grown: Condvar::new() })
    }

    fn spool(&self, mut pipe: impl Read) {
        let mut buffer = vec![0; 256 << 10];
        let mut written = 0;
        let fault = loop {
            let bytes = match read_some(&mut pipe, &mut buffer) {
                Ok(0) => break None,
                Ok(count) => &buffer[..count],
                Err(error) => break Some(format!("reading stopped: {error}")),
            };
            if written == 0
                && let Some(what) = binary::describe(&bytes[..bytes.len().min(SNIFF_BYTES)], "FILE")
            {
                break Some(what);
            }
            if let Err(error) = (&self.file).write_all(bytes) {
                break Some(format!("reading stopped, as the temporary copy failed: {error}"));
            }
            if let Some(newline) = memchr::memrchr(b'\n', bytes) {
                self.extent().len = written + newline as u64 + 1;
                self.grown.notify_all();
            }
            written += bytes.len() as u64;
        };
        *self.extent() = Extent { len: written, complete: true, fault };
        self.grown.notify_all();
    }

    fn extent(&self) -> MutexGuard<'_, Extent> {
        self.extent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The path as the user gave it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The length, or `None` while a pipe still fills.
    pub(crate) fn final_len(&self) -> Option<u64> {
        let extent = self.extent();
        extent.complete.then_some(extent.len)
    }

    /// Why reading stopped early, if it did.
    pub(crate) fn fault(&self) -> Option<String> {
        self.extent().fault.clone()
    }

    pub(crate) fn record_fault(&self, error: &io::Error) {
        self.extent().fault.get_or_insert_with(|| format!("reading stopped: {error}"));
    }

    /// Blocks until there are bytes past `offset` or none can come, and returns the length.
    pub(crate) fn wait_for_more_than(&self, offset: u64) -> u64 {
        let waiting = |extent: &mut Extent| !extent.complete && extent.len <= offset;
        self.grown.wait_while(self.extent(), waiting).unwrap_or_else(PoisonError::into_inner).len
    }

    /// Fills `buffer` from `offset`, and returns less than its length only at the end of the file.
    pub(crate) fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.file.read_at(&mut buffer[filled..], offset + filled as u64) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    /// Replaces the contents of `buffer` with up to `len` bytes from `offset`.
    pub(crate) fn read_into(
        &self,
        buffer: &mut Vec<u8>,
        offset: u64,
        len: usize,
    ) -> io::Result<()> {
        buffer.resize(len, 0);
        let read = self.read_at(buffer, offset);
        buffer.truncate(*read.as_ref().unwrap_or(&0));
        read.map(drop)
    }
}

fn read_some(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

fn without_code(error: &io::Error) -> String {
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or_default().to_owned()
}
