//! The command line, and the commands that print.

mod changes;
mod dot;
pub(crate) mod export;
mod julia;
mod listing;
pub(crate) mod problems;
pub(crate) mod stacks;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, Parser, Subcommand};

use crate::analysis::Triage;
use crate::dialect::Role;
use crate::diff::{Comparison, Options};
use crate::document::{Direction, Document, Meter, Region};
use crate::source::{Locator, Source, printable};
use crate::tui;
use crate::view::View;

/// Of differences or problems.
const FOUND: u8 = 1;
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
    /// Look in TO for source files whose printed paths start with FROM
    #[arg(long, value_name = "FROM=TO", value_parser = source_map)]
    source_map: Vec<(PathBuf, PathBuf)>,
    /// Look for source files anywhere under this folder
    #[arg(long, value_name = "FOLDER")]
    source_dir: Vec<PathBuf>,
    /// Stop reading a pipe or a compressed file at this size, such as 500M or 64G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size, default_value = "16G")]
    max_size: u64,
    /// Start Julia, and fetch from it the callees that the dumps lack
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    julia: julia::JuliaFlags,
}

fn size(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(|unit: char| unit.is_ascii_alphabetic());
    let unit = text[digits.len()..].to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|&known| unit.trim_end_matches(['I', 'B']) == known);
    let bytes = power.and_then(|power| digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power)));
    bytes.ok_or("it is no whole number with K, M, G or T")
}

fn source_map(text: &str) -> Result<(PathBuf, PathBuf), &'static str> {
    text.split_once('=').map(|(from, to)| (from.into(), to.into())).ok_or("it has no `=`")
}

