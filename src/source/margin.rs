//! Line numbers that a web page or `cat -n` put before each line.
//!
//! A margin is only proposed here. The scan keeps it for a region whose first line it made
//! recognisable, so numbers that belong to a dump are left alone.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Margin {
    #[default]
    None,
    /// `17. text`
    Dotted,
    /// `17<tab>text`
    Tabbed,
}

impl Margin {
    /// The margin that `line` could have.
    pub(crate) fn propose(line: &[u8]) -> Self {
        Self::split_any(line).map_or(Self::None, |(margin, ..)| margin)
    }

    /// The printed number and the rest of the line, if `line` has this margin.
    pub(crate) fn split(self, line: &[u8]) -> Option<(u32, &[u8])> {
        if self == Self::None {
            return None;
        }
        let (margin, number, rest) = Self::split_any(line)?;
        (margin == self || rest.is_empty()).then_some((number, rest))
    }

    pub(crate) fn strip(self, line: &[u8]) -> &[u8] {
        self.split(line).map_or(line, |(_, rest)| rest)
    }

    fn split_any(line: &[u8]) -> Option<(Self, u32, &[u8])> {
        let line = line.trim_ascii_start();
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (margin, rest) = match &line[digits..] {
            _ if digits == 0 => return None,
            [b'.', b' ' | b'\t', rest @ ..] | [b'.', rest @ ..]
                if is_apart(&line[digits + 1..]) =>
            {
                (Self::Dotted, rest)
            }
            [b'\t', rest @ ..] => (Self::Tabbed, rest),
            _ => return None,
        };
        Some((margin, str::from_utf8(&line[..digits]).ok()?.parse().ok()?, rest))
    }
}

fn is_apart(after_dot: &[u8]) -> bool {
    after_dot.first().is_none_or(u8::is_ascii_whitespace)
}
