//! JavaScriptCore's DFG graphs, in the old and the new spelling, and its B3 procedures.

mod b3;
mod dfg;
mod graph;
mod purpose;
mod rules;
mod scan;
mod trims;

pub(super) use scan::opens;
