//! A terminal browser for compiler dumps. docs/architecture.md has the map.

// Data flows down this list, and a module imports only from those above it.
mod words;

mod source;

mod model;

mod dialect;

mod document;

mod analysis;

mod diff;

mod live;

mod view;

mod tui;

mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod testing;

/// The body of the binary, and no interface for other programs.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::run()
}
