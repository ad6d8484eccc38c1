//! The operations of `std/bits`. A distance is taken modulo 64.

/// `left & right`
#[inline(always)]
pub fn and(left: i64, right: i64) -> i64 {
    left & right
}

/// `left | right`
#[inline(always)]
pub fn or(left: i64, right: i64) -> i64 {
    left | right
}

/// `left ^ right`
#[inline(always)]
pub fn xor(left: i64, right: i64) -> i64 {
    left ^ right
}

/// Fills with zeros.
#[inline(always)]
pub fn shift_left(bits: i64, distance: i64) -> i64 {
    bits.wrapping_shl(distance as u32)
}

/// Fills with the sign.
#[inline(always)]
pub fn shift_right(bits: i64, distance: i64) -> i64 {
    bits.wrapping_shr(distance as u32)
}

/// Fills with zeros.
#[inline(always)]
pub fn shift_right_unsigned(bits: i64, distance: i64) -> i64 {
    (bits as u64).wrapping_shr(distance as u32) as i64
}

/// Fills with what leaves.
#[inline(always)]
pub fn rotate_left(bits: i64, distance: i64) -> i64 {
    bits.rotate_left(distance as u32)
}

/// From 0 to 64.
#[inline(always)]
pub fn count_ones(bits: i64) -> i64 {
    bits.count_ones().into()
}

/// From 0 to 64.
#[inline(always)]
pub fn leading_zeros(bits: i64) -> i64 {
    bits.leading_zeros().into()
}

/// From 0 to 64.
#[inline(always)]
pub fn trailing_zeros(bits: i64) -> i64 {
    bits.trailing_zeros().into()
}
