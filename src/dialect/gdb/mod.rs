//! gdb's backtraces, with and without `full`.

mod frame;
mod scan;
mod thread;

pub(super) use scan::opens;
