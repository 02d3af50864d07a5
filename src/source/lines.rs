//! Finds all line feeds of a chunk in one pass. Lines are too short for a search each to pay.

use wide::u8x16;

use super::escapes::{SUSPECT_BYTES, may_need_cleaning};

const BLOCK: usize = 64;

/// Replaces `ends` with the positions of the line feeds, and returns [`may_need_cleaning`].
pub(crate) fn find_line_ends(bytes: &[u8], ends: &mut Vec<u32>) -> bool {
    ends.clear();
    let (blocks, tail) = bytes.as_chunks::<BLOCK>();
    let (feed, suspects) = (u8x16::splat(b'\n'), SUSPECT_BYTES.map(u8x16::splat));
    let mut seen = u8x16::splat(0);
    for (block, start) in blocks.iter().zip((0..).step_by(BLOCK)) {
        let mut feeds = 0_u64;
        for (&lane, shift) in block.as_chunks::<16>().0.iter().zip([0, 16, 32, 48]) {
            let lane = u8x16::from(lane);
            feeds |= u64::from(lane.cmp_eq(feed).move_mask() as u16) << shift;
            seen = suspects.iter().fold(seen, |seen, &suspect| seen | lane.cmp_eq(suspect));
        }
        while feeds != 0 {
            ends.push(start + feeds.trailing_zeros());
            feeds &= feeds - 1;
        }
    }
    ends.extend(memchr::memchr_iter(b'\n', tail).map(|at| (blocks.len() * BLOCK + at) as u32));
    if seen.move_mask() != 0 { may_need_cleaning(bytes) } else { may_need_cleaning(tail) }
}
