//! Runs the user's editor.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(super) fn edit(path: &Path, line: u32) -> Result<()> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|editor| !editor.trim().is_empty());
    let editor = chosen.unwrap_or_else(|| "vi".to_owned());
    // The variable may hold flags. The path comes from a dump, so the shell never reads it, and
    // being absolute it cannot pass for a flag.
    let mut command = Command::new("sh");
    command
        .arg("-c")
        .arg(format!("{editor} \"$@\""))
        .arg("sh")
        .arg(format!("+{line}"))
        .arg(std::path::absolute(path)?);
    // Standard input may be the dump's pipe.
    let status =
        command.stdin(std::fs::File::open("/dev/tty")?).status().context("cannot start a shell")?;
    ensure!(status.success(), "{editor} failed ({status}); $EDITOR names the editor");
    Ok(())
}
