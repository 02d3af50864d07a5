//! What follows from the model: control flow, uses and callers.

mod callers;
mod dominators;
mod flow;
mod uses;

pub(crate) use callers::{call_sites_named, callers};
pub(crate) use flow::Flow;
pub(crate) use uses::{MOST_SITES, Site, global_uses, local_sites};
