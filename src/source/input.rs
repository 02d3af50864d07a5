//! A file or a pipe, read by position.
//!
//! Files are never mapped: compilers overwrite dumps while they are open, and a mapped file would
//! then kill the process. A pipe or a compressed file is copied to an unnamed temporary file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::binary;
use super::decoding::{self, Encoding, SIGNATURE_BYTES};
use super::origin::{Change, Origin};

const SNIFF_BYTES: usize = 8192;
/// How much of a pipe or a compressed file is read, unless a flag says otherwise.
pub(crate) const DEFAULT_MAX_BYTES: u64 = 16 << 30;
/// A larger file is not kept in memory against its being written over.
const LARGEST_KEPT: u64 = 64 << 20;

pub(crate) struct Source {
    name: String,
    file: File,
    extent: Mutex<Extent>,
    grown: Condvar,
    max_bytes: u64,
    /// The file on disk, where that is not `file` itself.
    encoded: Option<File>,
    origin: Mutex<Option<Origin>>,
    /// Its text as it was at first.
    kept: OnceLock<Vec<u8>>,
}

#[derive(Default)]
struct Extent {
    /// Ends on a line boundary while a pipe still fills.
    len: u64,
    complete: bool,
    fault: Option<String>,
    encodings: Vec<Encoding>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path, max_bytes: u64) -> Result<Arc<Self>> {
        if path == Path::new("-") {
            return Self::from_pipe("standard input", io::stdin(), max_bytes);
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| anyhow!("{name}: {}", without_code(&error)))?;
        let metadata = file.metadata().with_context(|| name.clone())?;
        if metadata.is_dir() {
            bail!("{name}: is a folder; name a dump inside it");
        }
        let mut head = vec![0; SNIFF_BYTES];
        let sniffed = metadata.is_file().then(|| file.read_at(&mut head, 0).ok()).flatten();
        // Files under /proc report no length, so they are read like pipes.
        let Some(sniffed) = sniffed.filter(|&sniffed| sniffed == 0 || metadata.len() > 0) else {
            return Self::from_pipe(&name, file, max_bytes);
        };
        let origin = Origin::of(path, &file).with_context(|| name.clone())?;
        let (len, origin) = (origin.metadata.len(), Mutex::new(Some(origin)));
        if Encoding::of(&head).is_some() {
            let encoded = Some(file.try_clone().with_context(|| name.clone())?);
            return Self { origin, encoded, ..Self::spool_for(name, max_bytes)? }.fill_from(file);
        }
        match binary::describe(&head[..sniffed], &name) {
            Some(what) => bail!("{name}: {what}"),
            None => Ok(Arc::new(Self { origin, max_bytes, ..Self::new(name, file, len, true) })),
        }
    }

    pub(crate) fn from_pipe(
        name: &str,
        pipe: impl Read + Send + 'static,
        max_bytes: u64,
    ) -> Result<Arc<Self>> {
        Self::spool_for(name.to_owned(), max_bytes)?.fill_from(pipe)
    }

    fn spool_for(name: String, max_bytes: u64) -> Result<Self> {
        let spool = tempfile::tempfile().with_context(|| format!("{name}: no temporary file"))?;
        Ok(Self { max_bytes, ..Self::new(name, spool, 0, false) })
    }

    /// Binary data is refused here if it comes at once, and is a fault of the source if it comes late.
    fn fill_from(self, pipe: impl Read + Send + 'static) -> Result<Arc<Self>> {
        const AT_ONCE: Duration = Duration::from_millis(200);
        let source = Arc::new(self);
        let filling = Arc::clone(&source);
        std::thread::spawn(move || {
            let mut written = 0;
            let fault =
                filling.spool(Box::new(pipe), &mut written).err().map(|error| error.to_string());
            let mut extent = filling.extent();
            (extent.len, extent.complete, extent.fault) = (written, true, fault);
            filling.grown.notify_all();
        });
        let is_silent = |extent: &mut Extent| !extent.complete && extent.len == 0;
        drop(source.grown.wait_timeout_while(source.extent(), AT_ONCE, is_silent));
        match source.fault().filter(|_| source.final_len() == Some(0)) {
            Some(fault) => bail!("{}: {fault}", source.name),
            None => Ok(source),
        }
    }

    /// A source that [`Self::append`] fills.
    pub(crate) fn empty(name: String) -> Result<Arc<Self>> {
        Ok(Arc::new(Self::new(name, tempfile::tempfile().context("no temporary file")?, 0, true)))
    }

    /// Returns where the text now lies.
    pub(crate) fn append(&self, text: &str) -> io::Result<Range<u64>> {
        let mut extent = self.extent();
        let start = extent.len;
        self.file.write_all_at(text.as_bytes(), start)?;
        extent.len += text.len() as u64;
        Ok(start..extent.len)
    }

    fn new(name: String, file: File, len: u64, complete: bool) -> Self {
        let (grown, origin, kept) = Default::default();
        let extent = Mutex::new(Extent { len, complete, ..Extent::default() });
        Self {
            name,
            file,
            extent,
            grown,
            max_bytes: DEFAULT_MAX_BYTES,
            encoded: None,
            origin,
            kept,
        }
    }

    fn spool(&self, pipe: Box<dyn Read + Send>, written: &mut u64) -> Result<()> {
        let (mut pipe, encodings) = decoding::decoded(pipe)
            .map_err(|error| anyhow!("cannot be read: {}", without_code(&error)))?;
        let outermost = encodings.first().copied();
        self.extent().encodings = encodings;
        let (mut buffer, mut head) = (vec![0; 256 << 10], Vec::new());
        loop {
            let count = read_some(&mut pipe, &mut buffer).map_err(|error| match outermost {
                Some(encoding) => anyhow!(
                    "reading stopped, as the {} data is cut short or damaged ({error})",
                    encoding.name()
                ),
                None => anyhow!("reading stopped: {}", without_code(&error)),
            })?;
            let bytes =
                &buffer[..count.min((self.max_bytes - *written).try_into().unwrap_or(usize::MAX))];
            // The first read gives only the bytes that were looked at for a signature.
            let is_judged = head.len() > SIGNATURE_BYTES;
            head.extend(bytes.iter().take(SNIFF_BYTES * usize::from(!is_judged)));
            if let Some(what) = binary::describe(&head, "FILE")
                .filter(|_| !is_judged && (head.len() > SIGNATURE_BYTES || count == 0))
            {
                *written = 0;
                bail!(what);
            }
            (&self.file).write_all(bytes).map_err(|error| {
                anyhow!(
                    "reading stopped, as its copy in {} failed: {}",
                    std::env::temp_dir().display(),
                    without_code(&error)
                )
            })?;
            if let Some(newline) = memchr::memrchr(b'\n', bytes) {
                self.extent().len = *written + newline as u64 + 1;
                self.grown.notify_all();
            }
            *written += bytes.len() as u64;
            ensure!(
                bytes.len() == count,
                "reading stopped at the limit of {} bytes; --max-size raises it",
                self.max_bytes
            );
            if count == 0 {
                return Ok(());
            }
        }
    }

    fn origin(&self) -> MutexGuard<'_, Option<Origin>> {
        self.origin.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What has become of its file on disk.
    pub(crate) fn change(&self) -> Change {
        let change = self
            .origin()
            .as_ref()
            .map(|origin| origin.change(self.encoded.as_ref().unwrap_or(&self.file)));
        match change.unwrap_or(Change::None) {
            Change::Grown if self.encoded.is_some() => Change::Replaced,
            change => change,
        }
    }

    /// Makes what was added to the file part of the source.
    pub(crate) fn take_in_growth(&self) {
        let mut origin = self.origin();
        if let Some(now) =
            origin.as_ref().and_then(|origin| Origin::of(&origin.path, &self.file).ok())
        {
            let len = &mut self.extent().len;
            (*len, *origin) = (now.metadata.len().max(*len), Some(now));
        }
    }

    /// `None` for a pipe.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.origin().as_ref().map(|origin| origin.path.clone())
    }

    /// Tells apart the versions of its file.
    pub(crate) fn stamp(&self) -> String {
        let stamp = |Origin { metadata, .. }: &Origin| {
            format!("{} {}.{}", metadata.len(), metadata.mtime(), metadata.mtime_nsec())
        };
        self.origin().as_ref().map(stamp).unwrap_or_default()
    }

    pub(crate) fn reopen(&self) -> Result<Arc<Self>> {
        Self::open(&self.path().context("a pipe")?, self.max_bytes).inspect(Self::keep_text)
    }

    /// Reads a small file into memory, in the background, so that its text outlasts an overwrite.
    pub(crate) fn keep_text(self: &Arc<Self>) {
        let is_on_disk = self.origin().is_some() && self.encoded.is_none();
        if let Some(len) = self.final_len().filter(|&len| is_on_disk && len <= LARGEST_KEPT) {
            let source = Arc::clone(self);
            std::thread::spawn(move || {
                let mut text = vec![0; len as usize];
                if source.file.read_exact_at(&mut text, 0).is_ok()
                    && source.change() != Change::Replaced
                {
                    source.kept.get_or_init(|| text);
                }
            });
        }
    }

    /// Whether what it had can still be read, now that its file has changed.
    pub(crate) fn has_its_text(&self) -> bool {
        let is_kept =
            self.kept.get().is_some_and(|text| Some(text.len() as u64) == self.final_len());
        let is_untouched =
            || self.origin().as_ref().is_none_or(|origin| origin.is_untouched(&self.file));
        is_kept || self.encoded.is_some() || is_untouched()
    }

    /// The encodings that were undone.
    pub(crate) fn repairs(&self) -> Vec<&'static str> {
        self.extent().encodings.iter().map(|encoding| encoding.name()).collect()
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

    /// Blocks until there are bytes past `offset` or none can come, but no longer than `patience`.
    /// Returns the length.
    pub(crate) fn wait_for_more_than(&self, offset: u64, patience: Duration) -> u64 {
        let waiting = |extent: &mut Extent| !extent.complete && extent.len <= offset;
        self.grown
            .wait_timeout_while(self.extent(), patience, waiting)
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .len
    }

    /// Fills `buffer` from `offset`, and returns less than its length only at the end of the source.
    pub(crate) fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let wanted = self.extent().len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..wanted];
        if let Some(kept) =
            self.kept.get().and_then(|text| text.get(offset as usize..)?.get(..wanted))
        {
            buffer.copy_from_slice(kept);
            return Ok(wanted);
        }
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
