//! A source whose file grows, or is written over.

use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Source;
use crate::source::origin::{Change, Origin};

/// A larger file is not kept in memory against its being written over.
const LARGEST_KEPT: u64 = 64 << 20;

impl Source {
    /// What has become of its file on disk.
    pub(crate) fn change(&self) -> Change {
        let change = self
            .origin
            .lock()
            .as_ref()
            .map(|origin| origin.change(self.encoded.as_ref().unwrap_or(&self.file)));
        match change.unwrap_or(Change::None) {
            Change::Grown if self.encoded.is_some() => Change::Replaced,
            change => change,
        }
    }

    /// Makes what was added to the file part of the source.
    pub(crate) fn take_in_growth(&self) {
        let mut origin = self.origin.lock();
        if let Some(now) =
            origin.as_ref().and_then(|origin| Origin::of(&origin.path, &self.file).ok())
        {
            let len = &mut self.extent.lock().len;
            (*len, *origin) = (now.metadata.len().max(*len), Some(now));
        }
    }

    /// `None` for a pipe.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.origin.lock().as_ref().map(|origin| origin.path.clone())
    }

    /// Tells apart the versions of its file.
    pub(crate) fn stamp(&self) -> String {
        let stamp = |Origin { metadata, .. }: &Origin| {
            format!("{} {}.{}", metadata.len(), metadata.mtime(), metadata.mtime_nsec())
        };
        self.origin.lock().as_ref().map(stamp).unwrap_or_default()
    }

    pub(crate) fn reopen(&self) -> Result<Arc<Self>> {
        Self::open(&self.path().context("a pipe")?, self.max_bytes).inspect(Self::keep_text)
    }

    /// Reads a small file into memory, in the background, so that its text outlasts an overwrite.
    pub(crate) fn keep_text(self: &Arc<Self>) {
        let is_on_disk = self.origin.lock().is_some() && self.encoded.is_none();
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
            || self.origin.lock().as_ref().is_none_or(|origin| origin.is_untouched(&self.file));
        is_kept || self.encoded.is_some() || is_untouched()
    }
}
