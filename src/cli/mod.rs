//! The command line, and the commands that print.

mod changes;
mod export;
mod listing;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Parser, Subcommand};

use crate::dialect::Role;
use crate::diff::Comparison;
use crate::document::{Document, Meter, Region};
use crate::source::printable;
use crate::tui;
use crate::view::View;

const DIFFERENT: u8 = 1;
const FAILURE: u8 = 2;

/// A terminal browser for compiler dumps: Julia IR, LLVM IR, Enzyme, JavaScriptCore and backtraces
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "In the browser, ? lists the keys."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Dumps to browse; `-` or a pipe is standard input. With output piped, acts as `list`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Compare two dumps side by side. With output piped, print the changes and exit 1 if there are any
    Diff {
        #[arg(value_name = "A")]
        old: PathBuf,
        #[arg(value_name = "B")]
        new: PathBuf,
    },
    /// Print one unit a line: line number, kind, name, stage
    List {
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print the units with a name, cleaned of colours and line numbers
    Show {
        file: PathBuf,
        /// A name as `list` prints it, a demangled name, or `:N` for the unit at line N
        name: String,
    },
    /// Print what was understood of a dump, as JSON
    Export { file: Option<PathBuf> },
}

pub(crate) fn run() -> ExitCode {
    match execute(Arguments::parse()) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            note(&format!("{error:#}"));
            ExitCode::from(FAILURE)
        }
    }
}

fn execute(arguments: Arguments) -> Result<ExitCode> {
    let interactive = io::stdout().is_terminal();
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout());
    let mut status = ExitCode::SUCCESS;
    match arguments.command {
        None if interactive => tui::run(View::browse(open(arguments.files)?))?,
        Some(Command::Diff { old, new }) if interactive => {
            tui::run(View::compare(open(vec![old, new])?))?
        }
        Some(Command::Diff { old, new }) => {
            let document = scanned(vec![old, new])?;
            let comparison = Comparison::new(&document, &Meter::unlimited())?;
            changes::write(&document, &comparison, &mut out)?;
            status = if comparison.is_same() { status } else { ExitCode::from(DIFFERENT) };
        }
        None => listing::list(&*scanned(arguments.files)?, false, &mut out)?,
        Some(Command::List { files }) => listing::list(&*scanned(files)?, interactive, &mut out)?,
        Some(Command::Show { file, name }) => {
            listing::show(&*scanned(vec![file])?, &name, &mut out)?
        }
        Some(Command::Export { file }) => {
            export::write(&*scanned(Vec::from_iter(file))?, &mut out)?
        }
    }
    out.flush()?;
    Ok(status)
}

/// With no file named, reads a pipe.
fn open(mut paths: Vec<PathBuf>) -> Result<Arc<Document>> {
    if paths.is_empty() {
        paths.push("-".into());
    }
    match paths.iter().filter(|&path| path == Path::new("-")).count() {
        0 => {}
        1 if io::stdin().is_terminal() => {
            bail!("name a dump to open, or pipe one in; `irdive --help` has more")
        }
        1 => {}
        _ => bail!("standard input can be read only once"),
    }
    Document::open(&paths)
}

fn scanned(paths: Vec<PathBuf>) -> Result<Arc<Document>> {
    let document = open(paths)?;
    document.finish()?;
    Ok(document)
}

fn kind_of(unit: &Region) -> &'static str {
    if unit.form.role == Role::Thread { "thread" } else { "function" }
}

/// One line on standard error, which may be closed.
fn note(message: &str) {
    let _ = writeln!(io::stderr(), "irdive: {}", printable(message));
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
