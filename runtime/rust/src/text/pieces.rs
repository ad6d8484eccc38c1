//! Splits a string a piece at a time, so that a loop over the pieces needs no list of them.

use super::Str;

/// See [`Str::pieces`].
pub struct Pieces {
    text: Str,
    separator: Str,
    /// Where the next piece starts. It is past the end once the last has been given.
    offset: usize,
}

impl Str {
    /// The pieces between separators. An empty separator splits between code points.
    #[inline]
    pub fn pieces(&self, separator: &Self) -> Pieces {
        Pieces { text: self.clone(), separator: separator.clone(), offset: 0 }
    }
}

impl Iterator for Pieces {
    type Item = Str;

    #[inline]
    fn next(&mut self) -> Option<Str> {
        let rest = self.text.as_str().get(self.offset..)?;
        let found = match self.separator.as_bytes() {
            [] => Some(rest.chars().next()?.len_utf8()),
            [byte] if rest.len() < 64 => rest.bytes().position(|it| it == *byte),
            [byte] => rest.find(char::from(*byte)),
            _ => rest.find(self.separator.as_str()),
        };
        let length = found.unwrap_or(rest.len());
        self.offset += length + self.separator.len();
        let piece = &rest[..length];
        Some(if self.text.is_wide() { piece.into() } else { Str::copy(piece.as_bytes(), 0) })
    }
}
