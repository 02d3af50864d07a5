//! What is kept of a dump between runs: its marks and the last position.
//!
//! docs/settings.md describes the file. Every later release must read version 1.

mod anchor;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

pub(crate) use anchor::Anchor;

const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    version: u64,
    dump: String,
    pub(crate) position: Option<LastPosition>,
    pub(crate) marks: Vec<Mark>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LastPosition {
    #[serde(flatten)]
    pub(crate) anchor: Anchor,
    /// Of the dump, when the cursor was there.
    pub(crate) stamp: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    #[serde(flatten)]
    pub(crate) anchor: Anchor,
    pub(crate) note: String,
}

/// The state file of one dump.
pub(crate) struct Store {
    path: PathBuf,
    dump: PathBuf,
}

impl Store {
    pub(crate) fn new(folder: &Path, dump: &Path) -> Option<Self> {
        let dump = dump.canonicalize().ok()?;
        let mut checksum = flate2::Crc::new();
        checksum.update(dump.as_os_str().as_encoded_bytes());
        let name: String = dump.file_name()?.to_string_lossy().chars().take(40).collect();
        Some(Self { path: folder.join(format!("{name}-{:08x}.json", checksum.sum())), dump })
    }

    pub(crate) fn read(&self) -> Result<State> {
        let name = self.path.display();
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(State::default()),
            bytes => bytes.with_context(|| format!("cannot read {name}"))?,
        };
        let damaged = |_| anyhow!("a damaged file is left as it is: {name}");
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        let is_known = json["version"].as_u64().is_none_or(|version| version <= VERSION);
        ensure!(is_known, "a newer irdive's file is left as it is: {name}");
        serde_json::from_value(json).map_err(damaged)
    }

    /// It reads the file anew, so that two browsers on one dump keep each other's marks.
    pub(crate) fn update(&self, change: impl FnOnce(&mut State)) -> Result<()> {
        let mut state =
            State { version: VERSION, dump: self.dump.display().to_string(), ..self.read()? };
        change(&mut state);
        self.replace(&state).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn replace(&self, state: &State) -> Result<()> {
        let folder = self.path.parent().context("it has no folder")?;
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec_pretty(state)?)?;
        if !state.marks.is_empty() {
            file.as_file().sync_data()?;
        }
        Ok(file.persist(&self.path).map(drop).map_err(|failure| failure.error)?)
    }
}
