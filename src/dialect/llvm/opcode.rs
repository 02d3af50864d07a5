//! The instructions, grouped by how their operands and result types are written.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// `add i32 %a, %b`: the second operand has no type.
    Binary,
    Compare,
    /// `zext i8 %a to i32`
    Cast,
    Call,
    Phi,
    /// The result has the first type on the line.
    TypeFirst,
    /// The result has the type of the second operand.
    TypeSecond,
    /// The result has type `token`.
    Pad,
    /// The result's type follows from the operands' in a way of its own.
    Derived,
    NoResult,
}

pub(super) fn shape(opcode: &[u8]) -> Option<Shape> {
    Some(match opcode {
        b"add" | b"sub" | b"mul" | b"udiv" | b"sdiv" | b"urem" | b"srem" | b"shl" | b"lshr"
        | b"ashr" | b"and" | b"or" | b"xor" | b"fadd" | b"fsub" | b"fmul" | b"fdiv" | b"frem" => {
            Shape::Binary
        }
        b"icmp" | b"fcmp" => Shape::Compare,
        b"trunc" | b"zext" | b"sext" | b"fptrunc" | b"fpext" | b"fptoui" | b"fptosi"
        | b"uitofp" | b"sitofp" | b"ptrtoint" | b"ptrtoaddr" | b"inttoptr" | b"bitcast"
        | b"addrspacecast" => Shape::Cast,
        b"call" | b"invoke" | b"callbr" => Shape::Call,
        b"phi" => Shape::Phi,
        b"load" | b"fneg" | b"freeze" | b"insertvalue" | b"insertelement" | b"landingpad" => {
            Shape::TypeFirst
        }
        b"select" | b"va_arg" | b"atomicrmw" => Shape::TypeSecond,
        b"catchpad" | b"cleanuppad" | b"catchswitch" => Shape::Pad,
        b"alloca" | b"getelementptr" | b"cmpxchg" | b"extractvalue" | b"extractelement"
        | b"shufflevector" => Shape::Derived,
        b"store" | b"fence" | b"br" | b"switch" | b"indirectbr" | b"ret" | b"resume"
        | b"unreachable" | b"catchret" | b"cleanupret" => Shape::NoResult,
        _ => return None,
    })
}

pub(super) fn is_call_prefix(word: &[u8]) -> bool {
    matches!(word, b"tail" | b"musttail" | b"notail")
}

pub(super) fn is_type_word(word: &[u8]) -> bool {
    match word {
        [b'i', width @ ..] if !width.is_empty() && width.iter().all(u8::is_ascii_digit) => true,
        b"ptr" | b"void" | b"double" | b"float" | b"half" | b"bfloat" | b"fp128" | b"x86_fp80"
        | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"token" | b"target" => true,
        _ => false,
    }
}

/// The length of the name that starts `bytes`, quoted or not, after its sigil.
pub(super) fn name_len(bytes: &[u8]) -> usize {
    match bytes {
        [b'"', rest @ ..] => memchr::memchr(b'"', rest).map_or(0, |end| end + 2),
        _ => bytes.iter().take_while(|&&byte| is_name_byte(byte)).count(),
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    // A table, as this runs on most lines that the scan cannot skip.
    static IS_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
            byte += 1;
        }
        table
    };
    IS_NAME[usize::from(byte)]
}

fn first_word(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = bytes.split_at(name_len(bytes));
    (word, rest.trim_ascii_start())
}

/// What follows `%name =`, if a trimmed line starts so.
pub(super) fn assigned(line: &[u8]) -> Option<&[u8]> {
    let (_, rest) = first_word(line.get(1..)?);
    Some(rest.strip_prefix(b"=")?.trim_ascii_start())
}

/// Whether a trimmed line starts an instruction. Prose also starts with `call` or `store`, so an
/// opcode alone is not enough.
pub(super) fn starts_instruction(line: &[u8]) -> bool {
    if line.starts_with(b"%") {
        let (word, rest) = first_word(assigned(line).unwrap_or_default());
        return (shape(word).is_some() || is_call_prefix(word)) && !rest.starts_with(b"(");
    }
    if !line.first().is_some_and(u8::is_ascii_lowercase) {
        return false;
    }
    let (word, rest) = first_word(line);
    let (next, _) = first_word(rest);
    let typed = is_type_word(next) || matches!(rest.first(), Some(b'%' | b'{' | b'<' | b'['));
    match word {
        b"unreachable" => matches!(rest.first(), None | Some(b',' | b':' | b';' | b'-')),
        b"br" => matches!(next, b"label" | b"i1"),
        b"fence" | b"catchret" | b"cleanupret" => !next.is_empty(),
        b"store" => typed || matches!(next, b"atomic" | b"volatile"),
        b"ret" | b"switch" | b"indirectbr" | b"resume" => typed,
        _ if is_call_prefix(word) => next == b"call",
        _ if shape(word) == Some(Shape::Call) => {
            let has_type = || rest.split(|&byte| byte == b' ').any(is_type_word);
            typed
                || rest.contains(&b'(')
                    && (memchr::memchr2(b'@', b'%', rest).is_some() || has_type())
        }
        _ => false,
    }
}

/// The length of the label that a trimmed line defines, without its colon.
pub(super) fn label_len(line: &[u8]) -> Option<usize> {
    let len = name_len(line);
    let rest = line[len..].strip_prefix(b":")?.trim_ascii_start();
    (len > 0 && (matches!(rest.first(), None | Some(b';')) || starts_instruction(rest)))
        .then_some(len)
}

/// Whether a trimmed line carries on the `switch`, `invoke`, `callbr` or `landingpad` above it.
pub(super) fn continues_instruction(line: &[u8]) -> bool {
    let (word, rest) = first_word(line);
    match word {
        b"" => line.starts_with(b"]"),
        b"to" | b"unwind" => rest.starts_with(b"label "),
        b"cleanup" => {
            matches!(rest.first(), None | Some(b',' | b'-'))
                || rest.starts_with(b": {")
                || rest.starts_with(b": icv")
        }
        b"catch" | b"filter" => {
            !rest.starts_with(b":")
                && (is_type_word(first_word(rest).0)
                    || rest.starts_with(b"[")
                    || rest.starts_with(b"%")
                    || rest.starts_with(b"{"))
        }
        _ => is_type_word(word) && super::super::syntax::find(rest, b", label %").is_some(),
    }
}
