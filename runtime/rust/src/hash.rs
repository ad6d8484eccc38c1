//! Hashing by folded multiplication, with a secret of the process, so that nobody outside can choose
//! keys that collide. Nothing that a program prints depends on it.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

#[cfg(feature = "std")]
mod secret {
    use std::hash::{BuildHasher, RandomState};
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    static SECRET: AtomicU64 = AtomicU64::new(0);

    /// Every table calls this before it hashes anything.
    pub fn draw() {
        if get() == 0 {
            let _ =
                SECRET.compare_exchange(0, RandomState::new().hash_one(0) | 1, Relaxed, Relaxed);
        }
    }

    #[inline]
    pub fn get() -> u64 {
        SECRET.load(Relaxed)
    }
}

/// Without a system, there is nothing to draw one from.
#[cfg(not(feature = "std"))]
mod secret {
    pub fn draw() {}

    #[inline]
    pub fn get() -> u64 {
        0x243F_6A88_85A3_08D3
    }
}

pub(crate) use self::secret::draw as draw_secret;

/// Adds a word to a running hash, so that every bit of both affects the result.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ word ^ secret::get()) * u128::from(MULTIPLIER);
    product as u64 ^ (product >> 64) as u64
}

/// The hash of at least eight bytes.
pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    let word = |chunk: &[u8]| u64::from_le_bytes(chunk.try_into().expect("eight bytes"));
    let whole = bytes.chunks_exact(8).map(word).fold(mix(0, bytes.len() as u64), mix);
    mix(whole, word(&bytes[bytes.len() - 8..]))
}
