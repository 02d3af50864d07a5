//! A terminal browser for compiler dumps. docs/architecture.md has the map.

// Data flows down this list, and a module imports only from those above it.
mod source;

mod live;
mod model;

mod dialect;

mod document;

mod analysis;

mod diff;

mod view;
mod words;

mod tui;

mod cli;

#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::run()
}
