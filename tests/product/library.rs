//! What a program built on the library sees.

use irdive::Dump;

use crate::support::*;

#[test]
fn units_are_those_that_the_commands_print() {
    for name in ["cart-passes.log", "pipeline-gdb.txt"] {
        let dump = Dump::open(path(name)).unwrap();
        let row = |unit: irdive::Unit| {
            let kind = if unit.is_thread() { "thread" } else { "function" };
            let [name, stage] = [unit.name(), unit.stage()].map(|word| word.unwrap_or("-".into()));
            format!("{}\t{kind}\t{name}\t{stage}\n", unit.line())
        };
        assert_eq!(dump.units().map(row).collect::<String>(), run(&["list", &path(name)], "").out);
        let last = dump.units().last().unwrap();
        assert_eq!(
            last.text().trim_end(),
            run(&["show", &path(name), &format!(":{}", last.line())], "").out.trim_end()
        );
    }
}

#[test]
fn a_diff_is_that_of_the_command() {
    let [old, new] = ["cart-before.ll", "cart-after.ll"].map(path);
    let diff = Dump::open(&old).unwrap().diff(&Dump::open(&new).unwrap()).unwrap();
    assert!(!diff.is_same());
    assert_eq!(diff.to_string(), run(&["diff", &old, &new], "").out);
    assert_eq!(diff.json(), run(&["diff", "--json", &old, &new], "").out);
}

#[test]
fn binary_data_is_an_error() {
    assert!(
        Dump::from_bytes("a.bc", *b"BC\xC0\xDE\x35").unwrap_err().to_string().contains("llvm-dis")
    );
}
