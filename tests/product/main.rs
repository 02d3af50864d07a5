//! The binary, as users run it. One test crate links once.

mod commands;
mod damage;
mod diff;
mod gdb;
mod jsc;
mod julia;
mod live;
mod llvm;
mod problems;
mod stacks;
mod support;
mod terminal;
