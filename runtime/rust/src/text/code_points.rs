//! Constant-time indexing of text that is not all ASCII.

use alloc::vec::Vec;

const STRIDE: usize = 16;
const BLOCK: usize = 32;

/// An index of as much of a buffer as has been asked about.
#[derive(Default)]
pub struct CodePoints {
    /// Where every sixteenth code point starts.
    starts: Vec<u32>,
    /// How many code points start before each block of bytes.
    counts: Vec<u32>,
    bytes: usize,
    count: usize,
}

fn is_start(byte: u8) -> bool {
    byte as i8 >= -0x40
}

impl CodePoints {
    #[inline]
    pub fn cover(&mut self, text: &str) {
        while let Some(&byte) = text.as_bytes().get(self.bytes) {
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
            self.counts.truncate(self.bytes.div_ceil(BLOCK));
            self.starts.truncate(self.count.div_ceil(STRIDE));
        }
    }

    /// The number of code points before a byte of `text`, which is covered.
    #[inline]
    pub fn count(&self, text: &str, offset: usize) -> usize {
        if offset == self.bytes {
            return self.count;
        }
        let rest = &text.as_bytes()[offset - offset % BLOCK..offset];
        self.counts[offset / BLOCK] as usize + rest.iter().filter(|&&byte| is_start(byte)).count()
    }

    /// The byte at which the code point at `position` starts.
    pub fn offset(&self, text: &str, position: usize) -> usize {
        match self.starts.get(position / STRIDE) {
            Some(&start) => start as usize + scan(&text[start as usize..], position % STRIDE),
            None => text.len(),
        }
    }
}

/// The byte at which the code point at `position` starts, found from the front.
pub fn scan(text: &str, position: usize) -> usize {
    text.char_indices().nth(position).map_or(text.len(), |(offset, _)| offset)
}
