//! Lists the units of a dump, and its changes from an older one.
//!
//! `cargo run --example changes -- examples/cart-before.ll examples/cart-after.ll`

use anyhow::{Result, bail};
use irdive::Dump;

fn main() -> Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let [old, new] = &paths[..] else { bail!("name two dumps") };
    let (old, new) = (Dump::open(old)?, Dump::open(new)?);
    for unit in new.units() {
        let name = unit.name().unwrap_or_default();
        println!("line {}: {name}, {} lines", unit.line(), unit.text().lines().count());
    }
    print!("{}", old.diff(&new)?);
    Ok(())
}
