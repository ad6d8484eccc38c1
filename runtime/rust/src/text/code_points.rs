//! Constant-time indexing of text that is not all ASCII.

use alloc::vec::Vec;
use core::cell::Cell;

const STRIDE: usize = 16;
const BLOCK: usize = 2 * STRIDE;

/// An index of as much of a buffer as has been asked about.
#[derive(Default)]
pub struct CodePoints {
    /// Where every sixteenth code point starts.
    starts: Vec<u32>,
    /// How many code points start before each block of bytes.
    counts: Vec<u32>,
    bytes: usize,
    count: usize,
    /// From the code point that was last searched for. The next is most often just after it.
    latest: Cell<Run>,
}

/// Code points of one byte each, and where the first is.
#[derive(Clone, Copy, Default)]
struct Run {
    position: usize,
    offset: usize,
    length: usize,
}

/// How many of the first 256 bytes come before any that is not ASCII.
fn ascii_length(bytes: &[u8]) -> usize {
    let whole = 16 * bytes.chunks_exact(16).take(15).take_while(|it| it.is_ascii()).count();
    whole + bytes[whole..].iter().take(16).take_while(|it| it.is_ascii()).count()
}

fn is_start(byte: u8) -> bool {
    byte as i8 >= -0x40
}

impl CodePoints {
    #[inline(always)]
    pub fn cover(&mut self, text: &str) {
        if self.bytes < text.len() {
            self.extend(text.as_bytes());
        }
    }

    fn extend(&mut self, text: &[u8]) {
        while let Some(&byte) = text.get(self.bytes) {
            let block = text.get(self.bytes..self.bytes + BLOCK);
            if self.bytes % BLOCK == 0 && block.is_some_and(<[u8]>::is_ascii) {
                let first = (self.bytes + self.count.next_multiple_of(STRIDE) - self.count) as u32;
                self.starts.extend([first, first + STRIDE as u32]);
                self.counts.push(self.count as u32);
                (self.count, self.bytes) = (self.count + BLOCK, self.bytes + BLOCK);
                continue;
            }
            if self.bytes % BLOCK == 0 {
                self.counts.push(self.count as u32);
            }
            if is_start(byte) && self.count % STRIDE == 0 {
                self.starts.push(self.bytes as u32);
            }
            self.count += usize::from(is_start(byte));
            self.bytes += 1;
        }
    }

    /// Forgets what comes after `text`.
    pub fn truncate(&mut self, text: &str) {
        if text.len() < self.bytes {
            (self.count, self.bytes) = (self.count(text, text.len()), text.len());
            self.latest.take();
            self.counts.truncate(self.bytes.div_ceil(BLOCK));
            self.starts.truncate(self.count.div_ceil(STRIDE));
        }
    }

    /// The number of code points before a byte of `text`, which is covered.
    #[inline]
    pub fn count(&self, text: &str, offset: usize) -> usize {
        if offset == 0 {
            return 0;
        } else if offset == self.bytes {
            return self.count;
        }
        let rest = &text.as_bytes()[offset - offset % BLOCK..offset];
        self.counts[offset / BLOCK] as usize + rest.iter().filter(|&&byte| is_start(byte)).count()
    }

    /// The byte at which the code point at `position` starts.
    #[inline(always)]
    pub fn offset(&self, text: &str, position: usize) -> usize {
        let run = self.latest.get();
        let ahead = position.wrapping_sub(run.position);
        let offset =
            if ahead <= run.length { run.offset + ahead } else { self.search(text, position) };
        offset.min(text.len())
    }

    fn search(&self, text: &str, position: usize) -> usize {
        let (run, bytes) = (self.latest.get(), text.as_bytes());
        let (mut reached, mut offset) = (run.position + run.length, run.offset + run.length);
        if position.wrapping_sub(reached) > position % STRIDE {
            let Some(&start) = self.starts.get(position / STRIDE) else { return bytes.len() };
            (reached, offset) = (position - position % STRIDE, start as usize);
        }
        for _ in reached..position {
            let Some(first) = bytes.get(offset) else { return bytes.len() };
            offset += first.leading_ones().max(1) as usize;
        }
        let length = bytes.get(offset..).map_or(0, ascii_length);
        self.latest.set(Run { position, offset, length });
        offset
    }
}

/// The byte at which the code point at `position` starts, found from the front.
pub fn scan(text: &str, position: usize) -> usize {
    text.char_indices().nth(position).map_or(text.len(), |(offset, _)| offset)
}
