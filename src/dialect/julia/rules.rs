//! What is no change in Julia's IR.

use std::borrow::Cow;

use super::expression;
use super::names::parenthesised;
use crate::dialect::rules::{Aspect, Aspects, Rules, noise, pattern};
use crate::dialect::syntax::{offset_in, split_top_level};

pub(super) static RULES: Rules = Rules { aspects, stem, ..Rules::PLAIN };

fn aspects(text: &str) -> Aspects {
    let expression = expression::parse(text);
    // A value's name is printed only while it has uses, and only 1.12 marks calls.
    let head = offset_in(text, expression.marks) + expression.marks.len();
    let mut aspects = vec![
        (0..head, Aspect::Noise),
        (text.len() - expression.trailer.len()..text.len(), Aspect::Noise),
    ];
    if matches!(expression.op, "phi" | "phic") {
        let inputs =
            expression.operands.first().and_then(|list| parenthesised(list.trim())).unwrap_or("");
        let range = |input: &str| offset_in(text, input)..offset_in(text, input) + input.len();
        aspects
            .extend(split_top_level(inputs, b",").map(|input| (range(input), Aspect::Unordered)));
    }
    // Versions differ in where they print `Main`; then addresses, and the counters of closures.
    aspects.extend(noise(
        pattern!(r"(?-u:\b)Main\.|@?0x0000[57][0-9a-f]{11}"),
        text,
        Aspect::Noise,
    ));
    for name in pattern!(r#"var"[^"]*""#).find_iter(text) {
        let counters = noise(pattern!(r"#([0-9]+)"), name.as_str(), Aspect::Noise);
        aspects.extend(
            counters.map(|(range, aspect)| {
                (name.start() + range.start..name.start() + range.end, aspect)
            }),
        );
    }
    aspects
}

fn stem(name: &str) -> Cow<'_, str> {
    pattern!(r"#[0-9]+").replace_all(name, "#")
}
