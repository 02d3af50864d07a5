//! A damaged copy of a dump has the model of the dump.

use serde_json::Value;

use crate::support::*;

const DUMPS: [&str; 9] = [
    "orders-julia.txt",
    "julia-1.10-forms.txt",
    "julia-trace.txt",
    "cart-debug.ll",
    "cart-passes.log",
    "enzyme-issue.txt",
    "particles-dfg.txt",
    "particles-b3.txt",
    "pipeline-gdb.txt",
];

fn holds_under(damage: impl Fn(&str) -> String) {
    for name in DUMPS {
        let text = dump(name);
        assert!(units(&damage(&text)) == units(&text), "{name} reads differently");
    }
}

#[test]
fn line_ends_and_a_byte_order_mark() {
    holds_under(|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
}

#[test]
fn colours() {
    holds_under(|text| {
        each_line(text, |number, line| format!("\x1b[0;3{}m{line}\x1b[0m", 2 + number % 3))
    });
}

#[test]
fn lost_indentation() {
    holds_under(|text| each_line(text, |_, line| line.trim_start().to_owned()));
}

#[test]
fn no_break_spaces_and_padding() {
    holds_under(|text| each_line(text, |_, line| format!("{:100}", line.replace("  ", "\u{A0} "))));
}

#[test]
fn number_margins() {
    holds_under(|text| each_line(text, |number, line| format!("  {number}. {line}")));
    holds_under(|text| each_line(text, |number, line| format!("{number:6}\t{line}")));
}

#[test]
fn all_dialects_in_one_file_among_prose() {
    let prose = "About 20% slower, see %5 and thread 2 (#12).\nI can define a smaller case:\n1\n2\n3\n4\n5\n6\n";
    let joined: String =
        DUMPS.iter().map(|name| format!("{prose}```\n{}```\n", dump(name))).collect();
    let outline = |units: &[Value]| -> Vec<String> {
        let size = |unit: &Value| {
            unit["frames"].as_array().map_or_else(|| statements(unit).len(), Vec::len)
        };
        units
            .iter()
            .map(|unit| format!("{} {} {}", unit["dialect"], unit["name"], size(unit)))
            .collect()
    };
    assert_eq!(
        outline(&units(&joined)),
        DUMPS.iter().flat_map(|name| outline(&units(&dump(name)))).collect::<Vec<_>>()
    );
}
