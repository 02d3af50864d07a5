//! Finds all line feeds of a chunk in one pass. Lines are too short for a search each to pay.

use wide::u8x16;

use super::escapes::{SUSPECT_BYTES, may_need_cleaning};

const BLOCK: usize = 64;
const AT_ONCE: usize = 3;

/// Replaces `ends` with the positions of the line feeds, and returns [`may_need_cleaning`].
pub(crate) fn find_line_ends(bytes: &[u8], ends: &mut Vec<u32>) -> bool {
    let (blocks, tail) = bytes.as_chunks::<BLOCK>();
    let (feed, suspects) = (u8x16::splat(b'\n'), SUSPECT_BYTES.map(u8x16::splat));
    let (mut seen, mut count) = (u8x16::splat(0), 0);
    for (block, start) in blocks.iter().zip((0_u32..).step_by(BLOCK)) {
        let mut feeds = 0_u64;
        for (&lane, shift) in block.as_chunks::<16>().0.iter().zip([0, 16, 32, 48]) {
            let lane = u8x16::from(lane);
            feeds |= u64::from(lane.cmp_eq(feed).move_mask() as u16) << shift;
            seen = suspects.iter().fold(seen, |seen, &suspect| seen | lane.cmp_eq(suspect));
        }
        // Writing a few ends whether or not they are there is faster than guessing their number wrong.
        loop {
            if ends.len() < count + AT_ONCE {
                ends.resize(count + 1024, 0);
            }
            for end in &mut ends[count..count + AT_ONCE] {
                *end = start + feeds.trailing_zeros();
                count += usize::from(feeds != 0);
                feeds &= feeds.wrapping_sub(1);
            }
            if feeds == 0 {
                break;
            }
        }
    }
    ends.truncate(count);
    ends.extend(memchr::memchr_iter(b'\n', tail).map(|at| (blocks.len() * BLOCK + at) as u32));
    if seen.move_mask() != 0 { may_need_cleaning(bytes) } else { may_need_cleaning(tail) }
}

/// Some lines of a chunk, from the one that starts at `start`.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) start: usize,
    pub(crate) ends: &'a [u32],
}

impl Lines<'_> {
    /// How many in a row have such first bytes, which may reach past a short line's end.
    #[inline]
    pub(crate) fn count_starting(self, holds: impl Fn([u8; 4]) -> bool) -> usize {
        let mut start = self.start;
        let fits = |&&end: &&u32| {
            let head = self
                .bytes
                .get(std::mem::replace(&mut start, end as usize + 1)..)
                .and_then(<[u8]>::first_chunk);
            head.is_some_and(|&head| holds(head))
        };
        self.ends.iter().take_while(fits).count()
    }
}
