//! gdb's backtraces, with and without `full`.

mod clues;
mod frame;
mod scan;
mod thread;

pub(super) use scan::opens;
