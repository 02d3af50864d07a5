//! What follows from the model: control flow, uses, callers, and the triage of threads.

mod callers;
mod dominators;
mod flow;
mod stacks;
mod uses;

pub(crate) use callers::{call_sites_named, callers};
pub(crate) use flow::Flow;
pub(crate) use stacks::{
    Census, Group, Lock, MergedRow, RowWords, Standing, Triage, holders, lock_name, merge, rows,
    thread_list, thread_name,
};
pub(crate) use uses::{MOST_SITES, Site, global_uses, local_sites};