#[derive(Subcommand)]
enum Command {
    /// Compare two dumps side by side. With output piped, print the changes and exit 1 if there are any
    Diff(DiffArguments),
    /// Descend through a call in a running Julia
    Julia(julia::JuliaArguments),
    /// Print the passes that changed each function of a log: line number, name, pass, edits
    Passes {
        file: PathBuf,
        /// Only this function
        name: Option<String>,
    },
    /// Say which thread crashed and why, and print the threads grouped by their stacks
    Stacks {
        file: Option<PathBuf>,
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print `file:line: kind: message` for each problem, the gravest first, and exit 1 if there are any
    Problems {
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Also print the allocations, bounds checks and calls inside loops
        #[arg(long)]
        costs: bool,
    },
    /// Print a function's control-flow graph as DOT, for Graphviz
    Graph {
        file: PathBuf,
        /// The function; with `--calls`, the one to start from
        #[arg(required_unless_present = "calls")]
        name: Option<String>,
        /// Print the call graph
        #[arg(long)]
        calls: bool,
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
        /// Print only the statements that feed this value
        #[arg(long, value_name = "VALUE")]
        slice: Option<String>,
        /// With `--slice`, the statements that the value feeds
        #[arg(long, requires = "slice")]
        forward: bool,
    },
    /// Print what was understood of a dump, as JSON
    Export { file: Option<PathBuf> },
}

#[derive(Args)]
struct DiffArguments {
    #[arg(value_name = "A")]
    old: PathBuf,
    #[arg(value_name = "B")]
    new: PathBuf,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    /// Report only this function; on the screen, open on it
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Count a different source location as a change
    #[arg(long)]
    debug_locations: bool,
    /// Compare the text line by line, not the structure
    #[arg(long)]
    lines: bool,
    /// Colour the printed changes
    #[arg(long)]
    color: bool,
}

pub(crate) fn run() -> ExitCode {
    // A write past the limit on file size then fails like any other, and does not kill the process.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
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
    let sources = |paths: Vec<PathBuf>| sources(paths, arguments.max_size);
    let scanned = |paths: Vec<PathBuf>| {
        let document = Document::new(sources(paths)?);
        document.finish().map(|()| document)
    };
    match arguments.command {
        None if interactive => {
            if let Some(absent) = arguments.source_dir.iter().find(|folder| !folder.is_dir()) {
                bail!("{}: no such folder", absent.display());
            }
            let locator = Locator::new(arguments.source_map, arguments.source_dir);
            let (sources, view_of) = (sources(arguments.files)?, |document| {
                View::browse(document).with_locator(locator)
            });
            match arguments.live {
                true => arguments.julia.browse(sources, None, view_of)?,
                false => tui::run(view_of(Document::new(sources)))?,
            }
        }
        Some(Command::Diff(arguments)) => {
            status = diff(
                Document::new(sources(vec![arguments.old.clone(), arguments.new.clone()])?),
                arguments,
                interactive,
                &mut out,
            )?
        }
        Some(Command::Julia(arguments)) => julia::run(arguments, interactive, &mut out)?,
        Some(Command::Passes { file, name }) => {
            let document = scanned(vec![file])?;
            let only = name.map(|name| units_called(&document, &name)).transpose()?;
            changes::passes(&document, only.as_deref(), interactive, &mut out)?;
        }
        Some(Command::Stacks { file, json }) => {
            let document = scanned(Vec::from_iter(file))?;
            let triage = Triage::of(&document, 0, &Meter::unlimited())?;
            if triage.groups.is_empty() {
                note(&format!("{}: no thread found", document.source(0).name()));
            }
            let write = if json { stacks::write_json } else { stacks::write_text };
            write(&document, &triage, &mut out)?;
        }
        None => listing::list(&Document::new(sources(arguments.files)?), false, &mut out)?,
        Some(Command::List { files }) => {
            listing::list(&Document::new(sources(files)?), interactive, &mut out)?
        }
        Some(Command::Show { file, name, slice, forward }) => {
            let document = scanned(vec![file])?;
            let units = units_called(&document, &name)?;
            let direction = if forward { Direction::Forward } else { Direction::Backward };
            match slice {
                Some(value) => listing::show_slice(&document, &units, &value, direction, &mut out)?,
                None => listing::show(&document, &units, &mut out)?,
            }
        }
        Some(Command::Problems { files, costs }) => {
            if problems::write(&*scanned(files)?, costs, &mut out)? {
                status = ExitCode::from(FOUND);
            }
        }
        Some(Command::Graph { file, name, calls }) => {
            graph(&*scanned(vec![file])?, name, calls, &mut out)?
        }
        Some(Command::Export { file }) => {
            export::write(&*scanned(Vec::from_iter(file))?, &mut out)?
        }
    }
    out.flush()?;
    Ok(status)
}

fn diff(
    document: Arc<Document>,
    arguments: DiffArguments,
    interactive: bool,
    out: &mut impl Write,
) -> Result<ExitCode> {
    let options = Options { by_lines: arguments.lines, debug_locations: arguments.debug_locations };
    if interactive && !arguments.json {
        tui::run(View::compare(document, options, arguments.function))?;
        return Ok(ExitCode::SUCCESS);
    }
    document.finish()?;
    let only = arguments.function.map(|name| units_called(&document, &name)).transpose()?;
    let comparison = Comparison::of_files(&document, options, &Meter::unlimited())?;
    let report = changes::Report::new(&document, &comparison, only.as_deref());
    if arguments.json {
        report.write_json(out)?
    } else {
        report.write_text(arguments.color, out)?
    }
    Ok(if report.is_same() { ExitCode::SUCCESS } else { ExitCode::from(FOUND) })
}

fn graph(
    document: &Document,
    name: Option<String>,
    calls: bool,
    out: &mut impl Write,
) -> Result<()> {
    let units = match name {
        Some(name) => units_called(document, &name)?,
        None => document.index(0).units().filter(|unit| unit.form.role == Role::Function).collect(),
    };
    match calls {
        true => dot::write_calls(document, units, out),
        false => units.iter().try_for_each(|unit| dot::write_flow(document, unit, out)),
    }
}

/// In any of the files. It is an error if there are none.
fn units_called(document: &Document, name: &str) -> Result<Vec<Region>> {
    let files = 0..document.file_count();
    let units: Vec<Region> =
        files.clone().flat_map(|file| document.units_called(file, name)).collect();
    if units.is_empty() {
        let files: Vec<&str> = files.map(|file| document.source(file).name()).collect();
        bail!(
            "{}: no function or thread is named `{name}`; `irdive list` shows the names",
            files.join(", ")
        );
    }
    Ok(units)
}

/// With no file named, reads a pipe.
fn sources(mut paths: Vec<PathBuf>, max_bytes: u64) -> Result<Vec<Arc<Source>>> {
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
    paths.iter().map(|path| Source::open(path, max_bytes)).collect()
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
