//! Where a user's settings and state are kept.

use std::path::{Path, PathBuf};

pub(crate) fn config() -> Option<PathBuf> {
    xdg("XDG_CONFIG_HOME", ".config")
}

pub(crate) fn state() -> Option<PathBuf> {
    xdg("XDG_STATE_HOME", ".local/state")
}

fn xdg(variable: &str, usual: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("irdive"))
}

/// With the home folder for a leading `~`.
pub(crate) fn expanded(path: &Path) -> PathBuf {
    let within_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    within_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}
