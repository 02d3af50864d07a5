//! What is no change in DFG and B3.

use crate::dialect::rules::{Aspect, Aspects, Rules, noise, pattern};
use crate::source::Text;

pub(super) static DFG: Rules = Rules {
    aspects: dfg_aspects,
    // The hash is that of the function's source, so any edit changes it.
    stem: |name| {
        name.rsplit_once('#')
            .filter(|(name, _)| !name.is_empty())
            .map_or(name, |(name, _)| name)
            .into()
    },
    restarts: |previous, copy| code_block(previous) != code_block(copy),
    ..Rules::PLAIN
};

pub(super) static B3: Rules = Rules {
    aspects: b3_aspects,
    restarts: |_, copy| {
        copy.line(0).contains("after initial") || copy.line(0).contains("Initial B3")
    },
    ..Rules::PLAIN
};

fn dfg_aspects(text: &str) -> Aspects {
    let varying = pattern!(
        r"(?x-u)
          ^[D@0-9]+(:<[\ !0-9a-z:-]*>)              # the count of uses, and a register
        | Kill:                                     # a last use
        | 0x[0-9a-f]+(?:/[0-9]+)? | \(nil\)         # addresses
        | Absolute\(([0-9]+)
        | StructureID:\ ([0-9]+) | (%[0-9A-Za-z]+): # structures' numbers and names
        | (?:loc|arg|tmp|this)[0-9]*\(([A-Z]+)      # a variable's name
        | \#((?:/?(?:[0-9A-Za-z]{6}|<nogen>)){1,2}):  # hashes of source
        | /w:[0-9.]+                                # profiled weights
        "
    );
    let origins = pattern!(r", (?:exit: )?bc#[^,]*");
    noise(varying, text, Aspect::Noise).chain(noise(origins, text, Aspect::DebugLocation)).collect()
}

fn b3_aspects(text: &str) -> Aspects {
    let varying = pattern!(
        r"(?x-u)
          0x[0-9a-f]+ | \((1[34][0-9]{13}|9[34][0-9]{12})\b  # addresses, also as constants
        | \$-?[0-9]+                                         # a constant's value, restated at its use
        | (?:Reads|Writes):([0-9.]+)                         # numbers of abstract heaps
        | \n\ *b3
        "
    );
    let origin = pattern!(r"(?:, )?(?:D@|DFG:@)[0-9]+");
    noise(varying, text, Aspect::Noise).chain(noise(origin, text, Aspect::DebugLocation)).collect()
}

/// The address that tells one compilation of a function from another.
fn code_block(head: &Text) -> Option<&str> {
    head.as_str().split_once(":[")?.1.split(['-', ',', ']']).next()
}
